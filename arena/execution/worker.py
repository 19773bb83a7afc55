"""A worker process: pickled units in on standard input, pickled results out on standard output."""

import gc
import logging
import os
import pickle
import queue
import sys
import threading
import traceback

from arena.bots.running.background_cleanup import become_cleaner
from arena.bots.running.cleanup import Owner
from arena.errors import ArenaError, MachineError
from arena.execution.play_unit import play_unit
from arena.execution.units import Notice, Unit


class _ToCoordinator(logging.Handler):
    """Sends what is logged here to the coordinator, which alone decides what the user is shown."""

    def emit(self, record: logging.LogRecord) -> None:
        _send(Notice(record.levelno, record.getMessage()))


def main() -> None:
    owner = Owner(*sys.argv[1:])
    # A circuit makes and drops thousands of objects, and hardly a cycle among them.
    gc.freeze()
    gc.set_threshold(50_000)
    logging.getLogger("arena").addHandler(_ToCoordinator())
    units: queue.SimpleQueue[Unit] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(owner, units), daemon=True).start()
    while True:
        unit = units.get()
        try:
            for results in play_unit(unit, owner):
                _send(results)
            _send(None)
        except BrokenPipeError:
            pass  # The coordinator has gone, and `_listen` is about to see it.
        except ArenaError as error:
            _send(error)
        except OSError as error:
            _send(MachineError(f"a worker failed: {error}"))
        except Exception as error:
            _send(MachineError(f"a worker failed: {error!r}", traceback.format_exc()))


def _listen(owner: Owner, units: "queue.SimpleQueue[Unit]") -> None:
    has_containers = False
    try:
        while True:
            unit: Unit = pickle.load(sys.stdin.buffer)
            has_containers |= unit.has_containers
            units.put(unit)
    except (EOFError, pickle.UnpicklingError):
        become_cleaner(owner, has_containers)  # The coordinator was killed.
    finally:
        os._exit(0)


def _send(message: object) -> None:
    pickle.dump(message, sys.stdout.buffer)
    sys.stdout.buffer.flush()


if __name__ == "__main__":
    main()
