"""The likeliest distribution of board scores that has a given mean.

This is empirical likelihood, except that the lowest and highest scores may be given a share unseen.
Source: Owen, "Empirical Likelihood Ratio Confidence Intervals for a Single Functional" (1988).
"""

import math
from collections.abc import Sequence
from functools import partial

from arena.ratings.outcomes import BOARD_SCORES
from arena.ratings.roots import find_root

_TOLERANCE = 1e-9


def tilt(board_counts: Sequence[int], mean: float, scores: Sequence[float] = BOARD_SCORES) -> float:
    """The Lagrange multiplier λ that gives this mean when each score x's share is divided by 1 + λ(x − mean).

    At either bound of λ, what is left over goes to the lowest or highest score, which has not been seen.
    That is what keeps a run of tied boards from looking like certainty.
    """
    gaps = _gaps(board_counts, mean, scores)
    low, high = -1 / (scores[-1] - mean), 1 / (mean - scores[0])
    if not board_counts[0] and _shortfall(gaps, high)[0] <= 0:
        return high
    if not board_counts[-1] and _shortfall(gaps, low)[0] >= 0:
        return low
    return find_root(partial(_shortfall, gaps), 0.0, low, high, absolute=_TOLERANCE)


def misfit(board_counts: Sequence[int], mean: float, scores: Sequence[float] = BOARD_SCORES) -> float:
    """The log-likelihood ratio of the observed mean to this one: 0 if they are equal, and otherwise more."""
    lean = tilt(board_counts, mean, scores)
    return sum(count * math.log1p(lean * gap) for count, gap in _gaps(board_counts, mean, scores))


def _gaps(board_counts: Sequence[int], mean: float, scores: Sequence[float]) -> list[tuple[int, float]]:
    return [(count, score - mean) for count, score in zip(board_counts, scores, strict=True) if count]


def _shortfall(gaps: Sequence[tuple[int, float]], lean: float) -> tuple[float, float]:
    """How far the tilted scores lie below the mean in all, and how fast that rises as λ grows."""
    shortfall = slope = 0.0
    for count, gap in gaps:
        tilted = gap / (1 + lean * gap)
        shortfall -= count * tilted
        slope += count * tilted * tilted
    return shortfall, slope
