"""Making a league, and opening one."""

import os
import secrets
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from filelock import FileLock, Timeout

from arena.files.writing import write_whole
from arena.league.entries.reference import enter_reference_bots
from arena.league.folder import ROUNDS, Folder
from arena.league.settings import TEMPLATE, Settings, changed
from arena.store.database import Database, Reading, Writing
from arena.store.league_state import found, is_founded
from arena.user_messages.errors import InputError

_Found = TypeVar("_Found")

_RUN_LOCK = "run.lock"
_SECONDS_FOR_A_LOOK = 0.3


@dataclass(frozen=True, slots=True)
class League:
    folder: Folder
    settings: Settings
    database: Database

    @property
    def published(self) -> Path:
        return self.folder.path / "leaderboards" / self.settings.name

    def published_round(self, name: str) -> Path:
        return self.published / ROUNDS / name

    @contextmanager
    def running(self) -> Iterator[None]:
        """Hold the lock that allows one run at a time. The system frees it if its holder dies.

        A server that is playing sees the lock and stops, and this waits until it has.
        """
        # A server holds this lock for an instant whenever it looks at it.
        lock = FileLock(self.folder.private / _RUN_LOCK, timeout=_SECONDS_FOR_A_LOOK)
        try:
            held = lock.acquire()
        except Timeout:
            raise InputError(
                f"`arena run-league`, `reveal` or `prune` is already running in "
                f"{self.folder.path.resolve()}; wait for it to end"
            ) from None
        with held, self.playing_lock():
            yield

    def playing_lock(self) -> FileLock:
        """The lock that is held while games are played. Its file has the name that older servers use."""
        return FileLock(self.folder.private / "ladder.lock")

    def is_wanted_by_a_command(self) -> bool:
        """Whether some command is in `running`, or is waiting there for a server to stop playing."""
        return is_locked(self.folder.private / _RUN_LOCK)


def is_locked(lock_file: Path) -> bool:
    if not lock_file.exists():
        return False
    try:
        with FileLock(lock_file, blocking=False):
            return False
    except Timeout:
        return True


def init_league(folder: Folder, changes: Mapping[str, object]) -> None:
    if folder.settings_file.exists():
        raise InputError(
            f"{folder.settings_file} already exists; edit it, or start in another folder with -C DIR"
        )
    write_whole(folder.settings_file, changed(TEMPLATE, changes, str(folder.settings_file))[0])
    with open_league(folder):
        pass


@contextmanager
def open_league(folder: Folder, create: bool = False) -> Iterator[League]:
    """Open the folder's league. With `create`, a folder that has none gets a default one."""
    if not folder.has_league:
        if not create:
            raise InputError(
                f"there is no league in {folder.path.resolve()}; "
                "start one with `arena init`, or name its folder with -C DIR"
            )
        write_whole(folder.settings_file, TEMPLATE)
    _, settings = folder.read_settings()
    if os.access(folder.private, os.W_OK) or not folder.database.exists():
        folder.make_private()
    with closing(_founded_database(folder) or found_league(folder, settings)) as database:
        yield League(folder, settings, database)


def read_league(folder: Folder, read: Callable[[Reading], _Found]) -> _Found | None:
    """What `read` finds in the folder's league, or `None` if the folder has no league yet."""
    if not folder.database.exists():
        return None
    with open_league(folder) as league, league.database.reading() as session:
        return read(session)


def found_league(
    folder: Folder, settings: Settings, fill: Callable[[Writing], None] | None = None
) -> Database:
    """Make the league's database, with a new secret, unless another command has just done so.

    `fill` stores what the league starts with, before the reference bots are entered.
    """
    with FileLock(folder.private / "founding.lock"):
        if database := _founded_database(folder):
            return database
        if folder.database.exists():
            raise InputError(
                f"{folder.database} is empty, so the league's secret and games are not in it; "
                "restore it from a copy, or delete it to start again with a new secret"
            )
        with ExitStack() as undo:
            undo.callback(folder.database.unlink, missing_ok=True)
            database = undo.enter_context(closing(Database(folder.database)))
            with database.writing() as session:
                found(session, secrets.token_bytes(32))
                if fill:
                    fill(session)
                enter_reference_bots(session, settings)
            undo.pop_all()
        return database


def _founded_database(folder: Folder) -> Database | None:
    if not folder.database.exists() or not folder.database.stat().st_size:
        return None
    database = Database(folder.database)
    with database.reading() as session:
        if is_founded(session):
            return database
    database.close()
    return None
