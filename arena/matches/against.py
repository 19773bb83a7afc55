"""Two bots compared by whole games against a third, from the same seats and on the same deals."""

from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass, field

from arena.matches.compare import WORST_BOARDS_KEPT
from arena.matches.match import OneOffMatch
from arena.matches.score import MatchScore
from arena.ratings.differences import Differences
from arena.ratings.outcomes import Outcomes
from arena.records.record import PlayedBoard


@dataclass
class AgainstEstimate:
    """How much more often side A beats the third bot than side B does."""

    match: OneOffMatch
    score: MatchScore = field(default_factory=MatchScore)
    """Side A's results, and the hands and forfeits of both sides' games."""
    other_outcomes: Outcomes = field(default_factory=Outcomes)
    boards_to_replay: list[PlayedBoard] = field(default_factory=list)
    """The first boards on which side A did worse."""
    plays_alike: bool = True

    def __post_init__(self) -> None:
        self.difference = Differences(self.match.greatest_difference)

    def play(self, boards: int, jobs: int | None) -> Generator[PlayedBoard, None, None]:
        """Play and add this many boards, yielding each: side A's game, and then side B's."""
        with closing(self.match.boards_against(boards, jobs)) as played:
            for board in played:
                self.add(board)
                yield board

    def add(self, board: PlayedBoard) -> None:
        first, second = board
        ours, theirs = first.half_points, 2 - second.half_points
        self.score.outcomes.add_board([ours])
        self.other_outcomes.add_board([theirs])
        self.score.hands_played += first.hands_played + second.hands_played
        self.score.add_games(board, against_a_third=True)
        self.difference.add((ours - theirs) / 2)
        self.plays_alike &= first.packed_hands == second.packed_hands and not first.fault
        if ours < theirs and len(self.boards_to_replay) < WORST_BOARDS_KEPT:
            self.boards_to_replay.append(board)
