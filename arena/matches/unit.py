"""The one function that turns a unit of work into games."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from time import monotonic

from arena.bots.launcher import Launcher
from arena.bots.leftovers import Owner
from arena.bots.program import AttachedProgram
from arena.matches.work import Results, Unit
from arena.records.line_up import LEGS, LineUp
from arena.records.record import PlayedBoard
from arena.referee.chair import Chair
from arena.referee.conduct import Conduct, MoveTime
from arena.referee.room import Room
from arena.rules.deals import Board

_SECONDS_BETWEEN_DELIVERIES = 0.25


def play_unit(unit: Unit, owner: Owner) -> Iterator[Results]:
    """Yields boards as they finish. A bot's processes live from its first fixture to its last."""
    terms = unit.terms
    last_fixture = {bot: fixture for fixture in unit.fixtures for bot in fixture.line_up.bots}
    with Launcher(terms.rules, terms.clock, terms.sandbox, owner) as launcher:
        seating = _Seating(unit, launcher)
        for fixture in unit.fixtures:
            room = Room(fixture.line_up, terms.rules, terms.clock, seating.chairs(fixture.line_up))
            boards = (Board(fixture.key, number) for number in fixture.boards)
            finished: list[PlayedBoard] = []
            delivered_at = 0.0
            for circuit in room.play(boards, terms.tables):
                finished += circuit
                if finished and monotonic() - delivered_at > _SECONDS_BETWEEN_DELIVERIES:
                    yield Results(fixture.line_up, finished, seating.move_times(fixture.line_up))
                    finished, delivered_at = [], monotonic()
            leaving = [bot for bot in fixture.line_up.bots if last_fixture[bot] is fixture]
            outputs = {bot: launcher.dismiss(bot) for bot in leaving}
            yield Results(fixture.line_up, finished, seating.move_times(fixture.line_up), outputs)


class _Seating:
    """Gives each of a bot's seats on a board a chair of its own, so that no process sees a deal twice.

    The next match may have the same chairs, since its deals are different.
    """

    def __init__(self, unit: Unit, launcher: Launcher) -> None:
        self._unit = unit
        self._launcher = launcher
        self._conducts = {bot: Conduct() for bot in unit.programs}
        self._chairs: dict[tuple[str, int], Chair] = {}

    def chairs(self, line_up: LineUp) -> list[list[Chair]]:
        seats_taken: Counter[str] = Counter()
        return [[self._next_chair(bot, seats_taken) for bot in line_up.players(leg)] for leg in LEGS]

    def move_times(self, line_up: LineUp) -> dict[str, MoveTime]:
        return {bot: self._conducts[bot].take_move_time() for bot in line_up.bots}

    def _next_chair(self, bot: str, seats_taken: Counter[str]) -> Chair:
        program = self._unit.programs[bot]
        if not isinstance(program, AttachedProgram):
            seats_taken[bot] += 1
        place = bot, seats_taken[bot]
        if place not in self._chairs:
            launch = partial(self._launcher.launch, bot, program)
            self._chairs[place] = Chair(launch, self._unit.terms.clock, self._conducts[bot])
        return self._chairs[place]
