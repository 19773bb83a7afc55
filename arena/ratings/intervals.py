"""95% intervals for a win rate, over boards."""

import math
from collections.abc import Iterable

from arena.ratings.likelihood import bisect, tilt
from arena.ratings.outcomes import BOARD_SCORES, Outcomes

_Z_SQUARED = 1.959964**2


def interval(outcomes: Outcomes) -> tuple[float, float]:
    """A score interval: each candidate rate is tested with the variance that it would imply.

    The observed variance will not do. Near-identical bots split most boards, and it is then near zero.
    """
    counts, boards = outcomes.board_counts, outcomes.boards
    if not boards:
        return 0.0, 1.0
    mean = sum(count * score for count, score in zip(counts, BOARD_SCORES, strict=True)) / boards

    def rejected(rate: float) -> bool:
        return boards * tilt(counts, rate) * (mean - rate) > _Z_SQUARED

    low = bisect(rejected, 0, mean) if mean > 0 else 0.0
    high = bisect(lambda rate: not rejected(rate), mean, 1) if mean < 1 else 1.0
    return low, high


def lower_bound(weighted: Iterable[tuple[float, Outcomes]]) -> float:
    """Of a weighted sum of independent win rates, by adding their intervals' widths in quadrature."""
    estimate = squares = 0.0
    for weight, outcomes in weighted:
        low, high = interval(outcomes)
        estimate += weight * outcomes.win_rate
        squares += (weight * (outcomes.win_rate - (low if weight > 0 else high))) ** 2
    return estimate - math.sqrt(squares)
