"""Where a plot's marks go. Positions are percentages, so a drawing fits any width with its text unscaled."""

import math
from collections.abc import Mapping, Sequence
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from arena.league.rounds import ClosedRound
from arena.ratings.standings import Standing
from arena.report.figures import percent, percent_range
from arena.report.site.rating_history import PastRating

_MOST_TICKS = 5
_HEAT_STEPS = (0.02, 0.07, 0.15, 0.3, 0.42)
_MOST_LINES = 20
_MOST_POINTS = 60


class Mark(NamedTuple):
    bot: str
    low: str
    middle: str
    high: str
    description: str


class Plot(NamedTuple):
    ticks: Sequence[tuple[str, str]]
    """Each tick's position and label."""
    marks: Sequence[Mark]


class RoundPoint(NamedTuple):
    """Where a bot's line meets one round."""

    x: str
    y: str
    rank: int
    round: str


class RankPlot(NamedTuple):
    rounds: Sequence[tuple[str, str]]
    """Each round's position and name."""
    lines: Mapping[str, Sequence[RoundPoint]]
    """Each bot's line, by its label in the last round, best first."""
    rows: int
    """How many rows the plot has: one for each line, and more for lower ranks."""
    left_out: int
    """How many bots of the last round are too far down to be drawn."""


class RatingMark(NamedTuple):
    x: str
    y: str
    description: str


class HistoryPlot(NamedTuple):
    ticks: Sequence[tuple[str, str]]
    """Each tick's height and label."""
    lines: Mapping[str, Sequence[RatingMark]]
    """Each version's line, by its label."""
    start: str
    end: str


class _Axis:
    """An axis whose ends are round numbers that hold every value."""

    def __init__(self, values: Sequence[float], is_upright: bool = False) -> None:
        self._is_upright = is_upright
        least, most = min(values), max(values)
        self.step = next(
            (step for step in (1, 2, 5, 10, 20) if math.ceil(most / step) - least // step <= _MOST_TICKS), 25
        )
        self.start = self.step * math.floor(least / self.step)
        self.end = max(self.step * math.ceil(most / self.step), self.start + self.step)

    def position(self, value: float) -> str:
        share = (value - self.start) / (self.end - self.start)
        return f"{100 * (1 - share if self._is_upright else share):.2f}%"

    def ticks(self, unit: str) -> list[tuple[str, str]]:
        return [(self.position(at), f"{at}{unit}") for at in range(self.start, self.end + 1, self.step)]


def rating_plot(standings: Sequence[Standing]) -> Plot:
    def row(each: Standing) -> tuple[str, Sequence[float], str]:
        mu, rating = each.skill.mu, each.skill.rating
        return each.bot, (rating, mu, 2 * mu - rating), f"mu {mu:.1f}, sigma {each.skill.sigma:.2f}"

    return _plot([row(each) for each in standings], unit="")


def win_rate_plot(standings: Sequence[Standing]) -> Plot:
    def row(each: Standing) -> tuple[str, Sequence[float], str]:
        (low, high), rate = each.interval, each.win_rate
        description = f"{percent(rate)}, interval {percent_range(each.interval)}"
        return each.bot, (100 * low, 100 * rate, 100 * high), description

    return _plot([row(each) for each in standings], unit="%")


def rank_plot(rounds: Sequence[ClosedRound]) -> RankPlot:
    """A line for each of the last round's best bots. A place further down is drawn in one row below them."""
    orders = [[name for name, place in each.places.items() if place.rank] for each in rounds]
    names = orders[-1][:_MOST_LINES]
    positions = [f"{100 * (at + 0.5) / len(rounds):.2f}%" for at in range(len(rounds))]
    row_in = [{name: min(row, _MOST_LINES) for row, name in enumerate(order)} for order in orders]
    rows = 1 + max((each[name] for each in row_in for name in names if name in each), default=0)
    lines = {
        rounds[-1].places[name].bot: [
            RoundPoint(x, f"{100 * (row[name] + 0.5) / rows:.2f}%", rank, each.name)
            for x, each, row in zip(positions, rounds, row_in, strict=True)
            if name in each.places and (rank := each.places[name].rank)
        ]
        for name in names
    }
    return RankPlot(
        rounds=[(x, each.name) for x, each in zip(positions, rounds, strict=True)],
        lines=lines,
        rows=rows,
        left_out=len(orders[-1]) - len(names),
    )


def history_plot(history: Sequence[PastRating]) -> HistoryPlot:
    """A line for each version, through at most about `_MOST_POINTS` ratings in all."""
    axis = _Axis([each.rating for each in history], is_upright=True)
    first, last = (end(history, key=attrgetter("step")) for end in (min, max))
    spacing, lines = math.ceil(len(history) / _MOST_POINTS), {}
    for bot, group in groupby(history, key=attrgetter("bot")):
        lines[bot] = [
            RatingMark(
                f"{100 * (each.step - first.step) / (last.step - first.step or 1):.2f}%",
                axis.position(each.rating),
                f"{each.rating:.1f} ({each.when})",
            )
            for each in list(group)[::-spacing][::-1]
        ]
    return HistoryPlot(axis.ticks(""), lines, first.when, last.when)


def heat(win_rate: float) -> str:
    """The CSS class that colours a win rate. Its steps are finest near 50%, where good bots differ."""
    level = sum(abs(win_rate - 0.5) >= step for step in _HEAT_STEPS)
    return f"{'up' if win_rate > 0.5 else 'down'}-{level}" if level else "even"


def _plot(rows: Sequence[tuple[str, Sequence[float], str]], unit: str) -> Plot:
    axis = _Axis([value for _, values, _ in rows for value in values] or [0])
    marks = [
        Mark(bot, axis.position(low), axis.position(middle), axis.position(high), description)
        for bot, (low, middle, high), description in rows
    ]
    return Plot(axis.ticks(unit), marks)
