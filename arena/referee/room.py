"""A match's tables, played side by side so that each request carries many turns."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from time import monotonic

from arena.records.line_up import LEGS, LineUp
from arena.records.record import GameRecord, PlayedBoard
from arena.referee.answers import make_answer
from arena.referee.chair import Chair
from arena.referee.clock import Clock
from arena.referee.table import Table, TableIds
from arena.rules.deals import Board
from arena.rules.ruleset import Rules
from arena.rules.seats import SEATS


class Room:
    """Goes round the eight chairs, one request at a time. `chairs` is by leg, then by seat."""

    def __init__(
        self, line_up: LineUp, rules: Rules, clock: Clock, chairs: Sequence[Sequence[Chair]]
    ) -> None:
        self._line_up = line_up
        self._rules = rules
        self._chairs = chairs
        # A game takes some 250 circuits, so at this pace an interruption loses only minutes of work.
        # It is also longer than eight requests of one turn, so a fixed cost for each request never
        # keeps the batches small.
        self._longest_circuit = max(1.0, clock.seconds_for(10))
        self._ids = TableIds()
        self._waiting: list[list[list[Table]]] = [[[] for _ in SEATS] for _ in LEGS]
        self._open_boards = 0
        self._first_to_finish: dict[int, GameRecord] = {}
        self._finished: list[PlayedBoard] = []

    def play(self, boards: Iterable[Board], tables: int) -> Iterator[list[PlayedBoard]]:
        """Yields the boards that each circuit finished, even if there are none."""
        most = int(min(tables, *(chair.max_tables() for leg in self._chairs for chair in leg)))
        unplayed, wanted = iter(boards), 1
        while True:
            for board in islice(unplayed, max(0, wanted - self._open_boards)):
                self._open(board)
            if not (playing := self._open_boards):
                return
            started = monotonic()
            for leg in LEGS:
                for seat in SEATS:
                    self._serve(leg, seat)
            affordable = playing * self._longest_circuit / max(monotonic() - started, 1e-6)
            wanted = max(1, int(min(most, 2 * wanted, affordable)))
            finished, self._finished = self._finished, []
            yield finished

    def _open(self, board: Board) -> None:
        self._open_boards += 1
        for leg in LEGS:
            table = Table(self._rules, board, leg, [self._ids.take() for _ in SEATS])
            self._waiting[leg][table.game.hand.seat].append(table)

    def _serve(self, leg: int, seat: int) -> None:
        waiting, chair = self._waiting[leg], self._chairs[leg][seat]
        due, waiting[seat] = waiting[seat], []
        asked = []
        for table in due:
            # A forced card waits for its seat's place in the circuit like any other. If it were played
            # early, the next seat could tell from when it is asked that there was no other choice.
            if len(legal := table.game.hand.legal) == 1:
                table.game.make(legal[0])
            else:
                asked.append(table)
        answers = chair.ask([table.ids[seat] for table in asked], [table.turn() for table in asked])
        for table, answer in zip(asked, answers, strict=True):
            if failure := make_answer(table.game, answer):
                table.forfeit(failure, chair.output())
        for table in due:
            if table.game.ending:
                self._close(table)
            else:
                waiting[table.game.hand.seat].append(table)

    def _close(self, table: Table) -> None:
        for chair, table_id in zip(self._chairs[table.leg], table.ids, strict=True):
            chair.leave(table_id)
        self._ids.release(table.ids)
        record = table.record(self._line_up)
        if other := self._first_to_finish.pop(record.board, None):
            self._open_boards -= 1
            self._finished.append((other, record) if record.leg else (record, other))
        else:
            self._first_to_finish[record.board] = record
