"""The review of one game."""

from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import TypeAlias

from arena.matches.by_hands.first_difference import Decision
from arena.records.record import GameRecord
from arena.review.judges import Judges
from arena.review.turns import Turn, turns_of
from arena.review.verdicts import DEFAULT_SEED, Verdict, effort_in_a_game
from arena.rules.hand import PlainMove
from arena.rules.seats import SEATS

Progress: TypeAlias = Callable[[float], None]
"""Is told of each further part of the work, counted in games. It may raise an error to stop the review."""


@dataclass(frozen=True, slots=True)
class JudgedMove:
    game: GameRecord
    turn: Turn
    verdict: Verdict

    @property
    def best(self) -> PlainMove:
        """The better move, or the move that was made if no other proved better."""
        move = self.turn.move
        return self.verdict.rival if self.verdict.gain > 0 or move is None else move

    @property
    def kind(self) -> Decision:
        return self.turn.kind(self.best)

    @property
    def bot(self) -> str:
        return self.game.players[self.turn.view.seat]


@dataclass(frozen=True, slots=True)
class GameReview:
    game: GameRecord
    seats: Sequence[int]
    seed: str
    moves: Sequence[JudgedMove]


def review_game(
    game: GameRecord,
    seats: Collection[int] = SEATS,
    seed: str = DEFAULT_SEED,
    jobs: int = 1,
    progress: Progress = lambda _: None,
) -> GameReview:
    turns, moves = turns_of(game, seats), []
    with closing(Judges(jobs, seed)) as judges:
        for turn, verdict in zip(turns, judges.verdicts(turns, effort_in_a_game), strict=True):
            moves.append(JudgedMove(game, turn, verdict))
            progress(1 / len(turns))
    return GameReview(game, sorted(seats), seed, moves)


def mistakes_among(moves: Iterable[JudgedMove]) -> list[JudgedMove]:
    """The mistakes, worst first."""
    return sorted((each for each in moves if each.verdict.is_mistake), key=lambda each: -each.verdict.loss)


def seats_of(bot: str, game: GameRecord) -> list[int]:
    return [seat for seat in SEATS if game.players[seat] == bot]
