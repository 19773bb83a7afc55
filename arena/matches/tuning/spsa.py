"""Simultaneous perturbation: nudge every option at once, play one way against the other, follow the winner.

Sources: Spall, "Multivariate Stochastic Approximation Using a Simultaneous Perturbation Gradient
Approximation" (1992); Bhatnagar and others, "Two-Timescale Simultaneous Perturbation Stochastic Approximation
Using Deterministic Perturbation Sequences" (2003), for the nudges; and Polyak and Juditsky, "Acceleration of
Stochastic Approximation by Averaging" (1992), for the answer.
"""

import math
import random
from collections.abc import Sequence
from statistics import fmean

from arena.matches.tuning.ranges import OptionRange

# Each distance is a share of an option's range.
_FIRST_NUDGE = 0.2
_FIRST_MOVE = 0.14
_STEPS_AT_FULL_SPEED = 20
# A smaller gain in win rate than this moves the options less far.
_CLEAR_GAIN = 0.08
_MEMORY_OF_GAINS = 0.7


class Spsa:
    """The search. Its state depends only on the seed and on each step's gain, so it can be resumed."""

    def __init__(self, ranges: Sequence[OptionRange], seed: str) -> None:
        self.ranges = ranges
        self.path = [[each.place(each.start) for each in ranges]]
        """The place of each option in its range, at the start and after each step."""
        self._seed = seed
        self._mean_square_gain = 0.0

    @property
    def steps(self) -> int:
        return len(self.path) - 1

    def next_pair(self) -> tuple[dict[str, int | float], dict[str, int | float]]:
        """The two sets of values that are to play each other."""
        nudge, chance = _FIRST_NUDGE / self._slowing() ** 0.25, random.Random(f"{self._seed} {self.steps}")
        one, other = {}, {}
        for each, place, sign in zip(self.ranges, self.path[-1], self._signs(), strict=True):
            # A whole number is rounded up or down at random, so that a place between two values is felt.
            centre = place + each.least_step * (chance.random() - 0.5)
            distance = sign * max(nudge, each.least_step / 2)
            one[each.name], other[each.name] = each.value(centre + distance), each.value(centre - distance)
        return one, other

    def step(self, gain: float) -> None:
        """Move the options. `gain` is the win rate of the first of `next_pair`, less 50%."""
        memory = _MEMORY_OF_GAINS if self.steps else 0.0
        self._mean_square_gain = memory * self._mean_square_gain + (1 - memory) * gain * gain
        move = (
            _FIRST_MOVE / self._slowing() ** 0.6 * gain / max(_CLEAR_GAIN, math.sqrt(self._mean_square_gain))
        )
        places = zip(self.path[-1], self._signs(), strict=True)
        self.path.append([min(1.0, max(0.0, place + sign * move)) for place, sign in places])

    def best(self) -> dict[str, int | float]:
        """The mean of the later half of the path."""
        later = zip(*self.path[len(self.path) // 2 :], strict=True)
        return {each.name: each.value(fmean(places)) for each, places in zip(self.ranges, later, strict=True)}

    def _slowing(self) -> float:
        return 1 + self.steps / _STEPS_AT_FULL_SPEED

    def _signs(self) -> list[int]:
        """A row of a shuffled Hadamard matrix. Over all rows, no option's effect leaks into another's."""
        size = 1 << (len(self.ranges) - 1).bit_length()
        block, row = divmod(self.steps, size)
        chance = random.Random(f"{self._seed} signs {block}")
        columns = chance.sample(range(size), len(self.ranges))
        return [chance.choice((-1, 1)) * (-1) ** (row & column).bit_count() for column in columns]
