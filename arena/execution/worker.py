"""A worker process: pickled units in on standard input, pickled results out on standard output."""

import gc
import logging
import pickle
import sys
import traceback

from arena.bots.running.cleanup import Owner
from arena.bots.running.own_process import become_cleaner, messages_from_parent
from arena.execution.play_unit import play_unit
from arena.execution.units import Notice, Unit
from arena.user_messages.errors import ArenaError, MachineError


class _ToCoordinator(logging.Handler):
    """Sends what is logged here to the coordinator, which alone decides what the user is shown."""

    def emit(self, record: logging.LogRecord) -> None:
        send_to_parent(Notice(record.levelno, record.getMessage()))


def main() -> None:
    owner = Owner(*sys.argv[1:])
    # A circuit makes and drops thousands of objects, and hardly a cycle among them.
    gc.freeze()
    gc.set_threshold(50_000)
    logging.getLogger("arena").addHandler(_ToCoordinator())
    has_containers = False
    units = messages_from_parent(lambda: become_cleaner(owner, has_containers))
    while True:
        unit: Unit = units.get()
        has_containers |= unit.has_containers
        try:
            for results in play_unit(unit, owner):
                send_to_parent(results)
            send_to_parent(None)
        except BrokenPipeError:
            pass  # The coordinator has gone, and this process is about to become a cleaner.
        except ArenaError as error:
            send_to_parent(error)
        except OSError as error:
            send_to_parent(MachineError(f"a worker failed: {error}"))
        except Exception as error:
            send_to_parent(MachineError(f"a worker failed: {error!r}", traceback.format_exc()))


def send_to_parent(message: object) -> None:
    pickle.dump(message, sys.stdout.buffer)
    sys.stdout.buffer.flush()


if __name__ == "__main__":
    main()
