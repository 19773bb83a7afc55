"""Making a league, and opening one."""

import secrets
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from arena.bots.entry import Entry
from arena.errors import InputError
from arena.files import write_whole
from arena.league.entries.reference import enter_reference_bots
from arena.league.folder import Folder
from arena.league.settings import TEMPLATE, Settings, changed
from arena.store.database import Database
from arena.store.entries import add_entry
from arena.store.league_state import found, is_founded


@dataclass(frozen=True, slots=True)
class League:
    folder: Folder
    settings: Settings
    database: Database

    @property
    def published(self) -> Path:
        return self.folder.path / "leaderboards" / self.settings.name

    @contextmanager
    def running(self) -> Iterator[None]:
        """Hold the lock that allows one run at a time. The system frees it if its holder dies."""
        lock = FileLock(self.folder.private / "run.lock", blocking=False)
        try:
            lock.acquire()
        except Timeout:
            raise InputError(
                f"`arena run-league` is already running in {self.folder.path.resolve()}; wait for it to end"
            ) from None
        try:
            yield
        finally:
            lock.release()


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
    folder.make_private()
    with closing(Database(folder.database)) as database:
        with database.reading() as session:
            is_new = not is_founded(session)
        if is_new:
            found_league(database, settings)
        yield League(folder, settings, database)


def found_league(database: Database, settings: Settings, entries: Sequence[Entry] = ()) -> None:
    """Give a new database its secret and first entries, unless another command has just done so."""
    with database.writing() as session:
        if not is_founded(session):
            found(session, secrets.token_bytes(32))
            for entry in entries:
                add_entry(session, entry)
            enter_reference_bots(session, settings)
