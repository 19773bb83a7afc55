"""Scores many hands with the referee's own function, which is asked once about each case."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from arena.learn.card_sets import Array
from arena.rules.ruleset import Rules
from arena.rules.scoring import score_breakdown


def score_hands(rules: Rules, bids: Array, tricks: Array, blind: Array, bags: Array) -> tuple[Array, Array]:
    """Each partnership's points, and the bags that it carries on. Bids and tricks are by seat."""
    # A case is one number: nine bits for each partner, whose order makes no difference, and then the bags.
    seats = bids.astype(np.int64) | tricks.astype(np.int64) << 4 | blind << 8
    partners = np.minimum(seats[:2], seats[2:]) | np.maximum(seats[:2], seats[2:]) << 9
    cases = (partners | bags.astype(np.int64) << 18).ravel().tolist()
    results = np.fromiter(map(_scorer(rules), cases), np.int64, len(cases)).reshape(2, -1)
    return results >> 8, results & 255


@lru_cache(16)
def _scorer(rules: Rules) -> Callable[[int], int]:
    @lru_cache(2**16)
    def points_and_bags(case: int) -> int:
        bids, tricks = (case & 15, case >> 9 & 15), (case >> 4 & 15, case >> 13 & 15)
        score = score_breakdown(rules, bids, tricks, (bool(case & 2**8), bool(case & 2**17)), case >> 18)
        return score.points << 8 | score.bags_carried

    return points_and_bags
