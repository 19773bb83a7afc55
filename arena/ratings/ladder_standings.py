"""Rates and ranks a ladder. Its bots meet different opponents, so every figure comes from the joint fit."""

from collections.abc import Collection, Iterable
from functools import cache
from typing import TYPE_CHECKING

from arena.ratings.outcomes import Outcomes
from arena.ratings.skill import UNRATED
from arena.ratings.standings import Standing, Totals, by_opponent, count_faults
from arena.records.line_up import LineUp, half_points
from arena.records.result import BoardResult

if TYPE_CHECKING:
    from arena.ratings.joint_fit import JointFit

# Equal records can give ratings that differ in their last bits, and differently on another machine.
_DECIMALS = 6


def fit_matches(matches: Iterable[tuple[LineUp, Iterable[tuple[BoardResult, int]]]]) -> "JointFit":
    """Fit the skills to matches between twins, each with the number of boards that ended each way."""
    from arena.ratings.joint_fit import JointFit  # It imports numpy, which would slow every other league.

    scores = {}
    for line_up, results in matches:
        by_half_points = [0, 0, 0]
        for board, count in results:
            for points in _half_points(board):
                by_half_points[points] += count
        losses, draws, wins = by_half_points
        scores[line_up.a[0], line_up.b[0]] = wins, draws, losses
    return JointFit(scores)


def rank_ladder(bots: Collection[str], totals: Totals) -> list[Standing]:
    """Rank these bots by μ − 3σ, best first. Matches with bots that have left count as evidence too."""
    by_match: dict[str, dict[LineUp, Outcomes]] = {bot: {} for bot in sorted(bots)}
    for line_up, boards in totals.items():
        won = Outcomes()
        for board, count in boards.items():
            won.add_board(_half_points(board), count)
        lost = Outcomes(won.board_counts[::-1], won.losses, won.draws, won.wins)
        for bot, outcomes in ((line_up.a[0], won), (line_up.b[0], lost)):
            if bot in by_match:
                by_match[bot][line_up] = outcomes
    overall = {bot: sum(matches.values(), Outcomes()) for bot, matches in by_match.items()}
    field = [bot for bot in by_match if overall[bot].games]
    places = fit_matches((line_up, boards.items()) for line_up, boards in totals.items()).places(field)
    order = sorted(range(len(field)), key=lambda at: -round(places[at].skill.rating, _DECIMALS))

    faults, standings = count_faults(totals), []
    for rank, at in enumerate(order, 1):
        bot, place = field[at], places[at]
        best, worst = 1 + place.clearly_below, len(field) - int(place.is_clearly_above.sum())
        standings.append(
            Standing(
                rank=rank,
                bot=bot,
                skill=place.skill,
                outcomes=overall[bot],
                interval=place.interval,
                too_close_to_next=rank < len(order) and not place.is_clearly_above[order[rank]],
                faults=faults[bot],
                games_played=overall[bot].games,
                by_match=by_match[bot],
                by_opponent=by_opponent(bot, by_match[bot]),
                field_win_rate=place.win_rate,
                rank_interval=(min(best, rank), max(worst, rank)),
            )
        )
    return standings + [
        Standing(None, bot, UNRATED, Outcomes(), (0.0, 1.0), False, 0, 0, matches, {})
        for bot, matches in by_match.items()
        if not overall[bot].games
    ]


@cache
def _half_points(board: BoardResult) -> tuple[int, ...]:
    return tuple(half_points(result.winner, leg) for leg, result in enumerate(board))
