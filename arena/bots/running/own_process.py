"""The arena's own child processes: workers, a server's background tasks, and cleaners.

A parent pickles messages to a child's standard input. If it is killed, the child sees that input close.
A worker pickles its replies to its standard output.
"""

import contextlib
import logging
import os
import pickle
import queue
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable, Iterable, Mapping
from time import monotonic
from typing import Any, NamedTuple, NoReturn

from arena.bots.running.cleanup import Owner, remove_leftovers
from arena.bots.sandbox.engine import engine_if_any
from arena.user_messages.errors import ArenaError, MachineError

_log = logging.getLogger(__name__)


class OwnProcess(subprocess.Popen[bytes]):
    """A module that is run in a session of its own, so that Ctrl-C reaches its parent alone."""

    def __init__(
        self, module: str, *arguments: str, env: Mapping[str, str] | None = None, **streams: Any
    ) -> None:
        command, env = _command(module, *arguments), {**os.environ, **(env or {})}
        super().__init__(command, stdin=subprocess.PIPE, env=env, start_new_session=True, **streams)

    def send(self, message: object) -> None:
        assert self.stdin
        with contextlib.suppress(BrokenPipeError):  # The parent learns of its death by its exit.
            pickle.dump(message, self.stdin)
            self.stdin.flush()

    def stop(self, grace: float = 0) -> None:
        """End it, and give it `grace` seconds to do so itself."""
        assert self.stdin
        if grace:
            self.terminate()
            with contextlib.suppress(subprocess.TimeoutExpired):
                self.wait(grace)
        self.kill()
        self.wait()
        with contextlib.suppress(BrokenPipeError):
            self.stdin.close()


class Worker(OwnProcess):
    """A module that runs `answer_parent`. It is given its owner, whose mark all that it starts will carry."""

    def __init__(self, module: str, owner: Owner, env: Mapping[str, str] | None = None) -> None:
        self.owner, env = owner, {**(env or {}), **owner.environment()}
        super().__init__(module, owner.league, owner.worker, env=env, stdout=subprocess.PIPE)

    def close(self) -> None:
        """Stop it, from the thread that receives its replies."""
        with self:
            self.stop()

    def receive(self, shown_as: str = "a worker") -> Any:
        """Its next reply. What it has logged is logged here, and its error or its death is raised."""
        assert self.stdout
        try:
            while isinstance(reply := pickle.load(self.stdout), _Notice):
                _log.log(reply.level, "%s", reply.text)
        except (EOFError, pickle.UnpicklingError):
            reply = MachineError(f"{shown_as} died (status {self.wait()}); is the machine short of memory?")
        if isinstance(reply, ArenaError):
            raise reply
        return reply


class _Notice(NamedTuple):
    level: int
    text: str


class _ToParent(logging.Handler):
    """Sends what a worker logs to its parent, which alone decides what the user is shown."""

    def emit(self, record: logging.LogRecord) -> None:
        _send_to_parent(_Notice(record.levelno, record.getMessage()))


def answer_parent(
    messages: "queue.SimpleQueue[Any]", replies_to: Callable[[Any], Iterable[object]]
) -> NoReturn:
    """A worker's main loop: send the replies to each message, or the error that stops them."""
    logging.getLogger("arena").addHandler(_ToParent())
    while True:
        try:
            for reply in replies_to(messages.get()):
                _send_to_parent(reply)
        except BrokenPipeError:
            pass  # The parent has gone, and this process is about to end or become a cleaner.
        except ArenaError as error:
            _send_to_parent(error)
        except OSError as error:
            _send_to_parent(MachineError(f"a worker failed: {error}"))
        except Exception as error:
            _send_to_parent(MachineError(f"a worker failed: {error!r}", traceback.format_exc()))


def _send_to_parent(reply: object) -> None:
    pipe = sys.stdout.buffer  # noqa: TID251 (it is no terminal)
    pickle.dump(reply, pipe)
    pipe.flush()


def messages_from_parent(when_orphaned: Callable[[], None]) -> "queue.SimpleQueue[Any]":
    """In a child, what its parent sends. If the parent goes, `when_orphaned` runs and the child exits."""
    messages: queue.SimpleQueue[Any] = queue.SimpleQueue()

    def listen() -> None:
        try:
            # Not `sys.stdin`: Python aborts at exit if a thread is still reading that.
            with open(sys.stdin.fileno(), "rb", closefd=False) as parent:
                while True:
                    messages.put(pickle.load(parent))
        except (EOFError, pickle.UnpicklingError):
            when_orphaned()
        finally:
            os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    return messages


def become_cleaner(owner: Owner, has_containers: bool) -> None:
    """Replace this process with a cleaner. That stops all of its threads, so none starts another bot."""
    os.execv(sys.executable, _command(__name__, owner.league, owner.worker, str(has_containers)))


def remove_containers_in_background(owners: Iterable[Owner], deadline: float) -> None:
    """Start a cleaner for each owner, and wait for them until the deadline. Slow ones go on alone."""
    silent = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    cleaners = [OwnProcess(__name__, each.league, each.worker, "True", env=None, **silent) for each in owners]
    for cleaner in cleaners:
        with contextlib.suppress(subprocess.TimeoutExpired):
            cleaner.communicate(timeout=deadline - monotonic())


def _command(module: str, *arguments: str) -> list[str]:
    # -P keeps the current folder, which may hold strangers' files, off the import path.
    return [sys.executable, "-P", "-m", module, *arguments]


if __name__ == "__main__":
    league, worker, has_containers = sys.argv[1:]
    remove_leftovers(Owner(league, worker), engine_if_any() if has_containers == "True" else None)
