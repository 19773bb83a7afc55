"""The games that have yet to be handed to a job."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Container, Iterable, Sequence
from dataclasses import replace

from arena.execution.units import Fixture, GameKey
from arena.records.line_up import LEGS, LineUp


class Backlog:
    """Takes fixtures from their stream a window at a time, and takes back what a unit did not play."""

    def __init__(self, windows: Iterable[Sequence[Fixture]]) -> None:
        self._windows = iter(windows)
        self._whole = _Waiting()
        self._halves = _Waiting()

    def whole_boards(self) -> list[Fixture]:
        """The boards of which no game is begun, from the next window if there are no others.

        Boards of a single game come first, and apart, since they cannot be shared between two jobs.
        """
        while not self._whole.fixtures and (window := next(self._windows, None)) is not None:
            for fixture in window:
                self._whole.keep(fixture, fixture.boards)
        return [each for each in self._whole.fixtures if len(each.legs) == 1] or self._whole.fixtures

    def take_below(self, stop: int) -> list[Fixture]:
        """Remove those of `whole_boards` with a lower number than `stop`, and return them."""
        taken = []
        for fixture in self.whole_boards():
            if count := bisect_left(fixture.boards, stop):
                taken.append(replace(fixture, boards=fixture.boards[:count]))
                self._whole.keep(fixture, fixture.boards[count:])
        return taken

    def take_halves(self, in_play: Iterable[Fixture]) -> list[Fixture]:
        """Remove and return the games whose board's other game has been played."""
        busy: defaultdict[LineUp, set[int]] = defaultdict(set)
        for fixture in in_play if self._halves.fixtures else ():
            busy[fixture.line_up].update(fixture.boards)
        taken = []
        for fixture in self._halves.fixtures:
            if due := sorted(set(fixture.boards) - busy[fixture.line_up]):
                taken.append(replace(fixture, boards=due))
                self._halves.keep(fixture, sorted(busy[fixture.line_up].intersection(fixture.boards)))
        return taken

    def put_back(self, fixtures: Iterable[Fixture], played: Container[GameKey] = ()) -> None:
        for fixture in fixtures:
            if len(fixture.legs) == 1 and not fixture.is_half:
                self._whole.add(fixture, fixture.without(played).boards)
                continue
            halves = [fixture.half(leg) for leg in LEGS]
            waiting = [self._halves.boards_of(half) for half in halves]
            for leg in fixture.legs:
                waiting[leg].update(halves[leg].without(played).boards)
            whole = waiting[0] & waiting[1]
            for half, boards in zip(halves, waiting, strict=True):
                self._halves.keep(half, sorted(boards - whole))
            self._whole.add(replace(fixture, legs=LEGS, is_half=False), whole)


class _Waiting:
    """At most one fixture for each line-up and set of legs."""

    def __init__(self) -> None:
        self._fixtures: dict[tuple[LineUp, Sequence[int]], Fixture] = {}

    @property
    def fixtures(self) -> list[Fixture]:
        return list(self._fixtures.values())

    def boards_of(self, like: Fixture) -> set[int]:
        waiting = self._fixtures.get((like.line_up, like.legs))
        return set(waiting.boards if waiting else ())

    def add(self, like: Fixture, boards: Iterable[int]) -> None:
        self.keep(like, sorted(self.boards_of(like).union(boards)))

    def keep(self, like: Fixture, boards: Sequence[int]) -> None:
        """Let exactly these boards wait."""
        if boards:
            self._fixtures[like.line_up, like.legs] = replace(like, boards=boards)
        else:
            self._fixtures.pop((like.line_up, like.legs), None)
