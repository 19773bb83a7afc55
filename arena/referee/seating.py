"""Which of a bot's processes takes which seat."""

from collections import Counter
from typing import NamedTuple

from arena.records.line_up import LEGS, LineUp
from arena.rules.seats import partnership_of


class Place(NamedTuple):
    """Names one process of a bot."""

    bot: str
    partnership: int
    copy: int


def places(line_up: LineUp) -> list[list[Place]]:
    """By leg, then seat. All eight differ, so that no process is dealt into one deal twice.

    Other matches have other deals, so they use the same places, and share each request.
    """
    taken: Counter[tuple[str, int]] = Counter()

    def next_place(seat: int, bot: str) -> Place:
        taken[bot, partnership_of(seat)] += 1
        return Place(bot, partnership_of(seat), taken[bot, partnership_of(seat)])

    return [[next_place(seat, bot) for seat, bot in enumerate(line_up.players(leg))] for leg in LEGS]
