"""Beginning a round, and cancelling one. Whoever plays its last game calls `league.rounds.close_round`."""

from contextlib import AbstractContextManager

from arena.actions.upload_queue import settle_for_good
from arena.league.entries.versions import refuse_if_closed
from arena.league.folder import Folder
from arena.league.opening import League, open_league
from arena.league.rounds import is_new_round, unfinished_round
from arena.league.run import RunOptions, prepared
from arena.league.schedule.plan import Plan
from arena.league.schedule.run_setup import begin_run
from arena.publishing.overwriting import require_own_site
from arena.store.rounds import drop_round
from arena.user_messages.errors import InputError


def begin_round(league: League, name: str, seconds: float | None = None) -> None:
    """Fix the versions in play, for the server to play. `seconds` is as for `settle_uploads`."""
    _settle_before_round(league, name, seconds)
    with league.database.writing() as session:
        begin_run(session, league.settings, round_name=name)


def prepared_run(folder: Folder, options: RunOptions) -> AbstractContextManager[tuple[League, Plan]]:
    """Begin a run of `run-league`, which may be a round. What cannot be published is not played."""
    if folder.has_league:
        with open_league(folder) as league:
            require_own_site(league)
            if options.round is not None:
                _settle_before_round(league, options.round)
    return prepared(folder, options)


def _settle_before_round(league: League, name: str, seconds: float | None = None) -> None:
    """Refuse a round that cannot be played. Before a new one, give every upload its verdict."""
    with league.database.reading() as session:
        refuse_if_closed(session)
        is_new = is_new_round(session, name)
    if is_new:
        settle_for_good(league, seconds)


def cancel_round(league: League, name: str) -> None:
    """Forget a round that has begun and has not closed. Its games are kept."""
    with league.database.writing() as session:
        unfinished = unfinished_round(session)
        if not unfinished or unfinished.name != name:
            which = f"that is {unfinished.name}" if unfinished else "there is none"
            raise InputError(f"only an unfinished round can be cancelled, and {which}")
        drop_round(session, unfinished)
