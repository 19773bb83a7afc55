"""Results counted by board: the two games of a board share their deals, so they are one observation."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from operator import add

BOARD_SCORES = (0.0, 0.25, 0.5, 0.75, 1.0)


@dataclass(slots=True)
class Outcomes:
    board_counts: list[int] = field(default_factory=lambda: [0] * len(BOARD_SCORES))
    """How many boards gave each of `BOARD_SCORES`."""
    wins: int = 0
    draws: int = 0
    losses: int = 0

    def add_board(self, half_points: Sequence[int], times: int = 1) -> None:
        """Add a board, given 2 for a win, 1 for a draw or 0 for a loss for each of its games that counts."""
        if half_points:
            self.board_counts[2 * sum(half_points) // len(half_points)] += times
            self.wins += half_points.count(2) * times
            self.draws += half_points.count(1) * times
            self.losses += half_points.count(0) * times

    def __add__(self, other: "Outcomes") -> "Outcomes":
        counts = list(map(add, self.board_counts, other.board_counts))
        return Outcomes(counts, self.wins + other.wins, self.draws + other.draws, self.losses + other.losses)

    @property
    def boards(self) -> int:
        return sum(self.board_counts)

    @property
    def games(self) -> int:
        return self.wins + self.draws + self.losses

    @property
    def win_rate(self) -> float:
        """The share of games won, with a draw as half a win. With no games it is one half."""
        return (self.wins + self.draws / 2) / self.games if self.games else 0.5
