"""The mean of one number from each board: by how much one bot's chance of winning exceeded another's.

The interval and the evidence are from empirical likelihood, as in `likelihood`, so neither assumes a bell
curve. Between close bots most boards give zero, and a few give much.
"""

import math
from collections import Counter
from dataclasses import dataclass, field

from arena.ratings.intervals import Z
from arena.ratings.likelihood import misfit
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
        return self._within_reach(self._total / self.boards) if self.boards else 0.0

    def misfit(self, mean: float) -> float:
        """How much log-likelihood it costs to insist on this mean, which must be within reach."""
        edge = round(self.reach * _STEPS)
        steps = sorted({-edge, edge, *self._counts})
        return misfit([self._counts[step] for step in steps], mean, [step / _STEPS for step in steps])

    def interval(self) -> tuple[float, float]:
        """The 95% interval of the mean."""
        return self._bound(-1), self._bound(+1)

    def _bound(self, direction: int) -> float:
        mean = self.mean
        room = self.reach - direction * mean
        if not self.boards or room < 1 / _STEPS:
            return direction * self.reach
        # The test is exact only in the limit, and too bold over a handful of boards.
        caution = self.boards / (self.boards + 2)

        def excess(distance: float) -> float:
            return math.sqrt(max(0.0, 2 * caution * self.misfit(mean + direction * distance))) - Z

        guess = room / (1 + math.sqrt(self.boards))
        distance = find_root(with_secant_slope(excess, 0.0, -Z), guess, 0.0, room, absolute=1e-7)
        return mean + direction * distance

    def _within_reach(self, value: float) -> float:
        return max(-self.reach, min(self.reach, value))
