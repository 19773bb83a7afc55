"""Storing that a league is closed, and making the next league from its entries."""

import logging
import shutil
import stat
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from arena.bots.entry import Entry
from arena.bots.sources.entry_files import entry_files
from arena.bots.sources.reference import IN_A_DEFAULT_LEAGUE
from arena.files.writing import write_whole
from arena.league.folder import Folder
from arena.league.opening import League, found_league, open_league
from arena.league.rounds import require_no_unfinished_round
from arena.league.settings import Settings, changed
from arena.league.standings import LeagueTable, read_table
from arena.ratings.standings import Standing, is_clearly_ahead
from arena.store.database import Reading, Writing
from arena.store.entrants import all_entrants, store_entrants
from arena.store.entries import add_entry, newest_entries
from arena.store.history import note_event
from arena.store.league_state import league_state, set_revealed
from arena.store.roster import all_people, store_people
from arena.store.server.uploads import UPLOAD_QUEUE
from arena.store.submissions import Receipt, add_receipt, all_receipts
from arena.user_messages.errors import InputError
from arena.user_messages.text import counted

_log = logging.getLogger(__name__)


def reveal(league: League) -> str:
    """Close the league for good, and return its secret. Hold `league.running()`."""
    with league.database.writing() as session:
        state = league_state(session)
        if not state.revealed:
            require_no_unfinished_round(session)
            if UPLOAD_QUEUE.waiting(session):
                raise InputError("an upload has just come, so the league stays open; run this again")
            set_revealed(session)
            note_event(session, "reveal", league.settings.name)
        return state.secret.hex()


def init_from(
    folder: Folder, earlier: Folder, changes: Mapping[str, object], top: int | None = None
) -> list[Entry]:
    """Start a league with an earlier one's settings, roster and playing entries, a new secret and no games.

    With `top`, only so many of its best bots go on, with any that its gauntlet needs.
    """
    if folder.has_league:
        raise InputError(
            f"there is already a league in {folder.path.resolve()}; name a new folder with -C DIR"
        )
    if not earlier.database.exists():
        raise InputError(f"there is no league in {earlier.path.resolve()}; --from takes a league's folder")
    text, settings = earlier.read_settings(changes)
    with open_league(earlier) as league, league.database.reading() as session:
        newest, people, entrants = newest_entries(session), all_people(session), all_entrants(session)
        if top is not None:
            candidates = {name for name, entry in newest.items() if _goes_on(entry, settings, changes)}
            going_on = {*_best(read_table(session, league.settings), candidates, top), *settings.gauntlet}
            newest = {name: replace(each, retired=name not in going_on) for name, each in newest.items()}
        receipts = _receipts_to_carry(session)
    entries = [entry for entry in newest.values() if _goes_on(entry, settings, changes)]
    playing = [entry for entry in entries if not entry.retired]

    gone = newest.keys() - {entry.name for entry in playing}
    teams = [team for team in settings.teams if settings.partnerships == "teams" and gone.isdisjoint(team)]
    if teams != settings.teams:
        text, settings = changed(text, {"teams": teams}, str(folder.settings_file))

    def fill(session: Writing) -> None:
        store_entrants(session, entrants.values())
        store_people(session, (replace(each, earlier_bots={}) for each in people))
        for entry in entries:
            add_entry(session, entry)
        for receipt in receipts:
            add_receipt(session, receipt)

    _copy_files(earlier, folder, playing)
    found_league(folder, settings, fill).close()
    write_whole(folder.settings_file, text)
    return playing


def _receipts_to_carry(session: Reading) -> list[Receipt]:
    """Every receipt, and a blank one for a name with none, so that grades know who had a bot."""
    receipts = [replace(each, late_entry=None) for each in all_receipts(session)]
    entered = {each.name for each in receipts if each.version}
    others = [each for each in newest_entries(session).values() if each.kind != "reference"]
    return [
        Receipt(each.name, "", "", each.version) for each in others if each.name not in entered
    ] + receipts


def _best(table: LeagueTable, candidates: Collection[str], top: int) -> list[str]:
    """The names of the best-ranked candidates, with a warning if the cut is too close to call."""
    ranked = [each for each in table.ranked if table.entries[each.bot].name in candidates]
    if not ranked:
        raise InputError(
            "--top needs standings, and no bot there has a rank; play `arena run-league` there first"
        )
    if table.missing_games:
        _log.warning(
            f"warning: that league lacks {counted(table.missing_games, 'game')}, so its order may change"
        )
    if len(ranked) < top:
        _log.warning(f"warning: --top asks for {top:,} bots, and only {len(ranked):,} can go on")
    last, left = ranked[:top][-1], ranked[top:]
    if close := [each.bot for each in left if _may_be_ahead(each, last)]:
        others = f" and {counted(len(close) - 1, 'other')}" if close[1:] else ""
        _log.warning(
            f"warning: the cut falls inside the error bars: {last.bot} goes on, but is too close to call "
            f"against {close[0]}{others}. Play more boards there, or give a larger --top."
        )
    return [table.entries[each.bot].name for each in ranked[:top]]


def _may_be_ahead(lower: Standing, upper: Standing) -> bool:
    if lower.rank_interval and upper.rank:
        return lower.rank_interval[0] <= upper.rank
    return not is_clearly_ahead(upper.bot, upper.by_match, lower.bot, lower.by_match)


def _goes_on(entry: Entry, settings: Settings, changes: Mapping[str, object]) -> bool:
    """Whether the new league takes this entry. It takes a retired reference bot, or would enter it again."""
    if entry.name in IN_A_DEFAULT_LEAGUE:
        return changes.get("reference_bots") is not False or entry.name in settings.gauntlet
    return not entry.retired


def _copy_files(earlier: Folder, folder: Folder, entries: Sequence[Entry]) -> None:
    """Copy the entries' pinned files. A build is made again, since it may hold the old folder's path."""
    pinned = {
        path: folder.bots_folder / path.relative_to(earlier.bots_folder)
        for entry in entries
        if entry.kind != "reference"
        for path in entry_files(earlier.bots_folder, entry)
    }
    folder.make_private()
    for path, copy in pinned.items():
        copy.parent.mkdir(parents=True, exist_ok=True)
        if path.is_dir():
            shutil.copytree(path, copy, dirs_exist_ok=True)
        else:
            shutil.copyfile(path, copy)
    # The earlier league may be read-only, and a copy keeps its modes.
    for copy in folder.private.rglob("*"):
        if not copy.is_symlink():
            copy.chmod(copy.stat().st_mode | stat.S_IWUSR)
