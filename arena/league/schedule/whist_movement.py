"""A whist movement: everyone partners everyone equally often, and faces everyone as evenly as can be found.

Players stand on a circle of odd size, with one in the middle if their number is even. A partnership's
kind is the distance between its two players, or `_MIDDLE`. Each kind meets the next in a base match, which
is then turned to every position on the circle. That makes the partnerships even. Where the second
partnership of each base match stands is searched for, to make the oppositions even too.
"""

import hashlib
from itertools import product
from typing import TypeAlias

Pair: TypeAlias = tuple[int, int]

_MIDDLE = 0
_STEPS_FOR_EACH_MATCH = 300


def whist_movement(players: int) -> list[tuple[Pair, Pair]]:
    """The matches for four or more players, numbered from 0. Stored leagues need it never to change."""
    circle = players - 1 + players % 2
    kinds = list(range(_MIDDLE if players > circle else 1, circle // 2 + 1))
    # With two kinds, going round would repeat the one match.
    meetings = list(zip(kinds, kinds[1:] + kinds[:1], strict=True))[: 1 if len(kinds) == 2 else None]
    offsets = _even_offsets(meetings, circle)

    def pair(kind: int, start: int) -> Pair:
        return start % circle, circle if kind == _MIDDLE else (start + kind) % circle

    return [
        (pair(first, turn), pair(second, turn + offset))
        for (first, second), offset in zip(meetings, offsets, strict=True)
        for turn in range(circle)
    ]


def _distances(meeting: Pair, offset: int, circle: int) -> list[int]:
    """The distance between each two opponents on the circle. Zero would put one player on both sides."""
    first, second = ({0, kind} for kind in meeting)
    gaps = [(offset + theirs - ours) % circle for ours, theirs in product(first, second)]
    return [min(gap, circle - gap) for gap in gaps]


def _even_offsets(meetings: list[Pair], circle: int) -> list[int]:
    """Again and again, move one base match to where it is least crowded, with a little fixed noise."""
    choices = [
        {
            offset: distances
            for offset in range(circle)
            if 0 not in (distances := _distances(meeting, offset, circle))
        }
        for meeting in meetings
    ]
    offsets = [min(choice) for choice in choices]
    load = [0] * (circle // 2 + 1)

    def place(index: int, change: int) -> None:
        for distance in choices[index][offsets[index]]:
            load[distance] += change

    for index in range(len(meetings)):
        place(index, 1)
    best, best_offsets = sum(count**2 for count in load), list(offsets)
    for step in range(_STEPS_FOR_EACH_MATCH * len(meetings)):
        if max(load[1:]) == min(load[1:]):
            break
        noise = hashlib.shake_256(f"{circle} {step}".encode()).digest(circle + 2)
        index = int.from_bytes(noise[-2:]) % len(meetings)
        place(index, -1)
        crowding = {
            offset: 100 * sum(2 * load[distance] + distances.count(distance) for distance in distances)
            + noise[offset]
            for offset, distances in choices[index].items()
        }
        offsets[index] = min(crowding, key=crowding.__getitem__)
        place(index, 1)
        if (unevenness := sum(count**2 for count in load)) < best:
            best, best_offsets = unevenness, list(offsets)
    return best_offsets
