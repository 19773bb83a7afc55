"""The processes that judge moves. Each is sent views and moves, and never a game's hidden cards."""

import math
import pickle
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import cycle, groupby
from subprocess import PIPE

from arena.bots.running.own_process import OwnProcess
from arena.review.turns import Turn
from arena.review.verdicts import Effort, Verdict
from arena.sdk.view import View
from arena.user_messages.errors import MachineError

_MOST_TURNS_A_TASK = 48
# There is a process for each core already, and numpy's BLAS would start as many threads in each.
_ONE_THREAD = dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1")


class Judges:
    def __init__(self, jobs: int, seed: str) -> None:
        self._jobs, self._seed = jobs, seed
        self.processes: list[OwnProcess] = []

    def verdicts(self, turns: Sequence[Turn], effort: Callable[[View], Effort]) -> Iterator[Verdict]:
        """A verdict on each turn, in order. It does not depend on the other turns, or on the jobs."""
        tasks = list(_tasks(turns, effort, self._jobs))
        while len(self.processes) < min(self._jobs, len(tasks)):
            self.processes.append(OwnProcess("arena.review.judging", env=_ONE_THREAD, stdout=PIPE))
        given = list(zip(tasks, cycle(self.processes)))
        for task, process in given:
            process.send((*task, self._seed))
        for _, process in given:
            assert process.stdout
            try:
                yield from pickle.load(process.stdout)
            except (EOFError, pickle.UnpicklingError):
                raise MachineError(
                    f"a review's process died (status {process.wait()}); is the machine short of memory?"
                ) from None


@contextmanager
def judging(jobs: int, seed: str) -> Iterator[Judges]:
    judges = Judges(jobs, seed)
    try:
        yield judges
    finally:
        for process in judges.processes:
            process.stop()
            assert process.stdout
            process.stdout.close()


def _tasks(
    turns: Sequence[Turn], effort_for: Callable[[View], Effort], jobs: int
) -> Iterator[tuple[list[Turn], Effort]]:
    """Runs of turns with one rule set and one effort, in a number that the jobs can share evenly."""
    for (_, effort), alike in groupby(turns, key=lambda turn: (turn.view.rules, effort_for(turn.view))):
        run = list(alike)
        size = math.ceil(len(run) / (jobs * math.ceil(len(run) / (jobs * _MOST_TURNS_A_TASK))))
        yield from ((run[start : start + size], effort) for start in range(0, len(run), size))
