"""Which cores the jobs run on."""

import os
from collections.abc import Iterable

from arena.bots.program import LocalProgram, Program


def all_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def own_cores(jobs: int, programs: Iterable[Program]) -> list[int]:
    """A core for each job, to which its worker and bots are kept; or none, if they are to run anywhere.

    They take turns, and waking another core for every request is slow. With cores to spare, a bot's
    threads may want them; and a container's share is the sandbox's to set.
    """
    all_local = all(isinstance(program, LocalProgram) for program in programs)
    if all_local and jobs == all_cores() and hasattr(os, "sched_setaffinity"):
        return sorted(os.sched_getaffinity(0))
    return []
