"""Going through a planner's units on paper, to tell how long they would take and how much memory."""

import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from arena.bots.cost import Cost
from arena.execution.costs import memory_mb, seconds_a_hand, time_for
from arena.execution.planner import Planner
from arena.execution.splitting import are_grouped
from arena.execution.units import Fixture, Unit
from arena.records.line_up import LineUp
from arena.referee.room import SECONDS_IN_PLAY

_SECONDS_TO_START_WORKERS = 0.5
_MOST_MATCHES = 500
_BOTS_IN_A_SAMPLE = 30
_BOTS_IN_A_UNIT = 10


class Forecast(NamedTuple):
    seconds: float
    memory_mb: float
    """The most that the bots use at one time."""


def forecast(
    fixtures: Sequence[Fixture],
    planner_of: Callable[[Sequence[Fixture]], Planner],
    costs: Mapping[str, Cost],
    hands: Mapping[LineUp, float],
) -> Forecast:
    """`hands` is the length of a game in each match.

    A large round robin has too many units to go through. The matches among a sample of its bots stand for
    the rest, in proportion to their work, and those among its largest bots give the memory.
    """
    if len(fixtures) <= _MOST_MATCHES or are_grouped(fixtures):
        return _on_paper(planner_of(fixtures), hands)

    def work(some: Sequence[Fixture]) -> float:
        return sum(each.games * hands[each.line_up] * seconds_a_hand(each, costs) for each in some)

    def among(bots: Sequence[str]) -> list[Fixture]:
        chosen = set(bots)
        return [each for each in fixtures if each.line_up.is_among(chosen)]

    matches = Counter(bot for each in fixtures for bot in each.line_up.bots)
    busiest = sorted(matches, key=lambda bot: (-matches[bot], costs[bot].hand_seconds or 0))
    sample = among(busiest[:: math.ceil(len(busiest) / _BOTS_IN_A_SAMPLE)])
    if len(sample) < _BOTS_IN_A_UNIT:  # With four bots to a match, a few bots have few matches to themselves.
        sample = list(fixtures[:: math.ceil(len(fixtures) / _MOST_MATCHES * 4)])
    seconds, most_mb = _on_paper(planner_of(sample), hands)
    largest = among(sorted(matches, key=lambda bot: -costs[bot].memory_mb)[:_BOTS_IN_A_UNIT])
    return Forecast(
        seconds * work(fixtures) / work(sample), max(most_mb, _on_paper(planner_of(largest), hands).memory_mb)
    )


def _on_paper(planner: Planner, hands: Mapping[LineUp, float]) -> Forecast:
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
