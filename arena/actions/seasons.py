"""Closing a league for good, and starting the next one from it."""

from collections.abc import Callable, Mapping

from arena.actions.upload_queue import settle_for_good
from arena.bots.entry import Entry
from arena.league import seasons
from arena.league.folder import Folder
from arena.league.opening import League, open_league
from arena.league.rounds import close_round, unfinished_round
from arena.league.standings import LeagueTable, current_table
from arena.publishing.overwriting import require_own_site
from arena.publishing.site import publish
from arena.store.league_state import league_state
from arena.user_messages.errors import RejectedError
from arena.user_messages.text import counted


def reveal(league: League, agrees: Callable[[str], bool] | None = None) -> tuple[str, LeagueTable]:
    """Settle the queue and any round, close the league, and publish it. Return its secret and standings.

    `agrees` is asked about games that are missing. With nobody to ask, the league closes without them,
    unless uploads were waiting: their bots would then never play.
    """
    with league.database.reading() as session:
        is_open = not league_state(session).revealed
    require_own_site(league)
    had_uploads = is_open and settle_for_good(league)
    with league.running():
        with league.database.reading() as session:
            unfinished = unfinished_round(session)
        if is_open and unfinished:
            close_round(league, unfinished.name)
        if is_open and (missing := current_table(league).missing_games):
            undone = f"{counted(missing, 'game')} not played"
            if not (agrees(undone) if agrees else not had_uploads):
                raise RejectedError(
                    f"the league stays open, with {undone}; finish it with `arena run-league`, or add --yes"
                )
        return seasons.reveal(league), publish(league)


def start_from(
    folder: Folder, earlier: Folder, changes: Mapping[str, object], top: int | None
) -> list[Entry]:
    """Settle an earlier league's queue, and start a new league from it."""
    if earlier.database.exists() and not folder.has_league:
        with open_league(earlier) as league:
            settle_for_good(league)
    return seasons.init_from(folder, earlier, changes, top)
