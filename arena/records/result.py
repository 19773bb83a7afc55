"""The result of a game, which is all that standings and ratings need."""

from typing import NamedTuple, TypeAlias

from arena.records.record import PlayedBoard


class GameResult(NamedTuple):
    winner: int | None
    fault_seat: int | None


BoardResult: TypeAlias = tuple[GameResult, GameResult]
"""The results of a board's two games, in order of leg."""


def board_result(board: PlayedBoard) -> BoardResult:
    first, second = (GameResult(game.winner, game.fault.seat if game.fault else None) for game in board)
    return first, second
