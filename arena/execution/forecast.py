"""Going through a planner's units on paper, to tell how long they would take and how much memory."""

import math
from collections.abc import Mapping
from typing import NamedTuple

from arena.execution.costs import memory_mb, time_for
from arena.execution.planner import Planner
from arena.execution.units import Unit
from arena.records.line_up import LineUp
from arena.referee.room import SECONDS_IN_PLAY

_SECONDS_TO_START_WORKERS = 0.5


class Forecast(NamedTuple):
    seconds: float
    memory_mb: float
    """The most that the bots use at one time."""


def forecast(planner: Planner, hands: Mapping[LineUp, float]) -> Forecast:
    """`hands` is the length of a game in each match. The planner is used up."""
    now, most_mb = _SECONDS_TO_START_WORKERS, 0.0
    in_play: list[tuple[float, float, Unit]] = []
    while True:
        while len(in_play) < planner.capacity.jobs and (unit := planner.next_unit()):
            in_play.append((now + _seconds(unit, hands), memory_mb(unit.fixtures, unit.costs), unit))
        if not in_play:
            return Forecast(now, most_mb)
        most_mb = max(most_mb, sum(megabytes for _, megabytes, _ in in_play))
        in_play.sort(key=lambda each: -each[0])
        now, _, unit = in_play.pop()
        planner.ended(unit)


def _seconds(unit: Unit, hands: Mapping[LineUp, float]) -> float:
    games = sum(fixture.games for fixture in unit.fixtures)
    a_game = sum(fixture.games * hands[fixture.line_up] for fixture in unit.fixtures) / games
    starting, playing = time_for(unit.fixtures, unit.costs, unit.terms, a_game)
    # A unit that is cut short finishes the games in hand, and the rest start their bots again.
    return playing + starting * max(1, math.ceil(playing / (unit.seconds + SECONDS_IN_PLAY / 2)))
