"""What a bot costs to run, as measured, and so what a piece of work will take in memory and in time."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import chain
from typing import NamedTuple

from arena.bots.cost import Cost
from arena.execution.units import Fixture, Terms, processes
from arena.referee.room import SECONDS_IN_PLAY

UNMEASURED = Cost(memory_mb=0.0, start_seconds=0.25)

# The arena's own costs, from benchmarks/README.md, and the shape of a hand.
_REFEREE_SECONDS_A_HAND = 46 * 15e-6
_REFEREE_SECONDS_A_REQUEST = 0.0002
_TURNS_A_HAND = 46
_CIRCUITS_A_HAND = 24
# The longest of many games that start together, against the average one.
_LONGEST_GAME = 2.0


class JobSeconds(NamedTuple):
    """The seconds that one job spends on starting its bots, and on playing."""

    starting: float
    playing: float


def memory_mb(fixtures: Sequence[Fixture], costs: Mapping[str, Cost]) -> float:
    """What the processes of these fixtures use together, if each reaches its bot's peak."""
    return sum(costs.get(slot.bot, UNMEASURED).memory_mb for slot in processes(fixtures))


def seconds_a_hand(fixture: Fixture, costs: Mapping[str, Cost]) -> float:
    """What the four seats and the referee spend on one of this match's hands."""
    seats = fixture.line_up.players(0)
    return _REFEREE_SECONDS_A_HAND + sum(costs.get(bot, UNMEASURED).hand_seconds or 0 for bot in seats)


def time_for(
    fixtures: Sequence[Fixture], costs: Mapping[str, Cost], terms: Terms, hands: float
) -> JobSeconds:
    """How long one job takes over these fixtures, side by side, with this many hands in a game."""
    each = {slot: costs.get(slot.bot, UNMEASURED) for slot in processes(fixtures)}
    seats: Counter[str] = Counter()
    for fixture in fixtures:
        for slot in chain.from_iterable(fixture.slots_by_leg.values()):
            seats[slot.bot] += len(fixture.boards)
    games = seats.total() / 4
    thinking = hands * sum(
        count * (costs.get(bot, UNMEASURED).hand_seconds or 0) for bot, count in seats.items()
    )

    # Every game makes the same circuits, so the requests depend on how many games are in play at once.
    copies = Counter(slot.bot for slot in each)
    waves = max(
        thinking / SECONDS_IN_PLAY,
        *(
            seats[slot.bot] / copies[slot.bot] / min(terms.tables, cost.max_tables)
            for slot, cost in each.items()
        ),
    )
    circuits = _CIRCUITS_A_HAND * min(
        hands * (waves + _LONGEST_GAME - 1), math.ceil(waves) * terms.rules.max_hands
    )
    requesting = sum(
        min(circuits, seats[slot.bot] / copies[slot.bot] * hands * _TURNS_A_HAND / 4)
        * (cost.request_seconds + _REFEREE_SECONDS_A_REQUEST)
        for slot, cost in each.items()
    )
    starting = sum(cost.start_seconds for cost in each.values())
    return JobSeconds(starting, thinking + requesting + games * hands * _REFEREE_SECONDS_A_HAND)
