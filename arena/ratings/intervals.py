"""95% intervals for a win rate, over boards.

An interval holds every rate that the boards cannot rule out. Each rate is tried with the likeliest spread
of board scores that would give it, since the observed variance will not do: near-identical bots split most
boards, and it is then near zero. A rate is ruled out when both the score test and the likelihood ratio test
reject it. With only a few games won or lost, each alone is too bold on one side.

Sources: Rao, "Large Sample Tests of Statistical Hypotheses Concerning Several Parameters with Applications to
Problems of Estimation" (1948), for the score test, and Owen, "Empirical Likelihood Ratio Confidence Intervals
for a Single Functional" (1988), for the likelihood ratio test. Requiring both is the arena's own choice.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import TypeAlias

from arena.ratings.outcomes import BOARD_SCORES, Outcomes
from arena.ratings.roots import find_root, with_secant_slope

Z = 1.959964
Z_AFTER_STOPPING = 2.4
"""A sequential test tends to stop on a lucky run. This many standard errors keep its interval at 95%."""
_TOLERANCE = 1e-7
# A smaller match shows too little of its own variance, so it is pooled with others of the same weight.
_FEWEST_BOARDS_APART = 5

_Term: TypeAlias = tuple[float, tuple[int, ...]]
"""A positive weight, and a match's board counts."""


def interval(*matches: Outcomes, z: float = Z) -> tuple[float, float]:
    """The 95% interval of the win rate over these matches.

    That some opponents are easier than others does not widen it.
    """
    overall = sum(matches, Outcomes())
    if not overall.boards:
        return 0.0, 1.0
    weighted = [(match.boards / overall.boards, match) for match in matches]
    low = lower_bound(weighted, z)
    high = -lower_bound(((-weight, match) for weight, match in weighted), z)
    # Rounding, or a board of which only one game counts, could otherwise leave the win rate outside.
    return max(0.0, min(low, overall.win_rate)), min(1.0, max(overall.win_rate, high))


def lower_bound(weighted: Iterable[tuple[float, Outcomes]], z: float = Z) -> float:
    """The lower end of the interval for a weighted sum of independent matches' win rates.

    A match with no boards is left out.
    """
    terms: list[_Term] = []
    small: defaultdict[float, Outcomes] = defaultdict(Outcomes)
    constant = 0.0

    def add(weight: float, match: Outcomes) -> None:
        nonlocal constant
        # Subtracting a win rate is the same as adding the opponents' win rate and subtracting one.
        constant += min(weight, 0.0)
        terms.append((abs(weight), tuple(match.board_counts[:: 1 if weight > 0 else -1])))

    for weight, match in weighted:
        if weight and match.boards >= _FEWEST_BOARDS_APART:
            add(weight, match)
        elif weight and match.boards:
            small[float(f"{weight / match.boards:.12g}")] += match
    for weight_of_a_board, pool in small.items():
        add(weight_of_a_board * pool.boards, pool)
    return constant + _lowest_sum(tuple(terms), z)


@lru_cache(maxsize=4096)
def _lowest_sum(terms: tuple[_Term, ...], z: float) -> float:
    """The lowest weighted sum of rates that is not ruled out, found by pulling every rate down."""
    matches = [_Match(weight, counts) for weight, counts in terms if any(counts[1:])]
    if not matches:
        return 0.0
    estimate = sum(match.weight * match.mean for match in matches)

    def pulled(pull: float) -> tuple[float, float]:
        """The weighted sum at this pull, and by how many standard errors it is past being ruled out."""
        total = score = misfit = 0.0
        for match in matches:
            rate, its_misfit = match.tilted(pull * match.weight / match.boards)
            total += match.weight * rate
            score += pull * match.weight * (match.mean - rate) * match.small_sample_factor
            misfit += its_misfit * match.small_sample_factor
        return total, math.sqrt(max(0.0, min(score, 2 * misfit))) - z

    # The search starts from the normal approximation.
    variance = sum(match.weight**2 * (match.variance + 1 / match.boards) / match.boards for match in matches)
    excess = with_secant_slope(lambda pull: pulled(pull)[1], 0.0, -z)
    pull = find_root(excess, z / math.sqrt(variance), 0.0, math.inf, relative=_TOLERANCE)
    return min(pulled(pull)[0], estimate)


class _Match:
    def __init__(self, weight: float, counts: Sequence[int]) -> None:
        self.weight = weight
        self.boards = boards = sum(counts)
        self._shares = [(count / boards, x) for count, x in zip(counts, BOARD_SCORES, strict=True) if count]
        self.mean = sum(share * x for share, x in self._shares)
        self.variance = sum(share * (x - self.mean) ** 2 for share, x in self._shares)
        # Both tests are exact only in the limit, and too bold over a handful of boards.
        self.small_sample_factor = boards / (boards + 1)

    def tilted(self, tilt: float) -> tuple[float, float]:
        """The rate that has this positive `likelihood.tilt`, and its `likelihood.misfit`.

        The shares over tilt × (x + shift) must sum to one, or to less with no shift at all. Their harmonic
        mean is concave and nearly straight in the shift, so Newton's method climbs to it in a few steps.
        """
        shares, wanted = self._shares, 1 / tilt
        least_share, least = shares[0]

        def excess(shift: float) -> tuple[float, float]:
            inverses = squares = 0.0
            for share, x in shares:
                inverse = 1 / (x + shift)
                inverses += share * inverse
                squares += share * inverse * inverse
            return 1 / inverses - wanted, squares / (inverses * inverses)

        lowest = max(0.0, wanted - self.mean, wanted * least_share - least)
        shift = find_root(excess, lowest, lowest, wanted, relative=_TOLERANCE, absolute=1e-15)
        return wanted - shift, self.boards * sum(share * math.log(tilt * (x + shift)) for share, x in shares)
