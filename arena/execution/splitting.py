"""Cutting fixtures into windows, into shares for the jobs, and into blocks whose bots fit in memory."""

import heapq
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from typing import TypeAlias

from arena.execution.units import Fixture, bots_of
from arena.records.line_up import LEGS

Block: TypeAlias = list[Fixture]
"""Fixtures among a few bots, which share those bots' processes."""

_SHORTEST_WINDOW = 200
_GROWTH = 5
_LONGEST_WINDOW = 5000


def in_windows(fixtures: Sequence[Fixture], tables: int) -> Iterator[list[Fixture]]:
    """The fixtures cut by board number, so that every match plays a window before any plays the next.

    Each window starts the bots again, and ends with small requests. So they grow, and even the first fills
    the `tables` of all the jobs. Boards of a single game are all in the first, and fixtures that come in
    groups are not cut.
    """
    yield [each for each in fixtures if len(each.legs) == 1]
    waiting = [each for each in fixtures if len(each.legs) > 1]
    if are_grouped(waiting):
        yield waiting
        return
    stop = max(_SHORTEST_WINDOW, tables // max(1, len(waiting)))
    longest = max(_LONGEST_WINDOW, _GROWTH * stop)
    while waiting:
        cuts = [(each, bisect_left(each.boards, stop)) for each in waiting]
        yield [replace(each, boards=each.boards[:cut]) for each, cut in cuts if cut]
        waiting = [replace(each, boards=each.boards[cut:]) for each, cut in cuts if cut < len(each.boards)]
        stop = min(_GROWTH * stop, stop + longest)


def are_grouped(fixtures: Iterable[Fixture]) -> bool:
    return all(fixture.group is not None for fixture in fixtures)


def by_group(fixtures: Iterable[Fixture]) -> list[Block]:
    groups: defaultdict[int | None, Block] = defaultdict(list)
    for fixture in fixtures:
        groups[fixture.group].append(fixture)
    return list(groups.values())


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
    return [[fixture.half(leg) for fixture in part] for part in parts for leg in LEGS]


def dealt_round(fixtures: Sequence[Fixture], count: int) -> list[list[Fixture]]:
    """Deal each match's boards round the parts, like cards."""
    parts: list[list[Fixture]] = [[] for _ in range(count)]
    dealt = 0
    for fixture in fixtures:
        for first in range(min(count, len(fixture.boards))):
            parts[(dealt + first) % count].append(replace(fixture, boards=fixture.boards[first::count]))
        dealt += len(fixture.boards)
    return [part for part in parts if part]


def blocks(
    fixtures: Sequence[Fixture], groups: Sequence[Sequence[str]], fits: Callable[[Block], bool]
) -> list[Block]:
    """A block for each set of groups that meet, cut up until each fits or is a single match."""
    group_of = {bot: number for number, group in enumerate(groups) for bot in group}

    def groups_in(fixture: Fixture) -> list[int]:
        return sorted({group_of[bot] for bot in fixture.bots})

    return [
        block
        for _, alike in groupby(sorted(fixtures, key=groups_in), key=groups_in)
        for block in packed(alike, fits)
    ]


def packed(fixtures: Iterable[Fixture], fits: Callable[[Block], bool]) -> Iterator[Block]:
    block: Block = []
    for fixture in fixtures:
        if block and not fits([*block, fixture]):
            yield block
            block = []
        block.append(fixture)
    if block:
        yield block


def largest_share(blocks: Sequence[Block]) -> float:
    """The greatest share of its own games that any bot has in a single block."""
    return max(share for shares in _shares(blocks) for share in shares.values())


def evenly(blocks: Sequence[Block], in_all: Mapping[str, int] | None = None) -> list[Block]:
    """The blocks in order: next is always the one whose bots have played the least of their games.

    `in_all` is each bot's games once these are played. By default, it has played no others.
    """
    shares = _shares(blocks, in_all)
    played = dict.fromkeys(bots_of([fixture for block in blocks for fixture in block]), 1.0)
    for block_shares in shares:
        for bot, share in block_shares.items():
            played[bot] -= share

    def rank(number: int) -> tuple[float, float, int, int]:
        so_far = [played[bot] for bot in shares[number]]
        return round(sum(so_far) / len(so_far), 9), round(min(so_far), 9), -len(blocks[number]), number

    # A block's rank only rises, so one that is still first when it is ranked again is truly first.
    waiting, ordered = sorted(map(rank, range(len(blocks)))), []
    while waiting:
        number = waiting[0][-1]
        if (now := rank(number)) != waiting[0]:
            heapq.heapreplace(waiting, now)
            continue
        heapq.heappop(waiting)
        ordered.append(blocks[number])
        for bot, share in shares[number].items():
            played[bot] += share
    return ordered


def _shares(blocks: Sequence[Block], in_all: Mapping[str, int] | None = None) -> list[dict[str, float]]:
    """For each block, the share of each of its bots' games that it holds."""
    in_blocks: Counter[str] = Counter()
    in_each = [Counter[str]() for _ in blocks]
    for block, games in zip(blocks, in_each, strict=True):
        for fixture in block:
            games.update(dict.fromkeys(fixture.bots, fixture.games))
        in_blocks.update(games)
    in_all = in_all or in_blocks
    return [{bot: count / in_all[bot] for bot, count in games.items()} for games in in_each]
