"""The generalised sequential probability ratio test, over boards.

Sources: Wald, "Sequential Tests of Statistical Hypotheses" (1945), for the test, and Li, Liu and Ying,
"Generalized Sequential Probability Ratio Test for Separate Families of Hypotheses" (2014), for giving each
hypothesis its likeliest distribution.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from arena.ratings.differences import Differences
from arena.ratings.likelihood import misfit
from arena.user_messages.errors import InputError

Verdict: TypeAlias = Literal["better", "not-better", "undecided"]


@dataclass(frozen=True, slots=True)
class SequentialTest:
    """Is the win rate `low` or `high`? At either, the answer is wrong at most `error` of the time."""

    low: float = 0.50
    high: float = 0.53
    error: float = 0.05

    def __post_init__(self) -> None:
        if self.low >= self.high:
            raise InputError(f"--low ({100 * self.low:g}%) must be below --high ({100 * self.high:g}%)")
        if self.error >= 0.5:
            raise InputError(f"--error ({100 * self.error:g}%) must be below 50%, which a coin would give")

    @property
    def bound(self) -> float:
        """The evidence that a verdict needs.

        Wald's log((1 − error) / error) would let the errors run over for bots that split most boards.
        """
        return -math.log(0.9 * self.error)

    @property
    def fewest_boards(self) -> int:
        """Roughly the fewest boards that can give a verdict: those of a run all won, or all lost."""
        steps = self.high / self.low, (1 - self.low) / (1 - self.high)
        return math.ceil(self.bound / math.log(max(steps)))

    def evidence(self, board_counts: Sequence[int]) -> float:
        """The log-likelihood ratio of `high` to `low`, each with its likeliest spread of board scores."""
        return misfit(board_counts, self.low) - misfit(board_counts, self.high)

    def evidence_from(self, differences: Differences) -> float:
        """The log-likelihood ratio of `high` to `low`, from each board's lead over a win rate of one half."""
        return differences.misfit(self.low - 0.5) - differences.misfit(self.high - 0.5)

    def verdict(self, evidence: float) -> Verdict:
        if abs(evidence) < self.bound:
            return "undecided"
        return "better" if evidence > 0 else "not-better"
