"""Playing units on this machine's cores."""

import contextlib
import logging
import os
import pickle
import queue
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from subprocess import PIPE
from time import monotonic
from typing import TypeAlias

from arena.bots.running.cleanup import Owner, remove_leftovers
from arena.bots.running.own_process import OwnProcess, remove_containers_in_background
from arena.bots.sandbox.engine import Engine, find_engine
from arena.execution.planner import Planner
from arena.execution.units import GameKey, Notice, Results, Unit
from arena.records.record import GameRecord
from arena.user_messages.errors import ArenaError, MachineError

_log = logging.getLogger(__name__)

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


def play_units(
    units: Iterable[Unit] | Planner, jobs: int, owner: Owner, cores: Sequence[int] = ()
) -> Generator[Results[GameRecord], None, None]:
    """Play units on workers, and yield results as they come.

    However this ends, closing the generator leaves nothing running. Stopping is the same as crashing: the
    workers are killed, and their leftovers removed. With `cores`, each worker keeps to one of them.
    """
    planner = units if isinstance(units, Planner) else None
    next_unit = units.next_unit if isinstance(units, Planner) else partial(next, iter(units), None)
    retries: deque[Job] = deque()
    # Bounded, so that workers wait when the store is behind.
    messages: queue.Queue[tuple[_Worker, _Message]] = queue.Queue(maxsize=4 * jobs)
    busy: dict[_Worker, Job] = {}
    idle: list[_Worker] = []
    engine: Engine | None = None
    try:
        while True:
            while len(busy) < jobs and (job := retries.popleft() if retries else _job_for(next_unit())):
                if job.unit.has_containers:
                    engine = find_engine()
                free_core = min(set(cores) - {worker.core for worker in busy}, default=None)
                worker = idle.pop() if idle else _Worker(owner.new_worker(), free_core, messages.put)
                busy[worker] = job
                worker.process.send(job.left)
            if not busy:
                return
            worker, message = messages.get()
            if worker not in busy:
                worker.process.stop()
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
                    other.process.stop()
                    remove_leftovers(other.owner, engine)
                    ended.append(busy.pop(other))
                if planner:
                    for job in ended:
                        planner.ended(job.unit, job.played)
            else:
                worker.process.stop()
                if engine and not engine.answers_within(_SECONDS_FOR_ENGINE_TO_RETURN):
                    raise MachineError(
                        f"{engine.name} has stopped answering, and no bot is charged for it; "
                        "start it, and run this command again"
                    )
                remove_leftovers(worker.owner, engine)
                retries.append(busy.pop(worker).again(message))
    finally:
        for worker in (*busy, *idle):
            worker.process.stop()
        if engine and _is_ctrl_c(sys.exception()):
            deadline = monotonic() + _SECONDS_TO_STOP
            remove_leftovers(owner, None, within=0)
            remove_containers_in_background([worker.owner for worker in (*busy, *idle)], deadline)
        else:
            remove_leftovers(owner, engine)


def _job_for(unit: Unit | None) -> Job | None:
    return Job(unit) if unit else None


def _is_ctrl_c(error: BaseException | None) -> bool:
    """Whether an error comes from Ctrl-C, which reaches a generator as the context of its closing."""
    return error is not None and (isinstance(error, KeyboardInterrupt) or _is_ctrl_c(error.__context__))


class _Worker:
    def __init__(
        self, owner: Owner, core: int | None, report: Callable[[tuple["_Worker", _Message]], None]
    ) -> None:
        self.owner = owner
        self.core = core
        self.process = OwnProcess(
            "arena.execution.worker", owner.league, owner.worker, env=owner.environment(), stdout=PIPE
        )
        if core is not None:
            os.sched_setaffinity(self.process.pid, {core})  # Its threads and its bots inherit this.
        threading.Thread(target=self._listen, args=(report,), daemon=True).start()

    def _listen(self, report: Callable[[tuple["_Worker", _Message]], None]) -> None:
        assert self.process.stdout
        with self.process.stdout as results, contextlib.suppress(EOFError, pickle.UnpicklingError):
            while True:
                if isinstance(message := pickle.load(results), Notice):
                    _log.log(message.level, "%s", message.text)
                else:
                    report((self, message))
        death = f"a worker died (status {self.process.wait()}); is the machine short of memory?"
        report((self, MachineError(death)))
