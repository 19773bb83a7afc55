"""Cleaning up after one worker, in a process that can outlive the arena."""

import contextlib
import os
import subprocess
import sys
from collections.abc import Iterable
from time import monotonic
from typing import NoReturn

from arena.bots.running.cleanup import Owner, remove_leftovers
from arena.bots.sandbox.engine import find_engine
from arena.errors import MachineError


def become_cleaner(worker: Owner, has_containers: bool) -> NoReturn:
    """Replace this process with a cleaner. That stops all of its threads, so none starts another bot."""
    os.execv(sys.executable, _command(worker, has_containers))


def remove_containers_in_background(workers: Iterable[Owner], deadline: float) -> None:
    """Start a cleaner for each worker, and wait for them until the deadline. Slow ones go on alone."""
    nowhere = subprocess.DEVNULL
    cleaners = [
        subprocess.Popen(
            _command(worker, True), stdin=nowhere, stdout=nowhere, stderr=nowhere, start_new_session=True
        )
        for worker in workers
    ]
    for cleaner in cleaners:
        with contextlib.suppress(subprocess.TimeoutExpired):
            cleaner.wait(deadline - monotonic())


def main(league: str, worker: str, containers: str = "") -> None:
    engine = None
    with contextlib.suppress(MachineError):
        engine = find_engine() if containers else None
    remove_leftovers(Owner(league, worker), engine)


def _command(worker: Owner, has_containers: bool) -> list[str]:
    arguments = [worker.league, worker.worker, *(["containers"] if has_containers else [])]
    return [sys.executable, "-P", "-m", __name__, *arguments]


if __name__ == "__main__":
    main(*sys.argv[1:])
