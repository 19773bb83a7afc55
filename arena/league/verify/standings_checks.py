"""Making the table again from the games, and comparing it with the one that was claimed."""

import heapq
import json
import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TypeAlias

from arena.league.verify.published import PublishedStandings, Row, Score
from arena.league.verify.replayed_games import Discrepancy, ReplayedGames
from arena.ratings.standings import Standing, rank, rate
from arena.records.line_up import LineUp
from arena.records.result import BoardResult

# Figures are published to six places.
_TOLERANCE = 2e-6

_Boards: TypeAlias = Mapping[LineUp, Mapping[int, BoardResult]]
"""Each match's results by rising board, with the matches in the schedule's order."""


def check_table(
    replayed: ReplayedGames, claims: PublishedStandings, source: str
) -> tuple[list[Standing], list[Discrepancy]]:
    """Make the standings again from the games that `claims` lists, and say where the two differ."""
    published = claims.hashes()
    boards = {
        each: _results(replayed, each, published[each].board_numbers()) if each in published else {}
        for each in claims.schedule()
    }
    standings = _standings([row.bot for row in claims.standings], boards)
    differences = _differences(claims, standings, boards)
    return standings, [Discrepancy("table", None, f"{source} gives {each}") for each in differences]


def likely_table(replayed: ReplayedGames) -> list[Standing]:
    """Standings among each name's newest version, for when nothing published says who is in play."""
    labels = sorted(
        {bot for line_up in replayed.matches for bot in line_up.bots}, key=lambda bot: (len(bot), bot)
    )
    newest = {label.partition("@")[0]: label for label in labels}.values()
    boards = {
        line_up: _results(replayed, line_up, sorted({number // 2 for number in replayed.matches[line_up]}))
        for line_up in sorted(replayed.matches, key=str)
        if set(newest).issuperset(line_up.bots)
    }
    return _standings(newest, boards)


def _results(replayed: ReplayedGames, line_up: LineUp, boards: Iterable[int]) -> dict[int, BoardResult]:
    games = replayed.matches[line_up]
    return {board: (games[2 * board].result, games[2 * board + 1].result) for board in boards}


def _standings(bots: Iterable[str], boards: _Boards) -> list[Standing]:
    def of_match(line_up: LineUp) -> Iterator[tuple[int, LineUp, BoardResult]]:
        return ((board, line_up, results) for board, results in boards[line_up].items())

    # The merge is stable, so within a board the matches keep the schedule's order.
    by_board = heapq.merge(*map(of_match, boards), key=lambda each: each[0])
    games = ((line_up, leg, result) for _, line_up, results in by_board for leg, result in enumerate(results))
    return rank(
        rate(bots, games), {line_up: Counter(results.values()) for line_up, results in boards.items()}
    )


def _differences(claims: PublishedStandings, standings: Sequence[Standing], boards: _Boards) -> Iterator[str]:
    true_counts = {
        "games": 2 * sum(map(len, boards.values())),
        "missing_games": 2 * sum(max(0, claims.boards - len(results)) for results in boards.values()),
    }
    yield from _unequal("the league", dict(claims), true_counts)
    playing = {(entry.bot, entry.digest) for entry in claims.entries if entry.status == "playing"}
    for bot in sorted({bot for bot, _ in playing ^ {(row.bot, row.digest) for row in claims.standings}}):
        yield f"{bot} differently in its entries and in its standings"
    by_bot = {standing.bot: standing for standing in standings}
    for row in claims.standings:
        yield from _unequal(row.bot, dict(row), dict(Row.of_standing(by_bot[row.bot])))
    if [row.rank for row in claims.standings] != list(range(1, len(standings) + 1)):
        yield "its bots out of the order of their ranks"
    for cell in claims.crosstable:
        if cell.bot in by_bot:
            true = Score.of(by_bot[cell.bot].against(cell.opponent))
            yield from _unequal(f"{cell.bot} against {cell.opponent}", dict(cell), dict(true))
        else:
            yield f"{cell.bot} a row in the crosstable, and none in the standings"


def _unequal(subject: str, claimed: Mapping[str, object], true: Mapping[str, object]) -> Iterator[str]:
    if keys := [key for key in true if not _agree(claimed[key], true[key])]:
        said = ", ".join(f"{key} {_shown(claimed[key])}" for key in keys)
        yield f"{subject} {said}, but the games give {', '.join(_shown(true[key]) for key in keys)}"


def _agree(claimed: object, true: object) -> bool:
    if isinstance(claimed, tuple) and isinstance(true, tuple):
        return all(map(_agree, claimed, true))
    if isinstance(claimed, float) and isinstance(true, float):
        return math.isclose(claimed, true, abs_tol=_TOLERANCE)
    return claimed == true


def _shown(value: object) -> str:
    if isinstance(value, tuple):
        return " to ".join(map(_shown, value))
    return json.dumps(round(value, 6) if isinstance(value, float) else value)
