"""The comparisons that are not a plain match: by hands, against a third bot, or both."""

from collections.abc import Callable, Sequence
from contextlib import closing
from typing import TypeAlias

from arena.matches.against import AgainstEstimate
from arena.matches.by_hands.estimate import LESSONS, HandsEstimate
from arena.ratings.sequential import SequentialTest
from arena.records.record import GameRecord

Estimate: TypeAlias = HandsEstimate | AgainstEstimate


def play_boards(
    estimate: Estimate,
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
                if test and test.verdict(test.evidence_from(estimate.difference)) != "undecided":
                    return
    except KeyboardInterrupt:
        if isinstance(estimate, HandsEstimate) and 0 < estimate.score.outcomes.boards < LESSONS[-1]:
            estimate.learn()  # As at the end of a match of this size.
        raise


def win_rate(estimate: Estimate) -> float:
    """Side A's win rate. Against a third bot, it is 50% plus its lead over side B's."""
    return as_win_rate(estimate.difference.mean)


def win_rate_interval(estimate: Estimate) -> tuple[float, float]:
    low, high = estimate.difference.interval()
    return as_win_rate(low), as_win_rate(high)


def as_win_rate(difference: float) -> float:
    return min(1.0, max(0.0, 0.5 + difference))
