"""A worker that answers single turns for one bot, at people's tables."""

import sys
from collections.abc import Iterator
from functools import partial

from arena.bots.program import AttachedProgram, ImageProgram
from arena.bots.running.cleanup import Owner
from arena.bots.running.launcher import Launcher
from arena.bots.running.own_process import answer_parent, become_cleaner, messages_from_parent
from arena.execution.turn_workers import BotSetup, Leave, Reply, SeatTurn, Start, Started
from arena.referee.bot_health import BotHealth
from arena.referee.player import Failure
from arena.referee.supervisor import Supervisor

_OWN_MEMORY_MB = 40


class _Places:
    def __init__(self, launcher: Launcher, setup: BotSetup) -> None:
        self._launcher, self._setup = launcher, setup
        self._supervisors: dict[int, Supervisor] = {}

    def replies_to(self, message: Start | SeatTurn | Leave) -> Iterator[Reply]:
        if not isinstance(message, Leave):
            yield self._answer(message)
            return
        for place, table in message.tables_by_place.items():
            if supervisor := self._supervisors.get(self._place(place)):
                supervisor.leave(table)

    def _answer(self, message: Start | SeatTurn) -> Reply:
        label, program, terms = self._setup
        if (place := self._place(message.place)) not in self._supervisors:
            launch = partial(self._launcher.launch, label, program)
            self._supervisors[place] = Supervisor(launch, terms.clock, BotHealth(terms.clock))
        supervisor = self._supervisors[place]
        if isinstance(message, Start):
            max_tables = supervisor.max_tables()
            each_mb = sum(cost.memory_mb for cost in self._launcher.costs().values())
            return Started(max_tables, _OWN_MEMORY_MB + each_mb * len(self._supervisors))
        if message.view is None:
            supervisor.seem_to_think([message.kind])
            return None
        (answer,) = supervisor.ask([message.table], [message.view], [message.kind])
        if not isinstance(answer, Failure):
            return answer.SerializeToString()
        del self._supervisors[place]  # Its process has ended, and the next game must not find it cut off.
        return answer

    def _place(self, place: int) -> int:
        return 0 if isinstance(self._setup.program, AttachedProgram) else place


def main() -> None:
    owner, has_containers = Owner(*sys.argv[1:]), False
    messages = messages_from_parent(lambda: become_cleaner(owner, has_containers))
    setup: BotSetup = messages.get()
    has_containers = isinstance(setup.program, ImageProgram)
    with Launcher(setup.terms.rules, setup.terms.clock, setup.terms.sandbox, owner) as launcher:
        answer_parent(messages, _Places(launcher, setup).replies_to)


if __name__ == "__main__":
    main()
