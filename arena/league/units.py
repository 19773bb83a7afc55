"""Cutting the missing boards into units of work."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from arena.matches.work import Fixture
from arena.referee.seating import Place, places

MAX_LIVE_BOTS = 40
"""Bot processes in one unit, and so for each job."""

# Twins have four processes, so two such groups fill a unit: 40 starts for 25 matches.
_GROUP = 5
_LONGEST_ROUND = 5000


def rounds(boards: int) -> Iterator[range]:
    """Every match plays one round before any plays the next, so that an unfinished table is fair.

    Each round starts the bots again, so the rounds grow.
    """
    start, stop = 0, 200
    while start < boards:
        yield range(start, min(stop, boards))
        start, stop = stop, min(5 * stop, stop + _LONGEST_ROUND)


def blocks(fixtures: Sequence[Fixture], jobs: int) -> list[list[Fixture]]:
    """Fixtures among a few bots go together, to share their processes. The largest block comes first."""
    bots = sorted({bot for fixture in fixtures for bot in fixture.line_up.bots})
    group_of = {bot: place // _GROUP for place, bot in enumerate(bots)}

    def groups(fixture: Fixture) -> list[int]:
        return sorted({group_of[bot] for bot in fixture.line_up.bots})

    alike = [list(block) for _, block in groupby(sorted(fixtures, key=groups), key=groups)]
    made = sorted((part for block in alike for part in _within_limit(block)), key=_boards, reverse=True)
    while made and len(made) < jobs and len(made[0][0].boards) > 1:
        made = sorted([*made[1:], *_halves(made[0])], key=_boards, reverse=True)
    return made


def _boards(block: Sequence[Fixture]) -> int:
    return sum(len(fixture.boards) for fixture in block)


def _within_limit(fixtures: Sequence[Fixture]) -> Iterator[list[Fixture]]:
    block: list[Fixture] = []
    processes: set[Place] = set()
    for fixture in fixtures:
        needed = {place for leg in places(fixture.line_up) for place in leg}
        if len(processes | needed) > MAX_LIVE_BOTS:
            yield block
            block, processes = [], set()
        block.append(fixture)
        processes |= needed
    yield block


def _halves(block: list[Fixture]) -> list[list[Fixture]]:
    """Every other board of every match, so that the halves take about as long."""
    halves = [
        [
            replace(fixture, boards=fixture.boards[(first + place) % 2 :: 2])
            for place, fixture in enumerate(block)
        ]
        for first in (0, 1)
    ]
    return [[fixture for fixture in half if fixture.boards] for half in halves if _boards(half)]
