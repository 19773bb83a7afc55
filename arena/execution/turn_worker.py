"""A worker that answers single turns for one bot, at people's tables. Messages are pickled both ways."""

import logging
import sys
from functools import partial

from arena.bots.program import AttachedProgram, ImageProgram
from arena.bots.running.cleanup import Owner
from arena.bots.running.launcher import Launcher
from arena.bots.running.own_process import become_cleaner, messages_from_parent
from arena.execution.turn_messages import BotSetup, Leave, Reply, SeatTurn, Start, Started
from arena.execution.worker import send_to_parent
from arena.referee.bot_health import BotHealth
from arena.referee.player import Failure
from arena.referee.supervisor import Supervisor
from arena.user_messages.errors import ArenaError, MachineError

_OWN_MEMORY_MB = 40


class _Places:
    def __init__(self, launcher: Launcher, setup: BotSetup) -> None:
        self._launcher, self._setup = launcher, setup
        self._supervisors: dict[int, Supervisor] = {}

    def answer(self, message: Start | SeatTurn) -> Reply:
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

    def leave(self, message: Leave) -> None:
        for place, table in message.tables_by_place.items():
            if supervisor := self._supervisors.get(self._place(place)):
                supervisor.leave(table)

    def _place(self, place: int) -> int:
        return 0 if isinstance(self._setup.program, AttachedProgram) else place


def main() -> None:
    owner, has_containers = Owner(*sys.argv[1:]), False
    logging.getLogger("arena").addHandler(logging.StreamHandler())
    messages = messages_from_parent(lambda: become_cleaner(owner, has_containers))
    setup: BotSetup = messages.get()
    has_containers = isinstance(setup.program, ImageProgram)
    with Launcher(setup.terms.rules, setup.terms.clock, setup.terms.sandbox, owner) as launcher:
        places = _Places(launcher, setup)
        while True:
            if isinstance(message := messages.get(), Leave):
                places.leave(message)
                continue
            try:
                send_to_parent(places.answer(message))
            except BrokenPipeError:
                pass  # The parent has gone, and this process is about to become a cleaner.
            except ArenaError as error:
                send_to_parent(error)
            except OSError as error:
                send_to_parent(MachineError(f"a worker failed: {error}"))


if __name__ == "__main__":
    main()
