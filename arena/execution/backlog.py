"""The games that have yet to be handed to a job."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Container, Iterable, Sequence
from dataclasses import replace
from typing import TypeAlias

from arena.execution.units import Fixture, GameKey
from arena.records.line_up import LEGS, LineUp

_Shape: TypeAlias = tuple[LineUp, tuple[int, ...]]
"""A line-up and its legs."""


class Backlog:
    """Whole boards, loaded a window at a time, and the odd games of boards that were begun."""

    def __init__(self, windows: Iterable[Sequence[Fixture]]) -> None:
        self._windows = iter(windows)
        self._whole: dict[_Shape, Fixture] = {}
        self._lone_legs: set[_Shape] = set()
        """Of the matches in which a board is a single game."""
        self._odd: dict[tuple[LineUp, int], Fixture] = {}

    def whole_boards(self) -> list[Fixture]:
        """The whole boards that wait, from the next window if there are no others."""
        while not self._whole and (window := next(self._windows, None)) is not None:
            self._whole = {_shape(fixture): fixture for fixture in window if fixture.boards}
            self._lone_legs.update(shape for shape in self._whole if len(shape[1]) == 1)
        return list(self._whole.values())

    def take_below(self, stop: int) -> list[Fixture]:
        """Remove the whole boards with a lower number than this, and return them."""
        taken = []
        for fixture in list(self._whole.values()):
            if count := bisect_left(fixture.boards, stop):
                taken.append(replace(fixture, boards=fixture.boards[:count]))
                self._keep_whole(fixture, fixture.boards[count:])
        return taken

    def take_odd_games(self, in_play: Iterable[Fixture]) -> list[Fixture]:
        """Remove and return the games whose board's other game has been played."""
        busy: defaultdict[LineUp, set[int]] = defaultdict(set)
        for fixture in in_play if self._odd else ():
            busy[fixture.line_up].update(fixture.boards)
        taken = []
        for (line_up, leg), fixture in list(self._odd.items()):
            if due := sorted(set(fixture.boards) - busy[line_up]):
                taken.append(replace(fixture, boards=due))
                self._keep_odd(fixture, leg, set(fixture.boards) & busy[line_up])
        return taken

    def put_back(self, fixtures: Iterable[Fixture], played: Container[GameKey] = ()) -> None:
        for fixture in fixtures:
            line_up = fixture.line_up
            if _shape(fixture) in self._lone_legs:
                self._add_whole(fixture, set(fixture.without(played).boards))
                continue
            waiting = [set(odd.boards) if (odd := self._odd.get((line_up, leg))) else set() for leg in LEGS]
            for leg in fixture.legs:
                waiting[leg].update(board for board in fixture.boards if (line_up, board, leg) not in played)
            whole = waiting[0] & waiting[1]
            for leg in LEGS:
                self._keep_odd(fixture, leg, waiting[leg] - whole)
            self._add_whole(replace(fixture, legs=LEGS), whole)

    def _add_whole(self, fixture: Fixture, boards: set[int]) -> None:
        earlier = self._whole.get(_shape(fixture))
        self._keep_whole(fixture, sorted(boards.union(earlier.boards if earlier else ())))

    def _keep_whole(self, fixture: Fixture, boards: Sequence[int]) -> None:
        if boards:
            self._whole[_shape(fixture)] = replace(fixture, boards=boards)
        else:
            self._whole.pop(_shape(fixture), None)

    def _keep_odd(self, fixture: Fixture, leg: int, boards: set[int]) -> None:
        if boards:
            self._odd[fixture.line_up, leg] = replace(fixture, boards=sorted(boards), legs=(leg,))
        else:
            self._odd.pop((fixture.line_up, leg), None)


def _shape(fixture: Fixture) -> _Shape:
    return fixture.line_up, tuple(fixture.legs)
