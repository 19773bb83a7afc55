"""The one function that turns a unit of work into games."""

from collections.abc import Iterator
from functools import cache, partial
from time import monotonic

from arena.bots.launcher import Launcher
from arena.bots.leftovers import Owner
from arena.bots.program import AttachedProgram
from arena.matches.work import Fixture, Results, Unit
from arena.records.record import PlayedBoard
from arena.referee.chair import Chair
from arena.referee.conduct import Conduct, MoveTime
from arena.referee.room import Room, SeatedMatch
from arena.referee.seating import Place, places
from arena.rules.deals import Board

_SHORTEST_PAUSE = 0.25
# A cluster's task looks between deliveries for an order to stop.
_LONGEST_SILENCE = 2.0


def play_unit(unit: Unit, owner: Owner) -> Iterator[Results]:
    """Yields boards as they finish."""
    terms = unit.terms
    conducts = {bot: Conduct() for bot in unit.programs}

    @cache
    def chair(place: Place) -> Chair:
        program = unit.programs[place.bot]
        if isinstance(program, AttachedProgram) and place != (only := Place(place.bot, 0, 0)):
            return chair(only)
        return Chair(partial(launcher.launch, place.bot, program), terms.clock, conducts[place.bot])

    def seated(fixture: Fixture) -> SeatedMatch:
        chairs = [[chair(place) for place in leg] for leg in places(fixture.line_up)]
        return SeatedMatch(fixture.line_up, map(partial(Board, fixture.key), fixture.boards), chairs)

    def move_times() -> dict[str, MoveTime]:
        return {bot: conduct.take_move_time() for bot, conduct in conducts.items()}

    with Launcher(terms.rules, terms.clock, terms.sandbox, owner) as launcher:
        finished: list[PlayedBoard] = []
        started = delivered_at = monotonic()
        for circuit in Room(list(map(seated, unit.fixtures)), terms.rules, terms.clock, terms.tables).play():
            finished += circuit
            # Each delivery is a transaction, so a long unit makes fewer. A short one is waited for.
            pause = min((delivered_at - started) / 10, _LONGEST_SILENCE) if finished else _LONGEST_SILENCE
            if monotonic() - delivered_at > max(pause, _SHORTEST_PAUSE):
                yield Results(finished, move_times())
                finished, delivered_at = [], monotonic()
        yield Results(finished, move_times())
        yield Results([], outputs=launcher.dismiss_all())
