"""Making a league, and opening one."""

import secrets
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from arena.errors import InputError
from arena.files import write_whole
from arena.league.entries.reference import enter_reference_bots
from arena.league.folder import Folder
from arena.league.settings import TEMPLATE, Settings, changed
from arena.store.database import Database
from arena.store.entries import note_event
from arena.store.tables import Entry, LeagueRow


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
        """Held by whatever plays the league's games. The system lets go of it when its holder dies."""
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
    """With `create`, a folder with no league gets a default one."""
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
            is_new = session.get(LeagueRow, 1) is None
        if is_new:
            found_league(database, settings)
        yield League(folder, settings, database)


def found_league(database: Database, settings: Settings, entries: Sequence[Entry] = ()) -> None:
    """Give a new database its secret and first entries, unless another command has just done so."""
    with database.writing() as session:
        if session.get(LeagueRow, 1) is None:
            session.add(LeagueRow(secret=secrets.token_hex(32)))
            for entry in entries:
                session.add(entry)
                note_event(session, "retire" if entry.retired else "submit", entry.label)
            enter_reference_bots(session, settings)
