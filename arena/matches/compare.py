"""A match that ends as soon as it is clear whether side A is better."""

from bisect import insort
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field

from arena.matches.match import OneOffMatch
from arena.matches.score import MatchScore
from arena.ratings.sequential import SequentialTest, Verdict
from arena.records.record import PlayedBoard

WORST_BOARDS_KEPT = 5


@dataclass(frozen=True, order=True, slots=True)
class BoardMargin:
    """How side A did over a board's two games. The worst sorts first."""

    half_points: int
    points: int
    number: int
    games: PlayedBoard = field(compare=False)

    @staticmethod
    def of(board: PlayedBoard) -> "BoardMargin":
        points = sum(ours - theirs for ours, theirs in (scores_by_side(board, leg) for leg in (0, 1)))
        return BoardMargin(sum(game.half_points for game in board), points, board[0].board, board)

    @property
    def is_lost(self) -> bool:
        """Whether side A lost the board on games or, with the games level, on points."""
        return (self.half_points, self.points) < (2, 0)


def scores_by_side(board: PlayedBoard, leg: int) -> tuple[int, int]:
    scores = board[leg].hands[-1].scores
    return scores[leg], scores[1 - leg]


@dataclass
class Comparison:
    """The evidence so far. Add boards in order: those that finish first are short, and no fair sample."""

    test: SequentialTest
    score: MatchScore = field(default_factory=MatchScore)
    evidence: float = 0.0
    worst_boards: list[BoardMargin] = field(default_factory=list)
    plays_alike: bool = True
    """Whether each board's two games have been the same, card for card."""

    @property
    def verdict(self) -> Verdict:
        return self.test.verdict(self.evidence)

    @property
    def boards_to_replay(self) -> list[PlayedBoard]:
        """The boards that the result points its reader to."""
        return [*self.score.first_forfeits.values(), *(each.games for each in self.worst_boards)]

    def add(self, board: PlayedBoard) -> None:
        self.score.add(board)
        self.evidence = self.test.evidence(self.score.outcomes.board_counts)
        self.plays_alike &= board[0].packed_hands == board[1].packed_hands and not board[0].fault
        if (margin := BoardMargin.of(board)).is_lost:
            insort(self.worst_boards, margin)
            del self.worst_boards[WORST_BOARDS_KEPT:]


def play_until_clear(
    match: OneOffMatch,
    comparison: Comparison,
    max_boards: int,
    jobs: int | None,
    watch: Callable[[PlayedBoard], None],
) -> None:
    """Add boards to the comparison until it has a verdict. `watch` is shown each one once it is added."""
    with closing(match.boards(max_boards, jobs, watch=lambda _: None)) as played:
        for board in played:
            comparison.add(board)
            watch(board)
            if comparison.verdict != "undecided":
                return
