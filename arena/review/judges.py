"""The processes that judge moves. Each is sent views and moves, and never a game's hidden cards."""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import cycle, groupby

from arena.bots.running.cleanup import Owner
from arena.bots.running.own_process import Worker
from arena.bots.sources.reference import ONE_THREAD
from arena.review.turns import Turn
from arena.review.verdicts import Effort, Verdict
from arena.sdk.view import View

_MOST_TURNS_A_TASK = 48


class Judges:
    def __init__(self, jobs: int, seed: str) -> None:
        self._jobs, self._seed = jobs, seed
        self._processes: list[Worker] = []

    def verdicts(self, turns: Sequence[Turn], effort: Callable[[View], Effort]) -> Iterator[Verdict]:
        """A verdict on each turn, in order. It does not depend on the other turns, or on the jobs."""
        tasks = list(_tasks(turns, effort, self._jobs))
        while len(self._processes) < min(self._jobs, len(tasks)):
            self._processes.append(Worker("arena.review.judging", Owner.one_off().new_worker(), ONE_THREAD))
        given = list(zip(tasks, cycle(self._processes)))
        for task, process in given:
            process.send((*task, self._seed))
        for _, process in given:
            yield from process.receive("a review's process")

    def close(self) -> None:
        for process in self._processes:
            process.close()


def _tasks(
    turns: Sequence[Turn], effort_for: Callable[[View], Effort], jobs: int
) -> Iterator[tuple[list[Turn], Effort]]:
    """Runs of turns with one rule set and one effort, in a number that the jobs can share evenly."""
    for (_, effort), alike in groupby(turns, key=lambda turn: (turn.view.rules, effort_for(turn.view))):
        run = list(alike)
        size = math.ceil(len(run) / (jobs * math.ceil(len(run) / (jobs * _MOST_TURNS_A_TASK))))
        yield from ((run[start : start + size], effort) for start in range(0, len(run), size))
