"""Sharing boards out among jobs, and putting their games together again."""

from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import replace

from arena.execution.units import Fixture, Results
from arena.records.line_up import LEGS, LineUp
from arena.records.record import GameRecord, PlayedBoard


def jobs_a_board(jobs: int) -> int:
    """How many jobs share each board: two, with a leg each, if their number is even.

    A board's two games need different processes anyway. Each job then starts fewer bots, and sends them
    half as many requests of twice the size.
    """
    return 1 if jobs % 2 else 2


def share_out(fixtures: Sequence[Fixture], jobs: int) -> list[list[Fixture]]:
    """Split fixtures into parts of about equal length. Two parts that share boards are next to each other."""
    if jobs_a_board(jobs) == 1 or any(len(fixture.legs) == 1 for fixture in fixtures):
        return dealt_round(fixtures, jobs)
    parts = dealt_round(fixtures, jobs // 2)
    return [[replace(fixture, legs=(leg,)) for fixture in part] for part in parts for leg in LEGS]


def dealt_round(fixtures: Sequence[Fixture], count: int) -> list[list[Fixture]]:
    """Deal each match's boards round the parts, like cards."""
    parts: list[list[Fixture]] = [[] for _ in range(count)]
    dealt = 0
    for fixture in fixtures:
        for first in range(min(count, len(fixture.boards))):
            parts[(dealt + first) % count].append(replace(fixture, boards=fixture.boards[first::count]))
        dealt += len(fixture.boards)
    return [part for part in parts if part]


def whole_boards(
    arriving: Generator[Results[GameRecord], None, None],
) -> Generator[Results[PlayedBoard], None, None]:
    """Pair games into boards, holding each back until the other game of its board has come."""
    waiting: dict[tuple[LineUp, int], GameRecord] = {}
    with closing(arriving):
        for results in arriving:
            boards: list[PlayedBoard] = []
            for game in results.played:
                if other := waiting.pop((game.line_up, game.board), None):
                    boards.append((other, game) if game.leg else (game, other))
                else:
                    waiting[game.line_up, game.board] = game
            yield Results(boards, results.move_times, results.outputs, results.progress, results.costs)
