"""A worker process: it is sent units, and replies with each one's results and then `None`."""

import gc
import sys
from collections.abc import Iterator

from arena.bots.running.cleanup import Owner
from arena.bots.running.own_process import answer_parent, become_cleaner, messages_from_parent
from arena.execution.play_unit import play_unit
from arena.execution.units import Unit


def main() -> None:
    owner, has_containers = Owner(*sys.argv[1:]), False
    # A circuit makes and drops thousands of objects, and hardly a cycle among them.
    gc.freeze()
    gc.set_threshold(50_000)

    def play(unit: Unit) -> Iterator[object]:
        nonlocal has_containers
        has_containers |= unit.has_containers
        yield from play_unit(unit, owner)
        yield None

    answer_parent(messages_from_parent(lambda: become_cleaner(owner, has_containers)), play)


if __name__ == "__main__":
    main()
