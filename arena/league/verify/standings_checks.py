"""Making the table again from the games, and comparing it with the one that was claimed."""

import csv
import heapq
import io
import json
import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeAlias, TypeVar

from pydantic import BaseModel, ValidationError

from arena.documents.standings import CrosstableCell, Discrepancy, PublishedStandings, StandingsRow
from arena.files.config_file import read_text
from arena.league.schedule.pairing import Pairing
from arena.league.standings_documents import crosstable_cells, publishes_crosstable, recounted_row
from arena.league.verify.published import MAX_STANDINGS_BYTES, claimed_pairing
from arena.league.verify.replayed_games import ReplayedGames
from arena.ratings.ladder_standings import rank_ladder
from arena.ratings.standings import Standing, Totals, rank, rate
from arena.records.label import Label
from arena.records.line_up import LineUp
from arena.records.result import BoardResult

# Figures are published to six places.
_TOLERANCE = 2e-6

_Boards: TypeAlias = Mapping[LineUp, Mapping[int, BoardResult]]
"""Each match's results by rising board, with the matches in the schedule's order."""
_Line = TypeVar("_Line", bound=BaseModel)


def check_table(
    replayed: ReplayedGames, claims: PublishedStandings, source: str, beside: Path | None = None
) -> tuple[list[Standing], list[Discrepancy]]:
    """Make the standings again from the games that `claims` lists, and say where the two differ.

    The CSV files in the folder `beside`, if it has them, must give the same.
    """
    published, bots = claims.hashes(), [row.bot for row in claims.standings]
    pairing = claimed_pairing(claims)
    boards = {
        each: _results(replayed, each, published[each].board_numbers()) if each in published else {}
        for each in pairing.schedule(bots, claims.boards)
    }
    if claims.pairing == "ladder":
        standings = rank_ladder(set(bots), _totals(boards))
    else:
        standings = _standings(bots, boards, pairing.unranked(bots))
    claimable = _as_in_the_first_release(standings) if claims.is_from_first_release else standings
    cells = list(crosstable_cells(claimable))
    differences = {
        source: [
            *_count_differences(claims, pairing, boards),
            *_row_differences(claims, claims.standings, claimable),
            *_cell_differences(
                claims.crosstable, cells if publishes_crosstable(claims.pairing, len(bots)) else []
            ),
        ]
    }
    try:
        if beside and (path := beside / "leaderboard.csv").exists():
            differences[str(path)] = list(_row_differences(claims, _read_csv(path, StandingsRow), claimable))
        if beside and (path := beside / "crosstable.csv").exists():
            differences[str(path)] = list(_cell_differences(_read_csv(path, CrosstableCell), cells))
    except (ValidationError, csv.Error) as error:
        what = f"'{error.errors()[0]['loc'][0]}'" if isinstance(error, ValidationError) else "a line"
        differences[str(path)] = [f"{what} in a form that the arena does not write"]
    return standings, [each for where, found in differences.items() for each in table_problems(where, found)]


def table_problems(source: str | Path, differences: Iterable[str]) -> list[Discrepancy]:
    return [Discrepancy("table", None, f"{source} gives {each}") for each in differences]


def standings_of_newest_versions(replayed: ReplayedGames) -> list[Standing]:
    """Standings among each name's newest version, for when nothing published says who is in play."""
    labels = sorted(
        {bot for line_up in replayed.matches for bot in line_up.bots}, key=lambda bot: (len(bot), bot)
    )
    newest = {Label.parse(label).name: label for label in labels}.values()
    boards = {
        line_up: _results(replayed, line_up, sorted({number // 2 for number in replayed.matches[line_up]}))
        for line_up in sorted(replayed.matches, key=str)
        if set(newest).issuperset(line_up.bots)
    }
    return _standings(newest, boards)


def _results(replayed: ReplayedGames, line_up: LineUp, boards: Iterable[int]) -> dict[int, BoardResult]:
    games = replayed.matches[line_up]
    return {board: (games[2 * board].result, games[2 * board + 1].result) for board in boards}


def _standings(bots: Iterable[str], boards: _Boards, gauntlet: Collection[str] = ()) -> list[Standing]:
    def of_match(line_up: LineUp) -> Iterator[tuple[int, LineUp, BoardResult]]:
        return ((board, line_up, results) for board, results in boards[line_up].items())

    # The merge is stable, so within a board the matches keep the schedule's order.
    by_board = heapq.merge(*map(of_match, boards), key=lambda each: each[0])
    games = ((line_up, leg, result) for _, line_up, results in by_board for leg, result in enumerate(results))
    return rank(rate(bots, games), _totals(boards), gauntlet)


def _totals(boards: _Boards) -> Totals:
    return {line_up: Counter(results.values()) for line_up, results in boards.items()}


def _as_in_the_first_release(standings: Sequence[Standing]) -> list[Standing]:
    """Release 0.1.0 ranked a bot that had no games, and took a bot on both sides for an opponent."""
    as_then = []
    for place, each in enumerate(standings, 1):
        by_opponent = defaultdict(list)
        for line_up, outcomes in each.by_match.items():
            for opponent in set(line_up.b if each.bot in line_up.a else line_up.a):
                by_opponent[opponent].append(outcomes)
        too_close = each.too_close_to_next or (place < len(standings) and not standings[place].rank)
        as_then.append(replace(each, rank=place, too_close_to_next=too_close, by_opponent=by_opponent))
    return as_then


def _count_differences(claims: PublishedStandings, pairing: Pairing, boards: _Boards) -> Iterator[str]:
    lengths = {line_up: len(results) for line_up, results in boards.items()}
    waiting, bots = set(claims.games_to_replay), {row.bot for row in claims.standings}
    to_replay = sum(
        game.id in waiting and each in boards and each.is_among(bots)
        for _, each, game in claims.voided_games().values()
    )
    true = {
        "games": 2 * sum(lengths.values()),
        "missing_games": pairing.missing_games(bots, claims.boards, lengths) + to_replay,
        "uneven": not claims.is_from_first_release and pairing.is_uneven(claims.boards, lengths.values()),
    }
    return _unequal("the league", dict(claims), true)


def _row_differences(
    claims: PublishedStandings, rows: Sequence[StandingsRow], standings: Sequence[Standing]
) -> Iterator[str]:
    true_rows = {each.bot: dict(recounted_row(each)) for each in standings}
    digests = {entry.bot: entry.digest for entry in claims.entries if entry.status == "playing"}
    for row in rows:
        name, version = Label.parse(row.bot)
        if row.name != name:
            yield f"{row.bot} the name {_shown(row.name)}"
        if row.version != version:
            yield f"{row.bot} the version {row.version}"
        if row.bot in true_rows:
            yield from _unequal(row.bot, dict(row), true_rows[row.bot])
    for bot in sorted({bot for bot, _ in digests.items() ^ {(row.bot, row.digest) for row in rows}}):
        yield f"{bot} differently in its entries and in its standings (by its status or digest)"
    if twice := [bot for bot, count in Counter(row.bot for row in rows).items() if count > 1]:
        yield f"{twice[0]} more than one row"
    elif [row.bot for row in rows] != list(true_rows):
        yield "its bots out of the order of their ranks"


def _cell_differences(cells: Sequence[CrosstableCell], true: Sequence[CrosstableCell]) -> Iterator[str]:
    if true and not cells:
        yield "no crosstable"
        return
    waiting = {(cell.bot, cell.opponent): cell for cell in true}
    for cell in cells:
        if true_cell := waiting.pop((cell.bot, cell.opponent), None):
            yield from _unequal(f"{cell.bot} against {cell.opponent}", dict(cell), dict(true_cell))
        else:
            yield f"a cell too many in the crosstable, for {cell.bot} against {cell.opponent}"
    for bot, opponent in waiting:
        yield f"no cell in the crosstable for {bot} against {opponent}"


def _read_csv(path: Path, line: type[_Line]) -> list[_Line]:
    rows = csv.DictReader(io.StringIO(read_text(path, MAX_STANDINGS_BYTES)), restkey="more")
    return [
        line.model_validate(
            row
            | {
                "rank": row.get("rank") or None,
                "interval": (row.get("interval_low"), row.get("interval_high")),
                "rank_interval": (row["rank_best"], row.get("rank_worst")) if row.get("rank_best") else None,
            }
        )
        for row in rows
    ]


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
