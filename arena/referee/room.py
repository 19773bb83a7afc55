"""Many tables, of one match or several, played side by side so that each request carries many turns."""

import math
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from time import monotonic

from arena.records.line_up import LineUp
from arena.records.record import GameRecord
from arena.referee.answers import make_answer
from arena.referee.batch_sizing import MOST_TURNS_TIMED, turn_kind
from arena.referee.second_table import ComparedBoard
from arena.referee.supervisor import Supervisor
from arena.referee.table import Queue, SharedBoard, Table, TableIds
from arena.rules.deals import Board
from arena.rules.game import Game
from arena.rules.ruleset import Rules

SECONDS_IN_PLAY = 60.0
"""About how many seconds of work are open at once. A small figure gets games finished and stored soon."""

_OVERLOAD = 1.5
_GROWTH_A_CIRCUIT = 4
_LEAD_OVER_SLOWEST_MATCH = 1.4
_SECONDS_BETWEEN_REVIEWS = 0.25
_POINTS_A_HAND = 40


@dataclass(frozen=True, slots=True, eq=False)
class SeatedMatch:
    line_up: LineUp
    boards: Iterator[Board]
    supervisors: Mapping[int, Sequence[Supervisor]]
    """The supervisor of each seat, for each leg that is to be played."""
    series: Callable[[Board], ComparedBoard] | None = None
    """Makes the series of tables for a board that is not simply one game in each leg."""


def usual_hands(rules: Rules) -> float:
    """About how many hands a game between sound bots has."""
    return min(rules.max_hands, 1 + rules.target / _POINTS_A_HAND)


class Room:
    """Plays many tables. In one circuit it asks each bot process in turn about all its waiting tables.

    It opens as many games as the bots' measured speed allows. If they turn out slower, the newest games
    are set aside until the oldest have ended.
    """

    def __init__(self, matches: Sequence[SeatedMatch], rules: Rules, tables: int) -> None:
        self._rules = rules
        self._tables = tables
        self._unfinished = deque(matches)
        self._circuit = {supervisor: Queue() for supervisor in _in_order_of_play(matches)}
        self._free_tables: dict[Supervisor, int] = {}
        self._ids = TableIds()
        self._in_play: dict[Table, Sequence[Supervisor]] = {}
        """Each game in play, with its seats' supervisors. The oldest is first."""
        self._set_aside: deque[tuple[Table, Sequence[Supervisor]]] = deque()
        self._open_series: dict[ComparedBoard, SeatedMatch] = {}
        self._series_of: dict[Table, ComparedBoard] = {}
        self._seats_in_play: Counter[Supervisor] = Counter()
        self._boards_opened: Counter[SeatedMatch] = Counter()
        self._most_boards = 1
        self._hands_a_game = usual_hands(rules)
        self._seconds_starting = 0.0
        self._next_review = 0.0
        self._closed_games = 0
        self._finished: list[GameRecord] = []

    def play(self) -> Iterator[list[GameRecord]]:
        """Yields the games that each circuit finished, even if there are none."""
        while self._fill():
            for supervisor, queue in self._circuit.items():
                if queue.tables:
                    self._serve(supervisor, queue)
                    if monotonic() > self._next_review:
                        self._review()
            finished, self._finished = self._finished, []
            yield finished

    def stop_opening(self) -> None:
        """Finish the games that are in play, and no others."""
        self._unfinished.clear()
        # One board must end, and a series ends only when all of its tables have.
        oldest = next(iter(self._open_series), None)
        self._set_aside = deque(
            each for each in self._set_aside if oldest and self._series_of[each[0]] is oldest
        )

    def progress(self) -> float:
        """How many games have been played, counting each one in play as a fraction."""
        return self._closed_games + sum(table.game.progress for table in self._in_play)

    def _fill(self) -> int:
        """Put more games in play, starting with those that were set aside, and return how many there are."""
        for series, match in self._open_series.items():
            self._open_next_tables(match, series)
        if self._set_aside or self._unfinished:
            most = max(1, _GROWTH_A_CIRCUIT * len(self._in_play))
            seconds = SECONDS_IN_PLAY - self._seconds_in_play()
            while self._set_aside:
                seconds -= self._seconds_a_game(self._set_aside[0][1])
                if self._in_play and seconds < 0:
                    return len(self._in_play)
                self._bring_in(*self._set_aside.popleft())
            self._open_boards(most, seconds)
        return len(self._in_play)

    def _open_boards(self, most: int, seconds: float) -> None:
        """Open a board of each match in turn, until `most` games are in play or `seconds` of work added."""
        unfinished, waiting = self._unfinished, list[SeatedMatch]()
        while len(self._in_play) < most and not (self._in_play and self._seconds_starting > SECONDS_IN_PLAY):
            if not unfinished:
                # So that a match whose bot takes few tables is not left far behind the others.
                if not waiting or any(self._boards_opened[match] < self._most_boards for match in waiting):
                    break
                self._most_boards = math.ceil(_LEAD_OVER_SLOWEST_MATCH * self._most_boards)
                unfinished.extend(waiting)
                waiting.clear()
            match = unfinished[0]
            if self._boards_opened[match] >= self._most_boards or not self._has_free_tables(match):
                waiting.append(unfinished.popleft())
                continue
            seconds -= sum(map(self._seconds_a_game, match.supervisors.values()))
            if self._in_play and seconds < 0:
                break
            if board := next(match.boards, None):
                self._open(match, board)
                unfinished.rotate(-1)
            else:
                unfinished.popleft()
        unfinished.extendleft(reversed(waiting))

    def _has_free_tables(self, match: SeatedMatch) -> bool:
        free = self._free_tables
        return all(free.get(supervisor, 1) > 0 for leg in match.supervisors.values() for supervisor in leg)

    def _open(self, match: SeatedMatch, board: Board) -> None:
        self._boards_opened[match] += 1
        if match.series:
            self._open_series[series := match.series(board)] = match
            self._open_next_tables(match, series)
            return
        shared = SharedBoard(board)
        for leg in match.supervisors:
            self._seat(match, leg, match.line_up, shared)

    def _open_next_tables(self, match: SeatedMatch, series: ComparedBoard) -> None:
        free = self._free_tables
        for leg, supervisors in match.supervisors.items():
            while all(free.get(each, 1) > 0 for each in supervisors) and (table := series.next_table(leg)):
                self._series_of[self._seat(match, leg, *table)] = series

    def _seat(
        self,
        match: SeatedMatch,
        leg: int,
        line_up: LineUp,
        board: Board | SharedBoard,
        game: Game | None = None,
    ) -> Table:
        supervisors = match.supervisors[leg]
        for supervisor in supervisors:
            if supervisor not in self._free_tables:
                started = monotonic()
                self._free_tables[supervisor] = int(min(self._tables, supervisor.max_tables()))
                self._seconds_starting += monotonic() - started
            self._free_tables[supervisor] -= 1
        ids, queues = self._ids.take_for_seats(), [self._circuit[each] for each in supervisors]
        self._bring_in(table := Table(self._rules, line_up, board, leg, ids, queues, game), supervisors)
        return table

    def _bring_in(self, table: Table, supervisors: Sequence[Supervisor]) -> None:
        self._in_play[table] = supervisors
        self._seats_in_play.update(supervisors)
        table.wait_for_next_seat()

    def _serve(self, supervisor: Supervisor, queue: Queue) -> None:
        tables, ids, turns, kinds = queue.take()
        answers = iter(supervisor.ask(ids, turns, kinds))
        if len(turns) < len(tables) <= MOST_TURNS_TIMED:
            hands = (table.game.hand for table in tables)
            supervisor.seem_to_think([turn_kind(hand) for hand in hands if hand.forced is not None])
        for table in tables:
            game = table.game
            # A forced move waits for its supervisor's place in the circuit like any other. If it were played
            # early, the next seat could tell from when it is asked that there was no other choice.
            if (forced := game.hand.forced) is None:
                if failure := make_answer(game, next(answers)):
                    table.forfeit(failure, supervisor.output())
            elif game.hand.legal:
                game.play(forced)
            else:
                game.make(forced)
            if game.ending:
                self._close(table)
            else:
                table.wait_for_next_seat()

    def _close(self, table: Table) -> None:
        supervisors = self._in_play.pop(table)
        self._seats_in_play.subtract(supervisors)
        for supervisor, table_id in zip(supervisors, table.ids, strict=True):
            supervisor.leave(table_id)
            self._free_tables[supervisor] += 1
        self._ids.release(table.ids)
        self._seconds_starting = 0.0
        series = self._series_of.pop(table, None)
        if record := series.close(table) if series else table.record():
            self._closed_games += 1
            self._finished.append(record)
            if series:
                del self._open_series[series]

    def _review(self) -> None:
        """If the games in play have turned out to be too much work, set the newest aside."""
        self._next_review = monotonic() + _SECONDS_BETWEEN_REVIEWS
        if oldest := next(iter(self._in_play), None):
            self._hands_a_game = max(self._hands_a_game, len(oldest.game.history))
        if (seconds := self._seconds_in_play()) <= _OVERLOAD * SECONDS_IN_PLAY:
            return
        while seconds > SECONDS_IN_PLAY and len(self._in_play) > 1:
            table, supervisors = self._in_play.popitem()
            self._seats_in_play.subtract(supervisors)
            self._set_aside.appendleft((table, supervisors))
            seconds -= self._seconds_a_game(supervisors)
        for queue in self._circuit.values():
            queue.take()
        for table in self._in_play:
            table.wait_for_next_seat()

    def _seconds_in_play(self) -> float:
        a_hand = sum(supervisor.seconds_a_hand * seats for supervisor, seats in self._seats_in_play.items())
        return a_hand * self._hands_a_game

    def _seconds_a_game(self, supervisors: Sequence[Supervisor]) -> float:
        return sum(supervisor.seconds_a_hand for supervisor in supervisors) * self._hands_a_game


def _in_order_of_play(matches: Sequence[SeatedMatch]) -> list[Supervisor]:
    """The supervisors by their average seat, so that a game goes as far as it can in one circuit."""
    seats: defaultdict[Supervisor, list[int]] = defaultdict(list)
    for match in matches:
        for supervisors in match.supervisors.values():
            for seat, supervisor in enumerate(supervisors):
                seats[supervisor].append(seat)
    return sorted(seats, key=lambda supervisor: sum(seats[supervisor]) / len(seats[supervisor]))
