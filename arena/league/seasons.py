"""Closing a league, and starting the next from its entries."""

import shutil
from collections.abc import Mapping, Sequence
from contextlib import closing

from arena.bots.entry import Entry
from arena.bots.sources.kept_files import ARCHIVE, SOURCE
from arena.bots.sources.reference import IN_A_DEFAULT_LEAGUE
from arena.errors import InputError, MachineError
from arena.files import write_whole
from arena.league.folder import Folder
from arena.league.opening import League, found_league, open_league
from arena.league.settings import changed
from arena.store.database import Database
from arena.store.entries import newest_entries
from arena.store.league_state import league_state, note_event, set_revealed


def reveal(league: League) -> str:
    """Close the league for good, and return its secret. Hold `league.running()`."""
    with league.database.writing() as session:
        state = league_state(session)
        if not state.revealed:
            set_revealed(session)
            note_event(session, "reveal", league.settings.name)
        return state.secret.hex()


def init_from(folder: Folder, earlier: Folder, changes: Mapping[str, object]) -> list[Entry]:
    """Start a league with an earlier one's settings and playing entries, a new secret and no games."""
    if folder.has_league:
        raise InputError(
            f"there is already a league in {folder.path.resolve()}; name a new folder with -C DIR"
        )
    if not earlier.database.exists():
        raise InputError(f"there is no league in {earlier.path.resolve()}; --from takes a league's folder")
    with open_league(earlier) as league, league.database.reading() as session:
        newest = newest_entries(session)
    text, settings = earlier.read_settings(changes)
    entries = [entry for entry in newest.values() if _goes_on(entry, changes)]
    playing = [entry for entry in entries if not entry.retired]

    gone = newest.keys() - {entry.name for entry in playing}
    teams = [team for team in settings.teams if settings.partnerships == "teams" and gone.isdisjoint(team)]
    if teams != settings.teams:
        text, settings = changed(text, {"teams": teams}, str(folder.settings_file))

    _copy_files(earlier, folder, playing)
    with closing(Database(folder.database)) as database:
        found_league(database, settings, entries)
    write_whole(folder.settings_file, text)
    return playing


def _goes_on(entry: Entry, changes: Mapping[str, object]) -> bool:
    """A retired reference bot goes on as retired, or the new league would enter it again."""
    if entry.name in IN_A_DEFAULT_LEAGUE:
        return changes.get("reference_bots") is not False
    return not entry.retired


def _copy_files(earlier: Folder, folder: Folder, entries: Sequence[Entry]) -> None:
    """Copy the entries' pinned files. A build is made again, since it may hold the old folder's path."""
    pinned = {}
    for entry in (entry for entry in entries if entry.kind != "reference"):
        path = earlier.kept_bots / entry.location / (ARCHIVE if entry.kind == "image" else SOURCE)
        if not path.exists():
            raise MachineError(f"the files of {entry.label} are missing from {path.parent}; restore them")
        pinned[path] = folder.kept_bots / entry.location / path.name
    folder.make_private()
    for path, copy in pinned.items():
        copy.parent.mkdir(parents=True, exist_ok=True)
        if path.is_dir():
            shutil.copytree(path, copy, dirs_exist_ok=True)
        else:
            shutil.copyfile(path, copy)
