"""The one function that turns a unit of work into games."""

from collections.abc import Iterator
from functools import cache, partial
from time import monotonic

from arena.bots.program import AttachedProgram
from arena.bots.running.cleanup import Owner
from arena.bots.running.launcher import Launcher
from arena.execution.units import Fixture, Results, Unit
from arena.records.record import GameRecord
from arena.referee.room import Room, SeatedMatch
from arena.referee.seating import Place
from arena.referee.second_table import ComparedBoard
from arena.referee.supervisor import Supervisor
from arena.referee.track_record import TrackRecord
from arena.rules.deals import Board

_SHORTEST_PAUSE = 0.25
# A cluster's task looks between deliveries for an order to stop.
_LONGEST_PAUSE = 2.0


def play_unit(unit: Unit, owner: Owner) -> Iterator[Results[GameRecord]]:
    """Play a unit's games, and yield them as they finish."""
    terms = unit.terms
    track_records = {bot: TrackRecord(terms.clock) for bot in unit.programs}

    @cache
    def supervisor(place: Place) -> Supervisor:
        program = unit.programs[place.bot]
        if isinstance(program, AttachedProgram) and place != (only := Place(place.bot, 0, 0)):
            return supervisor(only)
        return Supervisor(partial(launcher.launch, place.bot, program), terms.clock, track_records[place.bot])

    def seated(fixture: Fixture) -> SeatedMatch:
        supervisors = {leg: list(map(supervisor, places)) for leg, places in fixture.places.items()}
        second = fixture.second_table
        series = (
            partial(ComparedBoard, terms.rules, fixture.line_up, fixture.legs[0], second) if second else None
        )
        return SeatedMatch(
            fixture.line_up, map(partial(Board, fixture.key), fixture.boards), supervisors, series
        )

    with Launcher(terms.rules, terms.clock, terms.sandbox, owner) as launcher:
        room = Room(list(map(seated, unit.fixtures)), terms.rules, terms.tables)
        progress = 0.0
        for games in _deliveries(room.play()):
            move_times = {bot: track_record.take_move_time() for bot, track_record in track_records.items()}
            before, progress = progress, room.progress()
            yield Results(games, move_times, progress=progress - before)
        yield Results([], outputs=launcher.dismiss_all())


def _deliveries(circuits: Iterator[list[GameRecord]]) -> Iterator[list[GameRecord]]:
    """Finished games in batches. Each batch is a transaction, so they grow rarer as a unit goes on."""
    finished: list[GameRecord] = []
    started = delivered_at = monotonic()
    for circuit in circuits:
        finished += circuit
        pause = min(_SHORTEST_PAUSE + (delivered_at - started) / 10, _LONGEST_PAUSE)
        if monotonic() - delivered_at > pause:
            yield finished
            finished, delivered_at = [], monotonic()
    yield finished
