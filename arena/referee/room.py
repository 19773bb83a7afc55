"""Many tables, of one match or several, played side by side so that each request carries many turns."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from time import monotonic

from arena.records.line_up import LineUp
from arena.records.record import GameRecord
from arena.referee.answers import make_answer
from arena.referee.clock import Clock
from arena.referee.supervisor import Supervisor
from arena.referee.table import Queue, SharedBoard, Table, TableIds
from arena.rules.deals import Board
from arena.rules.ruleset import Rules


@dataclass(frozen=True, slots=True)
class SeatedMatch:
    line_up: LineUp
    boards: Iterator[Board]
    supervisors: Mapping[int, Sequence[Supervisor]]
    """The supervisor of each seat, for each leg that is to be played."""


class Room:
    """Makes circuits of the supervisors, with one request out at a time."""

    def __init__(self, matches: Sequence[SeatedMatch], rules: Rules, clock: Clock, tables: int) -> None:
        self._rules = rules
        self._unfinished = deque(matches)
        self._circuit = {supervisor: Queue() for supervisor in _in_order_of_play(matches)}
        self._supervisors = {
            (match.line_up, leg): match.supervisors[leg] for match in matches for leg in match.supervisors
        }
        self._queues = {
            key: [self._circuit[supervisor] for supervisor in supervisors]
            for key, supervisors in self._supervisors.items()
        }
        self._free_tables = Counter(
            {supervisor: int(min(tables, supervisor.max_tables())) for supervisor in self._circuit}
        )
        # A game takes some 250 circuits, so at this pace an interruption loses only minutes of work. It
        # also leaves room for a bot's fixed cost for each request, which smaller batches would not cut.
        self._longest_circuit = max(1.0, clock.seconds_for(max(10, len(self._circuit) // 2)))
        self._ids = TableIds()
        self._open_games = self._closed_games = 0
        self._finished: list[GameRecord] = []

    def play(self) -> Iterator[list[GameRecord]]:
        """Yields the games that each circuit finished, even if there are none."""
        wanted = 1
        while playing := self._open_up_to(wanted):
            started = monotonic()
            for supervisor, queue in self._circuit.items():
                if queue.tables:
                    self._serve(supervisor, queue)
            affordable = self._longest_circuit / max(monotonic() - started, 1e-6)
            wanted = max(1, int(playing * min(4.0, affordable)))
            finished, self._finished = self._finished, []
            yield finished

    def progress(self) -> float:
        """How many games have been played, counting each open one as a fraction."""
        tables = (table for queue in self._circuit.values() for table in queue.tables)
        return self._closed_games + sum(table.game.progress for table in tables)

    def _open_up_to(self, wanted: int) -> int:
        """Open boards from each match in turn, and return how many games are then open."""
        unfinished, full = self._unfinished, []
        while unfinished and self._open_games < wanted:
            match = unfinished.popleft()
            if not all(
                self._free_tables[supervisor] > 0 for leg in match.supervisors.values() for supervisor in leg
            ):
                full.append(match)
            elif board := next(match.boards, None):
                self._open(match, SharedBoard(board))
                unfinished.append(match)
        unfinished.extendleft(reversed(full))
        return self._open_games

    def _open(self, match: SeatedMatch, board: SharedBoard) -> None:
        for leg, supervisors in match.supervisors.items():
            self._open_games += 1
            self._free_tables.subtract(supervisors)
            ids, queues = self._ids.take_for_seats(), self._queues[match.line_up, leg]
            Table(self._rules, match.line_up, board, leg, ids, queues).wait_for_next_seat()

    def _serve(self, supervisor: Supervisor, queue: Queue) -> None:
        tables, ids, turns = queue.take()
        answers = iter(supervisor.ask(ids, turns))
        for table in tables:
            game = table.game
            # A forced move waits for its supervisor's place in the circuit like any other. If it were played
            # early, the next seat could tell from when it is asked that there was no other choice.
            if (forced := game.hand.forced) is not None:
                game.make(forced)
            elif failure := make_answer(game, next(answers)):
                table.forfeit(failure, supervisor.output())
            if game.ending:
                self._close(table)
            else:
                table.wait_for_next_seat()

    def _close(self, table: Table) -> None:
        supervisors = self._supervisors[table.line_up, table.leg]
        for supervisor, table_id in zip(supervisors, table.ids, strict=True):
            supervisor.leave(table_id)
        self._free_tables.update(supervisors)
        self._ids.release(table.ids)
        self._open_games -= 1
        self._closed_games += 1
        self._finished.append(table.record())


def _in_order_of_play(matches: Sequence[SeatedMatch]) -> list[Supervisor]:
    """The supervisors by their average seat, so that a game goes as far as it can in one circuit."""
    seats: defaultdict[Supervisor, list[int]] = defaultdict(list)
    for match in matches:
        for supervisors in match.supervisors.values():
            for seat, supervisor in enumerate(supervisors):
                seats[supervisor].append(seat)
    return sorted(seats, key=lambda supervisor: sum(seats[supervisor]) / len(seats[supervisor]))
