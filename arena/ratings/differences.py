"""The mean of one number from each board: by how much one bot's chance of winning exceeded another's.

The interval and the evidence are from empirical likelihood, as in `likelihood`, so neither assumes a bell
curve. Between close bots most boards give zero, and a few give much.
"""

import math
from collections import Counter
from dataclasses import dataclass, field

from arena.ratings.intervals import Z
from arena.ratings.likelihood import misfit, tilt
from arena.ratings.roots import find_root, with_secant_slope

# Values are counted to the nearest step, so that the time to weigh them does not grow with the boards.
_STEPS = 2000


@dataclass
class Differences:
    reach: float
    """The difference on a board that one bot wins outright. It is allowed for even if none has been seen."""
    boards: int = 0
    _total: float = 0.0
    _counts: Counter[int] = field(default_factory=Counter)

    def add(self, difference: float, times: int = 1) -> None:
        self.boards += times
        self._total += times * difference
        self._counts[round(difference * _STEPS)] += times

    @property
    def mean(self) -> float:
        return max(-self.reach, min(self.reach, self._total / self.boards)) if self.boards else 0.0

    def misfit(self, mean: float) -> float:
        """How much log-likelihood it costs to insist on this mean, which must be within reach."""
        counts, values = self._counts_and_values()
        return misfit(counts, mean, values)

    def interval(self) -> tuple[float, float]:
        """The 95% interval. A mean is outside it if both the score and the likelihood ratio rule it out."""
        return self._bound(-1), self._bound(+1)

    def _bound(self, direction: int) -> float:
        mean = self.mean
        room = self.reach - direction * mean
        if not self.boards or room < 1 / _STEPS:
            return direction * self.reach
        counts, values = self._counts_and_values()
        caution = self.boards / (self.boards + 1)

        def excess(distance: float) -> float:
            tried = mean + direction * distance
            score = -self.boards * direction * distance * tilt(counts, tried, values)
            return math.sqrt(max(0.0, caution * min(score, 2 * misfit(counts, tried, values)))) - Z

        guess = room / (1 + math.sqrt(self.boards))
        distance = find_root(with_secant_slope(excess, 0.0, -Z), guess, 0.0, room, absolute=1e-7)
        return mean + direction * distance

    def _counts_and_values(self) -> tuple[list[int], list[float]]:
        edge = round(self.reach * _STEPS)
        steps = sorted({-edge, edge, *self._counts})
        return [self._counts[step] for step in steps], [step / _STEPS for step in steps]
