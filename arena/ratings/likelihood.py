"""The likeliest distribution of board scores that has a given mean."""

from collections.abc import Callable, Sequence

from arena.ratings.outcomes import BOARD_SCORES


def tilt(board_counts: Sequence[int], mean: float) -> float:
    """The λ for which that distribution gives a score x its observed share over 1 + λ(x − mean).

    At either bound of λ, what is left over goes to a score of 0 or 1 that has not been seen. That is what
    keeps a run of tied boards from looking like certainty.
    """
    seen = [(count, score - mean) for count, score in zip(board_counts, BOARD_SCORES, strict=True) if count]

    def too_small(candidate: float) -> bool:
        return sum(count * gap / (1 + candidate * gap) for count, gap in seen) > 0

    return bisect(too_small, -1 / (1 - mean), 1 / mean)


def bisect(is_below: Callable[[float], bool], low: float, high: float) -> float:
    """Where `is_below` turns false. It is never called on either end."""
    for _ in range(32):
        middle = (low + high) / 2
        low, high = (middle, high) if is_below(middle) else (low, middle)
    return (low + high) / 2
