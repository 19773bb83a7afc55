"""Two bots compared by whole games: against each other, or against a third from the same seats."""

from bisect import insort
from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass, field

from arena.matches.match import OneOffMatch
from arena.matches.score import MatchScore
from arena.ratings.differences import Differences
from arena.ratings.outcomes import Outcomes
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
class _WholeGames:
    match: OneOffMatch
    score: MatchScore = field(default_factory=MatchScore)
    """Side A's results, and the hands and forfeits of both games of each board."""
    plays_alike: bool = True
    """Whether each board's two games have been the same, card for card."""

    def play(self, boards: int, jobs: int | None) -> Generator[PlayedBoard, None, None]:
        """Add boards until there are this many, yielding each. Close the generator to stop early."""
        with closing(self.match.boards(range(self.score.outcomes.boards, boards), jobs)) as played:
            for board in played:
                self.add(board)
                yield board

    def add(self, board: PlayedBoard) -> None:
        self.score.add_games(board, against_a_third=self.match.against is not None)
        self.plays_alike &= board[0].packed_hands == board[1].packed_hands and not board[0].fault


@dataclass
class Comparison(_WholeGames):
    """Side A's results so far, and the boards on which it did worst."""

    worst_boards: list[BoardMargin] = field(default_factory=list)

    @property
    def boards_to_replay(self) -> list[PlayedBoard]:
        """The boards that the result points its reader to."""
        return [*self.score.first_forfeits.values(), *(each.games for each in self.worst_boards)]

    def add(self, board: PlayedBoard) -> None:
        super().add(board)
        self.score.outcomes.add_board([game.half_points for game in board])
        if (margin := BoardMargin.of(board)).is_lost:
            insort(self.worst_boards, margin)
            del self.worst_boards[WORST_BOARDS_KEPT:]


@dataclass
class AgainstEstimate(_WholeGames):
    """How much more often side A beats the third bot than side B does."""

    other_outcomes: Outcomes = field(default_factory=Outcomes)
    boards_to_replay: list[PlayedBoard] = field(default_factory=list)
    """The first boards on which side A did worse."""

    def __post_init__(self) -> None:
        self.difference = Differences(self.match.greatest_difference)

    def add(self, board: PlayedBoard) -> None:
        super().add(board)
        first, second = board
        ours, theirs = first.half_points, 2 - second.half_points
        self.score.outcomes.add_board([ours])
        self.other_outcomes.add_board([theirs])
        self.difference.add((ours - theirs) / 2)
        if ours < theirs and len(self.boards_to_replay) < WORST_BOARDS_KEPT:
            self.boards_to_replay.append(board)
