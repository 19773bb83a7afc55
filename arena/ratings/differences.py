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
    limit: float
    """The difference on a board that one bot wins outright. It is allowed for even if none has been seen."""
    model_error: float = 0.0
    """A standard error that is common to all the boards, as a share of the mean."""
    boards: int = 0
    _total: float = 0.0
    _counts: Counter[int] = field(default_factory=Counter)

    def add(self, difference: float) -> None:
        self.boards += 1
        self._total += difference
        self._counts[round(difference * _STEPS)] += 1

    @property
    def mean(self) -> float:
        return max(-self.limit, min(self.limit, self._total / self.boards)) if self.boards else 0.0

    def misfit(self, mean: float) -> float:
        """The log-likelihood ratio of the observed mean to this one, which must be within the limit."""
        counts, values = self._counts_and_values()
        return misfit(counts, mean, values)

    def interval(self, z: float = Z) -> tuple[float, float]:
        """The 95% interval. A mean is outside it if both the score and the likelihood ratio rule it out."""
        return self._bound(-1, z), self._bound(+1, z)

    def _bound(self, direction: int, z: float) -> float:
        mean = self.mean
        room = self.limit - direction * mean
        if not self.boards or room < 1 / _STEPS:
            return direction * self.limit
        counts, values = self._counts_and_values()
        small_sample_factor = self.boards / (self.boards + 1)

        def excess(distance: float) -> float:
            tried = mean + direction * distance
            score = -self.boards * direction * distance * tilt(counts, tried, values)
            return (
                math.sqrt(max(0.0, small_sample_factor * min(score, 2 * misfit(counts, tried, values)))) - z
            )

        guess = room / (1 + math.sqrt(self.boards))
        distance = find_root(with_secant_slope(excess, 0.0, -z), guess, 0.0, room, absolute=1e-7)
        return mean + direction * min(room, math.hypot(distance, z * self.model_error * mean))

    def _counts_and_values(self) -> tuple[list[int], list[float]]:
        edge = round(self.limit * _STEPS)
        steps = sorted({-edge, edge, *self._counts})
        return [self._counts[step] for step in steps], [step / _STEPS for step in steps]
