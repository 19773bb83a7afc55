"""A running bot, as the operating system sees it."""

import contextlib
import errno
import os
import signal
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path

from arena.bots.program import Transport
from arena.bots.running.memory import ProcessTree, count_memory_kills
from arena.bots.running.output import Output
from arena.referee.player import Failure, PlayerFailedError
from arena.user_messages.errors import MachineError

_MACHINE_IS_SHORT = (errno.EAGAIN, errno.EMFILE, errno.ENFILE, errno.ENOMEM)


class BotProcess:
    """A child in a session of its own: Ctrl-C does not reach it, and its children end with it."""

    def __init__(
        self, command: Sequence[str], env: Mapping[str, str], folder: Path | None, transport: Transport
    ) -> None:
        talks = transport == "stdio"
        self._earlier_memory_kills = count_memory_kills()
        try:
            self.popen = subprocess.Popen(
                command,
                bufsize=0,
                cwd=folder,
                env=env,
                stdin=subprocess.PIPE if talks else subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE if talks else subprocess.STDOUT,
                start_new_session=True,
            )
        except OSError as error:
            if error.errno in _MACHINE_IS_SHORT:
                raise MachineError(f"this machine could not start a process: {error.strerror}") from None
            raise PlayerFailedError(
                Failure("no-start", f"could not run {command[0]}: {error.strerror}")
            ) from None
        log = self.popen.stderr if talks else self.popen.stdout
        assert log
        self.output = Output(log)

    def said_hello(self) -> None:
        """Note that the bot has finished starting. A container begins to guard its CPU then."""

    def peak_mb(self, tree: ProcessTree) -> float:
        return tree.peak_mb([self.popen.pid])

    def begin_turn(self) -> None:
        self.output.hurry()

    def end_turn(self) -> None:
        self.output.slow_down()

    def seconds_held_up(self, since: float) -> float:
        """How many seconds of the wait since this Unix time the machine caused, and not the bot."""
        return 0.0

    def has_exited(self, within: float = 0) -> bool:
        if within:
            with contextlib.suppress(subprocess.TimeoutExpired):
                self.popen.wait(within)
        return self.popen.poll() is not None

    def cause_of_death(self) -> str | None:
        """Why it ended, or `None` if it is running. Raises `MachineError` if the bot is not to blame."""
        status = self.popen.poll()
        if status is None:
            return None
        if status < 0:
            if -status == signal.SIGKILL and count_memory_kills() > self._earlier_memory_kills:
                raise MachineError(
                    "this machine ran out of memory, and ended a bot; give a smaller --memory-mb"
                )
            return f"was killed by signal {-status} ({signal.strsignal(-status)})"
        return f"exited with status {status}"

    def stop(self, grace: float = 0) -> None:
        self.output.hurry()
        self.has_exited(within=grace)
        if hasattr(os, "killpg"):
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(self.popen.pid, signal.SIGKILL)
        self.popen.kill()
        self.popen.wait()
        self.output.finish()
