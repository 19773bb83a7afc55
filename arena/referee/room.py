"""Many tables, of one match or several, played side by side so that each request carries many turns."""

from collections import Counter, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from time import monotonic

from arena.records.line_up import LEGS, LineUp
from arena.records.record import GameRecord, PlayedBoard
from arena.referee.answers import make_answer
from arena.referee.chair import Chair
from arena.referee.clock import Clock
from arena.referee.table import Queue, SharedBoard, Table, TableIds
from arena.rules.deals import Board
from arena.rules.ruleset import Rules
from arena.rules.seats import SEATS


@dataclass(frozen=True, slots=True)
class SeatedMatch:
    line_up: LineUp
    boards: Iterator[Board]
    chairs: Sequence[Sequence[Chair]]
    """By leg, then seat."""


class Room:
    """Makes circuits of the chairs, seat by seat, with one request out at a time."""

    def __init__(self, matches: Sequence[SeatedMatch], rules: Rules, clock: Clock, tables: int) -> None:
        self._rules = rules
        self._unfinished = deque(matches)
        self._chairs = {match.line_up: match.chairs for match in matches}
        self._waiting = {
            (seat, leg[seat]): Queue() for seat in SEATS for match in matches for leg in match.chairs
        }
        self._queues = {
            match.line_up: [[self._waiting[place] for place in enumerate(leg)] for leg in match.chairs]
            for match in matches
        }
        self._free_tables = Counter(
            {chair: int(min(tables, chair.max_tables())) for _, chair in self._waiting}
        )
        # A game takes some 250 circuits, so at this pace an interruption loses only minutes of work. It
        # also leaves room for a bot's fixed cost for each request, which smaller batches would not cut.
        self._longest_circuit = max(1.0, clock.seconds_for(max(10, len(self._waiting) // 2)))
        self._ids = TableIds()
        self._open_boards = self._closed_games = 0
        self._first_to_finish: dict[tuple[LineUp, int], GameRecord] = {}
        self._finished: list[PlayedBoard] = []

    def play(self) -> Iterator[list[PlayedBoard]]:
        """Yields the boards that each circuit finished, even if there are none."""
        wanted = 1
        while playing := self._open_up_to(wanted):
            started = monotonic()
            for (_, chair), queue in self._waiting.items():
                if queue.tables:
                    self._serve(chair, queue)
            affordable = self._longest_circuit / max(monotonic() - started, 1e-6)
            wanted = max(1, int(playing * min(4.0, affordable)))
            finished, self._finished = self._finished, []
            yield finished

    def progress(self) -> float:
        """In games, with each open one as a fraction: hundreds may be well on before any ends."""
        tables = (table for queue in self._waiting.values() for table in queue.tables)
        return self._closed_games + sum(table.game.progress for table in tables)

    def _open_up_to(self, wanted: int) -> int:
        """The matches take turns, so that they advance together. Returns how many boards are open."""
        unfinished, full = self._unfinished, []
        while unfinished and self._open_boards < wanted:
            match = unfinished.popleft()
            if not all(self._free_tables[chair] > 0 for leg in match.chairs for chair in leg):
                full.append(match)
            elif board := next(match.boards, None):
                self._open(match, SharedBoard(board))
                unfinished.append(match)
        unfinished.extendleft(reversed(full))
        return self._open_boards

    def _open(self, match: SeatedMatch, board: SharedBoard) -> None:
        self._open_boards += 1
        for leg in LEGS:
            self._free_tables.subtract(match.chairs[leg])
            ids, queues = self._ids.take_for_seats(), self._queues[match.line_up][leg]
            Table(self._rules, match.line_up, board, leg, ids, queues).wait_for_next_seat()

    def _serve(self, chair: Chair, queue: Queue) -> None:
        tables, ids, turns = queue.take()
        answers = iter(chair.ask(ids, turns))
        for table in tables:
            game = table.game
            # A forced card waits for its seat's place in the circuit like any other. If it were played
            # early, the next seat could tell from when it is asked that there was no other choice.
            if len(legal := game.hand.legal) == 1:
                game.play(legal[0])
            elif failure := make_answer(game, next(answers)):
                table.forfeit(failure, chair.output())
            if game.ending:
                self._close(table)
            else:
                table.wait_for_next_seat()

    def _close(self, table: Table) -> None:
        chairs = self._chairs[table.line_up][table.leg]
        for chair, table_id in zip(chairs, table.ids, strict=True):
            chair.leave(table_id)
        self._free_tables.update(chairs)
        self._ids.release(table.ids)
        self._closed_games += 1
        record = table.record()
        if other := self._first_to_finish.pop((record.line_up, record.board), None):
            self._open_boards -= 1
            self._finished.append((other, record) if record.leg else (record, other))
        else:
            self._first_to_finish[record.line_up, record.board] = record
