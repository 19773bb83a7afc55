"""One game in progress."""

import secrets
from collections.abc import Sequence

from arena.protocol.turns import TurnWriter
from arena.records.line_up import LineUp
from arena.records.packing import pack_hands
from arena.records.record import Fault, GameRecord
from arena.referee.player import Failure
from arena.rules.deals import Board
from arena.rules.game import Game
from arena.rules.ruleset import Rules


class TableIds:
    """Random, so that an id tells a bot nothing of the board, and never two alike among the open tables."""

    def __init__(self) -> None:
        self._open: set[int] = set()

    def take(self) -> int:
        while (table := secrets.randbelow(2**31 - 1) + 1) in self._open:
            pass
        self._open.add(table)
        return table

    def release(self, tables: Sequence[int]) -> None:
        self._open.difference_update(tables)


class Table:
    __slots__ = ("board", "fault", "game", "ids", "leg", "line_up", "queues", "turns")

    def __init__(
        self,
        rules: Rules,
        line_up: LineUp,
        board: Board,
        leg: int,
        ids: Sequence[int],
        queues: Sequence[list["Table"]],
    ) -> None:
        self.line_up = line_up
        self.board = board
        self.leg = leg
        self.ids = ids
        """What each seat knows this table as."""
        self.queues = queues
        """Where it waits for each seat."""
        self.game = Game(rules, board.deal, board.first_dealer)
        self.turns = TurnWriter(self.game, board.turn_seeds, ids)
        self.fault: Fault | None = None

    def forfeit(self, failure: Failure, output: str) -> None:
        self.fault = Fault(self.game.hand.seat, failure.kind, failure.reason, failure.output or output)
        self.game.forfeit()

    def record(self) -> GameRecord:
        game = self.game
        assert game.ending
        hands = pack_hands(game.history)
        return GameRecord(
            self.line_up, self.board.number, self.leg, game.rules, hands, game.ending, game.winner, self.fault
        )
