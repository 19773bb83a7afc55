"""Playing units on this machine's cores."""

import os
import queue
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator
from dataclasses import dataclass, field, replace
from time import monotonic
from typing import TypeAlias

from arena.bots.running.cleanup import Owner, remove_leftovers
from arena.bots.running.own_process import Worker, remove_containers_in_background
from arena.bots.sandbox.engine import Engine, find_engine
from arena.execution.cores import own_cores
from arena.execution.planner import Planner
from arena.execution.units import GameKey, Results, Unit
from arena.records.record import GameRecord
from arena.user_messages.errors import ArenaError, MachineError

MAX_TRIES = 3
_SECONDS_FOR_ENGINE_TO_RETURN = 20
_SECONDS_TO_STOP = 1.2

_Message: TypeAlias = Results[GameRecord] | ArenaError | None
"""What a worker sends. `None` ends a unit."""


@dataclass
class Job:
    """A unit, and how far it has got."""

    unit: Unit
    """The unit as it was handed out."""
    failed_tries: int = 0
    played: set[GameKey] = field(default_factory=set)
    """The games that have come, in this try and in earlier ones."""

    @property
    def left(self) -> Unit:
        return self.unit.without(self.played) if self.played else self.unit

    def news(self, results: Results[GameRecord]) -> Results[GameRecord]:
        """Take note of these results, and return them without any game that has come before."""
        games = {(game.line_up, game.board, game.leg): game for game in results.played}
        new = [game for key, game in games.items() if key not in self.played]
        if new:
            self.failed_tries = 0
            self.played.update(games)
        return replace(results, played=new)

    def again(self, error: ArenaError) -> "Job":
        """What is left, for new processes to play. A failure that keeps coming back is raised."""
        if self.failed_tries + 1 >= MAX_TRIES or not isinstance(error, MachineError):
            raise error
        return Job(self.unit, self.failed_tries + 1, self.played)


def play_units(work: Planner | Unit, owner: Owner) -> Generator[Results[GameRecord], None, None]:
    """Play a planner's units on workers, or one unit of another machine's, and yield results as they come.

    However this ends, closing the generator leaves nothing running. Stopping is the same as crashing: the
    workers are killed, and their leftovers removed.
    """
    planner = work if isinstance(work, Planner) else None
    jobs = planner.capacity.jobs if planner else 1
    cores = own_cores(jobs, planner.programs.values()) if planner else []
    waiting = deque([Job(work)] if isinstance(work, Unit) else [])
    # Bounded, so that workers wait when the store is behind.
    messages: queue.Queue[tuple[_Worker, _Message]] = queue.Queue(maxsize=4 * jobs)
    busy: dict[_Worker, Job] = {}
    idle: list[_Worker] = []
    engine: Engine | None = None
    try:
        while True:
            while len(busy) < jobs and (job := waiting.popleft() if waiting else _next_job(planner)):
                if job.unit.has_containers:
                    engine = find_engine()
                free_core = min(set(cores) - {worker.core for worker in busy}, default=None)
                worker = idle.pop() if idle else _Worker(owner.new_worker(), free_core, messages.put)
                busy[worker] = job
                worker.send(job.left)
            if not busy:
                return
            worker, message = messages.get()
            if worker not in busy:
                worker.stop()
                idle = [other for other in idle if other is not worker]
            elif isinstance(message, Results):
                if planner:
                    planner.learn(message.costs)
                yield busy[worker].news(message)
            elif message is None:
                ended = [busy.pop(worker)]
                idle.append(worker)
                # The other leg must not play on alone, with no board whole until it ends.
                for other in [each for each in busy if planner and planner.has_outgrown(busy[each].unit)]:
                    other.stop()
                    remove_leftovers(other.owner, engine)
                    ended.append(busy.pop(other))
                if planner:
                    for job in ended:
                        planner.ended(job.unit, job.played)
            else:
                worker.stop()
                if engine and not engine.answers_within(_SECONDS_FOR_ENGINE_TO_RETURN):
                    raise MachineError(
                        f"{engine.name} has stopped answering, and no bot is charged for it; "
                        "start it, and run this command again"
                    )
                remove_leftovers(worker.owner, engine)
                waiting.append(busy.pop(worker).again(message))
    finally:
        for worker in (*busy, *idle):
            worker.stop()
        if engine and _is_ctrl_c(sys.exception()):
            deadline = monotonic() + _SECONDS_TO_STOP
            remove_leftovers(owner, None, within=0)
            remove_containers_in_background([worker.owner for worker in (*busy, *idle)], deadline)
        else:
            remove_leftovers(owner, engine)


def _next_job(planner: Planner | None) -> Job | None:
    return Job(unit) if planner and (unit := planner.next_unit()) else None


def _is_ctrl_c(error: BaseException | None) -> bool:
    """Whether an error comes from Ctrl-C, which reaches a generator as the context of its closing."""
    return error is not None and (isinstance(error, KeyboardInterrupt) or _is_ctrl_c(error.__context__))


class _Worker(Worker):
    def __init__(
        self, owner: Owner, core: int | None, report: Callable[[tuple["_Worker", _Message]], None]
    ) -> None:
        super().__init__("arena.execution.worker", owner)
        self.core = core
        if core is not None:
            os.sched_setaffinity(self.pid, {core})  # Its threads and its bots inherit this.
        threading.Thread(target=self._listen, args=(report,), daemon=True).start()

    def _listen(self, report: Callable[[tuple["_Worker", _Message]], None]) -> None:
        assert self.stdout
        try:
            with self.stdout:
                while True:
                    report((self, self.receive()))
        except ArenaError as error:
            report((self, error))
