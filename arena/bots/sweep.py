"""A program that removes one worker's leftovers: `sweep LEAGUE WORKER [containers]`."""

import contextlib
import os
import sys
from typing import NoReturn

from arena.bots.engine import find_engine
from arena.bots.leftovers import Owner, remove_leftovers
from arena.errors import MachineError


def become_sweeper(owner: Owner, has_containers: bool) -> NoReturn:
    """Replacing the process stops all of its threads at once, so none starts a bot behind the sweep."""
    arguments = [owner.league, owner.worker, *(["containers"] if has_containers else [])]
    os.execv(sys.executable, [sys.executable, "-P", "-m", __name__, *arguments])


def main(league: str, worker: str, containers: str = "") -> None:
    engine = None
    with contextlib.suppress(MachineError):
        engine = find_engine() if containers else None
    remove_leftovers(Owner(league, worker), engine)


if __name__ == "__main__":
    main(*sys.argv[1:])
