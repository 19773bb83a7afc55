"""Taking bots out of play."""

from collections.abc import Sequence

from arena.actions.upload_queue import settle_uploads
from arena.league.course import retiring
from arena.league.course.entrants import find_entrant
from arena.league.locked_settings import check_settings_fit_games
from arena.league.opening import League
from arena.records.label import Label


def retire_bots(
    league: League, typed: Sequence[str], disqualify: bool = False, seconds: float | None = None
) -> retiring.Change:
    """Retire these bots, once their uploads have verdicts: one that came earlier must not bring a bot back.

    A disqualified name's uploads are refused, so that need not wait. `seconds` is as for `settle_uploads`.
    """
    with league.database.reading() as session:
        check_settings_fit_games(session, league.settings)
        entrants = [find_entrant(session, Label.parse(each).name) for each in typed]
    if not disqualify:
        settle_uploads(league, seconds, [name for each in entrants if each for name in each.names])
    return retiring.retire(league, *typed, disqualify=disqualify)
