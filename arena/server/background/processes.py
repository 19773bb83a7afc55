"""The server's background processes: starting them, restarting any that dies, and their main loop.

They are processes so that no page waits for them, and so that one can be killed for its memory alone.
"""

import contextlib
import gc
import logging
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NoReturn, get_args

from filelock import FileLock

from arena.bots.running.cleanup import Owner, remove_leftovers
from arena.bots.running.own_process import OwnProcess, become_cleaner, messages_from_parent
from arena.bots.sandbox.engine import engine_if_any
from arena.files.writing import write_whole
from arena.league.folder import Folder
from arena.league.opening import open_league
from arena.matches.interruption import interrupt_on
from arena.server.background.slots import Slots
from arena.server.background.status import StatusFile, Task
from arena.server.live_league import LiveLeague
from arena.user_messages.errors import ArenaError

_log = logging.getLogger("arena")

_SECONDS_BETWEEN_LOOKS = 1
_SECONDS_AFTER_A_FAILURE = 3
_SECONDS_TO_STOP = 10


@dataclass(frozen=True, slots=True)
class TaskOptions:
    """The options of `arena serve` that each background process is given."""

    folder: Folder
    slots: Slots
    trusted: bool


@contextlib.contextmanager
def in_background(options: TaskOptions) -> Iterator[None]:
    """Keep a process running for each task. If this one is killed, they see their input close, and end."""
    stopping = threading.Event()
    keepers = [threading.Thread(target=_keep, args=(task, options, stopping)) for task in get_args(Task)]
    for keeper in keepers:
        keeper.start()
    try:
        yield
    finally:
        stopping.set()
        for keeper in keepers:
            keeper.join()


def _keep(task: Task, options: TaskOptions, stopping: threading.Event) -> None:
    while not stopping.is_set():
        (process := OwnProcess(__name__, task)).send(options)
        while process.poll() is None and not stopping.wait(_SECONDS_BETWEEN_LOOKS):
            pass
        process.stop(_SECONDS_TO_STOP)
        if not stopping.is_set():
            problem = f"its process ended with status {process.returncode}, and is being started again"
            StatusFile(options.folder, task).say("Starting", problem)
            stopping.wait(_SECONDS_AFTER_A_FAILURE)


def _main(task: Task) -> None:
    builder = Owner.one_off() if task == "uploads" else None

    def clean_up() -> None:
        if builder:  # The workers that play clean up for themselves.
            become_cleaner(builder, has_containers=not options.trusted)

    options: TaskOptions = messages_from_parent(clean_up).get()
    folder = options.folder
    interrupt_on(signal.SIGTERM)
    gc.set_threshold(50_000)
    _log.addHandler(logging.StreamHandler())
    status = StatusFile(folder, task)
    try:
        # The lock waits for the process of a server that was just killed, or a command that checks an upload.
        with (
            FileLock(folder.task_lock(task)),
            open_league(folder) as league,
            _owning_builds(folder, builder) if builder else contextlib.nullcontext(),
        ):
            _repeat(_step_of(task, LiveLeague(league), status, options), status)
    except ArenaError as error:
        status.say("Starting", str(error))
    except KeyboardInterrupt:
        pass
    os._exit(0)  # The thread that reads standard input would hold Python up.


def _step_of(task: Task, live: LiveLeague, status: StatusFile, options: TaskOptions) -> Callable[[], bool]:
    if task == "uploads":
        from arena.server.background.checking_uploads import CheckingUploads

        return CheckingUploads(live, status, options.slots, options.trusted).step
    if task == "playing":
        from arena.server.background.playing import Playing

        return Playing(live, status, options.slots, options.trusted).step
    from arena.server.background.pages import Pages

    os.nice(5)  # Rating can wait, and a bot's clock cannot.
    return Pages(live, status).step


def _repeat(step: Callable[[], bool], status: StatusFile) -> NoReturn:
    while True:
        try:
            if not step():
                time.sleep(_SECONDS_BETWEEN_LOOKS)
        except (ArenaError, OSError) as error:
            status.say("Waiting", str(error))
            time.sleep(_SECONDS_AFTER_A_FAILURE)


def _owning_builds(folder: Folder, builder: Owner) -> contextlib.AbstractContextManager[None]:
    """Remove what the last uploads process left running, and mark this one's builds for the next."""
    note = folder.serving / "uploads.owner"
    if note.exists() and (earlier := note.read_text()):
        remove_leftovers(Owner(earlier), engine_if_any())
    write_whole(note, builder.league)
    return builder.adopting()


if __name__ == "__main__":
    _main(next(task for task in get_args(Task) if task == sys.argv[1]))
