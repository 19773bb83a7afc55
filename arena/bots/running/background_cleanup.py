"""Removing one worker's leftovers from a process of its own: `sweep LEAGUE WORKER [containers]`."""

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
    """Replacing the process stops all of its threads at once, so none starts a bot behind the sweep."""
    os.execv(sys.executable, _command(worker, has_containers))


def remove_containers_in_background(workers: Iterable[Owner], deadline: float) -> None:
    """An engine can need far longer than the deadline, and the cleaners then outlive the arena."""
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
