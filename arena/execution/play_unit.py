"""The one function that turns a unit of work into games."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial
from time import monotonic, thread_time

from arena.bots.cost import Cost
from arena.bots.program import AttachedProgram
from arena.bots.running.cleanup import Owner
from arena.bots.running.launcher import Launcher
from arena.execution.costs import memory_mb
from arena.execution.units import Fixture, Results, Unit, processes
from arena.records.record import GameRecord
from arena.referee.bot_health import BotHealth
from arena.referee.player import Player
from arena.referee.room import Room, SeatedMatch
from arena.referee.seating import ProcessSlot
from arena.referee.second_table import ComparedBoard
from arena.referee.supervisor import Supervisor
from arena.rules.deals import Board

_SHORTEST_PAUSE = 0.25
# A cluster's task looks between deliveries for an order to stop.
_LONGEST_PAUSE = 2.0
_SHARE_OF_TIME_WEIGHING = 0.01


def play_unit(unit: Unit, owner: Owner) -> Iterator[Results[GameRecord]]:
    """Play a unit's games, and yield them as they finish. It ends early at the unit's limits."""
    terms = unit.terms
    with Launcher(terms.rules, terms.clock, terms.sandbox, owner) as launcher:
        bots = _Bots(unit, launcher)
        try:
            yield Results([], costs=bots.weigh_newcomers())
            yield from _play(unit, bots)
        except _OutgrownError:
            pass
        yield Results([], costs=bots.costs(), outputs=launcher.dismiss_all())


def _play(unit: Unit, bots: "_Bots") -> Iterator[Results[GameRecord]]:
    room = Room(list(map(bots.seated, unit.fixtures)), unit.terms.rules, unit.terms.tables)
    progress, closing_time = 0.0, math.inf
    for games in _deliveries(room.play()):
        closing_time = min(closing_time, monotonic() + unit.seconds)
        if monotonic() > closing_time:
            room.stop_opening()
        before, progress = progress, room.progress()
        yield replace(bots.report(), played=games, progress=progress - before)
        bots.require_room()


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


class _OutgrownError(Exception):
    """The unit's processes, each at its bot's peak, would use more memory than the unit was given."""


class _Bots:
    """A unit's bot processes, and what is measured of them."""

    def __init__(self, unit: Unit, launcher: Launcher) -> None:
        self._unit = unit
        self._launcher = launcher
        self._health_by_bot = {bot: BotHealth(unit.terms.clock) for bot in unit.programs}
        self._supervisor = cache(self._new_supervisor)
        self._costs = dict(unit.costs)
        self._reported_costs = dict(unit.costs)
        self._reported_outputs: dict[str, str] = {}
        self._next_weighing = 0.0

    def seated(self, fixture: Fixture) -> SeatedMatch:
        supervisors = {leg: list(map(self._supervisor, slots)) for leg, slots in fixture.slots_by_leg.items()}
        rules, line_up, second = self._unit.terms.rules, fixture.line_up, fixture.second_table
        series = partial(ComparedBoard, rules, line_up, fixture.legs[0], second) if second else None
        return SeatedMatch(line_up, map(partial(Board, fixture.key), fixture.boards), supervisors, series)

    def weigh_newcomers(self) -> dict[str, Cost]:
        """Start one process of each bot whose size is not known. If they will not fit, none is kept."""
        first_places = {slot.bot: slot for slot in sorted(processes(self._unit.fixtures), reverse=True)}
        for bot in sorted(first_places.keys() - self._costs.keys()):
            try:
                self._supervisor(first_places[bot]).max_tables()
            except _OutgrownError:
                self._launcher.dismiss_all()
        self.require_room()
        return self.costs()

    def require_room(self) -> None:
        if memory_mb(self._unit.fixtures, self._costs) > self._unit.memory_mb:
            raise _OutgrownError

    def report(self) -> Results[GameRecord]:
        """What has changed since the last report."""
        move_times = {bot: health.take_move_time() for bot, health in self._health_by_bot.items()}
        outputs = dict(self._launcher.outputs().items() - self._reported_outputs.items())
        self._reported_outputs |= outputs
        return Results(
            [], move_times, outputs, costs=self.costs() if monotonic() > self._next_weighing else {}
        )

    def costs(self) -> dict[str, Cost]:
        """Measure the bots again, and return the costs that have changed."""
        self._weigh()
        for bot, cost in self._costs.items():
            if (batch_sizer := self._health_by_bot[bot].batch_sizer).has_timed_a_hand:
                self._costs[bot] = replace(
                    cost,
                    hand_seconds=batch_sizer.seconds_a_hand,
                    request_seconds=batch_sizer.seconds_a_request,
                )
        changed = dict(self._costs.items() - self._reported_costs.items())
        self._reported_costs |= changed
        return changed

    def _weigh(self) -> None:
        started = thread_time()
        for bot, cost in self._launcher.costs().items():
            self._costs[bot] = cost.after(self._costs.get(bot))
        self._next_weighing = monotonic() + (thread_time() - started) / _SHARE_OF_TIME_WEIGHING

    def _new_supervisor(self, slot: ProcessSlot) -> Supervisor:
        program = self._unit.programs[slot.bot]
        if isinstance(program, AttachedProgram) and slot != (only := ProcessSlot(slot.bot, 0, 0)):
            return self._supervisor(only)
        return Supervisor(
            partial(self._launch, slot.bot), self._unit.terms.clock, self._health_by_bot[slot.bot]
        )

    def _launch(self, bot: str) -> Player:
        player = self._launcher.launch(bot, self._unit.programs[bot])
        if bot not in self._costs or monotonic() > self._next_weighing:
            self._weigh()
            self.require_room()
        return player
