"""Cutting the missing boards into units of work."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from arena.execution.pairing import share_out
from arena.execution.units import Fixture
from arena.referee.seating import Place

MAX_LIVE_BOTS = 40
"""Bot processes in one unit, and so for each job."""

# Twins have four processes, so two such groups fill a unit: 40 starts for 25 matches.
_GROUP = 5
_SHORTEST_ROUND = 200
_GROWTH = 5
_LONGEST_ROUND = 5000


def rounds(boards: int, matches: int, tables: int) -> Iterator[range]:
    """Ranges of boards. Every match plays one before any plays the next, so unfinished standings are fair.

    Each round starts the bots again, and ends with small requests. So the rounds grow, and even the first
    fills the `tables` of all the jobs.
    """
    start, stop = 0, max(_SHORTEST_ROUND, tables // max(1, matches))
    longest = max(_LONGEST_ROUND, _GROWTH * stop)
    while start < boards:
        yield range(start, min(stop, boards))
        start, stop = stop, min(_GROWTH * stop, stop + longest)


def blocks(fixtures: Sequence[Fixture], jobs: int) -> list[list[Fixture]]:
    """Group fixtures among a few bots, to share their processes. The largest group comes first.

    A block that is more than one job's share of the work is split.
    """
    share = _games(fixtures) / jobs
    parts = [
        part
        for block in _grouped(fixtures)
        for part in share_out(block, math.ceil(_games(block) / share - 1e-9))
    ]
    return sorted(parts, key=_games, reverse=True)


def _grouped(fixtures: Sequence[Fixture]) -> list[list[Fixture]]:
    if len(processes(fixtures)) <= MAX_LIVE_BOTS:
        return [list(fixtures)] if fixtures else []
    bots = sorted({bot for fixture in fixtures for bot in fixture.line_up.bots})
    group_of = {bot: place // _GROUP for place, bot in enumerate(bots)}

    def groups(fixture: Fixture) -> list[int]:
        return sorted({group_of[bot] for bot in fixture.line_up.bots})

    return [
        block
        for _, alike in groupby(sorted(fixtures, key=groups), key=groups)
        for block in _within_limit(alike)
    ]


def _games(block: Sequence[Fixture]) -> int:
    return sum(len(fixture.boards) * len(fixture.legs) for fixture in block)


def processes(fixtures: Sequence[Fixture]) -> set[Place]:
    return {place for fixture in fixtures for places in fixture.places.values() for place in places}


def _within_limit(fixtures: Iterable[Fixture]) -> Iterator[list[Fixture]]:
    block: list[Fixture] = []
    for fixture in fixtures:
        if len(processes([*block, fixture])) > MAX_LIVE_BOTS:
            yield block
            block = []
        block.append(fixture)
    yield block
