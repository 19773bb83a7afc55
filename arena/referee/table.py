"""One game in progress."""

import secrets
from array import array
from collections.abc import Sequence
from functools import lru_cache

from arena.protocol.turns import TurnWriter
from arena.records.line_up import LineUp
from arena.records.packing import pack_hands
from arena.records.record import Fault, GameRecord
from arena.referee.batch_sizing import TurnKind
from arena.referee.player import Failure
from arena.rules.deals import Board
from arena.rules.game import Game
from arena.rules.ruleset import Rules
from arena.rules.seats import SEATS


class TableIds:
    """Gives out ids for open tables. They are random, so that an id tells a bot nothing of the board."""

    def __init__(self) -> None:
        self._open: set[int] = set()

    def take(self) -> int:
        while (table := secrets.randbelow(2**31 - 1) + 1) in self._open:
            pass
        self._open.add(table)
        return table

    def take_for_seats(self) -> Sequence[int]:
        return array("I", (self.take() for _ in SEATS))

    def release(self, tables: Sequence[int]) -> None:
        self._open.difference_update(tables)


class SharedBoard:
    """A board that remembers its latest deals, so that its two games shuffle each hand only once."""

    __slots__ = ("deal", "first_dealer", "number", "turn_seeds")

    def __init__(self, board: Board) -> None:
        self.number, self.first_dealer = board.number, board.first_dealer
        self.deal, self.turn_seeds = lru_cache(2)(board.deal), lru_cache(2)(board.turn_seeds)


class Queue:
    """The tables that wait for one bot process, with a turn for each whose move is not forced."""

    __slots__ = ("ids", "kinds", "tables", "turns")

    def __init__(self) -> None:
        self.tables: list[Table] = []
        self.ids = array("I")
        self.turns: list[bytes] = []
        self.kinds: list[TurnKind] = []

    def take(self) -> tuple[list["Table"], Sequence[int], list[bytes], list[TurnKind]]:
        taken = self.tables, self.ids, self.turns, self.kinds
        self.tables, self.ids, self.turns, self.kinds = [], array("I"), [], []
        return taken


class Table:
    __slots__ = ("board", "fault", "game", "ids", "leg", "line_up", "queues", "turns")

    def __init__(
        self,
        rules: Rules,
        line_up: LineUp,
        board: Board | SharedBoard,
        leg: int,
        ids: Sequence[int],
        queues: Sequence[Queue],
        game: Game | None = None,
    ) -> None:
        self.line_up = line_up
        self.board = board
        self.leg = leg
        self.ids = ids
        """The id by which each seat knows this table."""
        self.queues = queues
        """The queue in which the table waits for each seat."""
        self.game = game or Game(rules, board.deal, board.first_dealer)
        self.turns = TurnWriter(self.game, board.turn_seeds, ids)
        self.fault: Fault | None = None

    def wait_for_next_seat(self) -> None:
        """Join the queue of the seat that is to move."""
        # The turn is written now, while the game is in the processor's cache.
        hand = self.game.hand
        queue = self.queues[seat := hand.seat]
        queue.tables.append(self)
        if hand.forced is None:
            queue.ids.append(self.ids[seat])
            queue.turns.append(self.turns.turn())
            queue.kinds.append(hand.trick_number if hand.legal else hand.question)  # As `turn_kind` does.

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
