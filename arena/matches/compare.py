"""Two bots compared by whole games against each other."""

from bisect import insort
from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass, field

from arena.matches.match import OneOffMatch
from arena.matches.score import MatchScore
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
    """Side A's results so far, and the boards on which it did worst."""

    match: OneOffMatch
    score: MatchScore = field(default_factory=MatchScore)
    worst_boards: list[BoardMargin] = field(default_factory=list)
    plays_alike: bool = True
    """Whether each board's two games have been the same, card for card."""

    @property
    def boards_to_replay(self) -> list[PlayedBoard]:
        """The boards that the result points its reader to."""
        return [*self.score.first_forfeits.values(), *(each.games for each in self.worst_boards)]

    def play(self, boards: int, jobs: int | None) -> Generator[PlayedBoard, None, None]:
        """Play and add this many boards, yielding each. Close the generator to stop early."""
        with closing(self.match.boards(boards, jobs)) as played:
            for board in played:
                self.add(board)
                yield board

    def add(self, board: PlayedBoard) -> None:
        self.score.add(board)
        self.plays_alike &= board[0].packed_hands == board[1].packed_hands and not board[0].fault
        if (margin := BoardMargin.of(board)).is_lost:
            insort(self.worst_boards, margin)
            del self.worst_boards[WORST_BOARDS_KEPT:]
