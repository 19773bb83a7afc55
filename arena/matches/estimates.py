"""Playing a comparison of any kind until it has a verdict, and reading its win rate."""

from collections.abc import Callable, Sequence
from contextlib import closing
from typing import TypeAlias

from arena.matches.by_hands.estimate import FIT_AFTER_BOARDS, HandsEstimate
from arena.matches.compare import AgainstEstimate, Comparison
from arena.ratings.intervals import Z_AFTER_STOPPING
from arena.ratings.sequential import SequentialTest, Verdict
from arena.records.record import GameRecord

Estimate: TypeAlias = HandsEstimate | AgainstEstimate
"""A comparison in which each board gives a difference between the two bots' chances."""


def play_boards(
    estimate: Estimate | Comparison,
    boards: int,
    jobs: int | None,
    watch: Callable[[Sequence[GameRecord]], None],
    test: SequentialTest | None = None,
) -> None:
    """Add this many boards, or fewer if the test reaches a verdict. `watch` is shown each one's games."""
    try:
        with closing(estimate.play(boards, jobs)) as played:
            for games in played:
                watch(games)
                if test and test.verdict(evidence(estimate, test)) != "undecided":
                    estimate.score.z = Z_AFTER_STOPPING
                    return
    except KeyboardInterrupt:
        if isinstance(estimate, HandsEstimate) and 0 < estimate.score.outcomes.boards < FIT_AFTER_BOARDS[-1]:
            estimate.fit()  # As at the end of a match of this size.
        raise


def evidence(estimate: Estimate | Comparison, test: SequentialTest) -> float:
    if isinstance(estimate, Comparison):
        return test.evidence(estimate.score.outcomes.board_counts)
    return test.evidence_from(estimate.difference)


def verdict(estimate: Estimate | Comparison, test: SequentialTest) -> Verdict:
    """The test's answer, or `undecided` if it was interrupted or some games were not played."""
    return test.verdict(evidence(estimate, test)) if estimate.score.allows_verdict else "undecided"


def win_rate(estimate: Estimate) -> float:
    """Side A's win rate. Against a third bot, it is 50% plus its lead over side B's."""
    return as_win_rate(estimate.difference.mean)


def win_rate_interval(estimate: Estimate) -> tuple[float, float]:
    low, high = estimate.difference.interval(estimate.score.z)
    return as_win_rate(low), as_win_rate(high)


def as_win_rate(difference: float) -> float:
    return min(1.0, max(0.0, 0.5 + difference))
