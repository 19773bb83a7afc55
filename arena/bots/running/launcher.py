"""Starts bot processes, and ends them all."""

import asyncio
import logging
import math
import os
import secrets
import socket
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import fmean
from time import monotonic
from typing import Self

from arena.bots.cost import Cost
from arena.bots.options import environment
from arena.bots.program import AttachedProgram, ImageProgram, LocalProgram, LogOptions, Program, runnable
from arena.bots.running.cleanup import Owner, remove_leftovers
from arena.bots.running.logs import LogFile, TracedLink, new_log
from arena.bots.running.memory import ProcessTree
from arena.bots.running.process import BotProcess
from arena.bots.running.running_bot import RunningBot
from arena.bots.sandbox.container import Containers
from arena.bots.sandbox.engine import find_engine
from arena.bots.sandbox.limits import Sandbox
from arena.bots.transport.grpc_link import GrpcLink
from arena.bots.transport.stdio_link import StdioLink
from arena.protocol.rules_message import rules_to_message
from arena.protocol.wire import REVISION, pb
from arena.referee.clock import Clock
from arena.referee.player import Failure, PlayerFailedError
from arena.rules.ruleset import Rules
from arena.user_messages.errors import MachineError
from arena.user_messages.text import printable

_log = logging.getLogger(__name__)

# Time for a local bot to flush its output, or write a profile, once its stream has ended.
_SECONDS_TO_EXIT = 1.0

# What a shell, `env` or the dynamic linker exits with when a program or a library is not there to run.
_NOT_RUN = 126, 127


class CannotRunError(MachineError):
    """A bot's program did not start, for want of something on this machine."""

    failure: Failure

    @classmethod
    def of(cls, label: str, failure: Failure) -> Self:
        error = cls(
            f"{label} cannot be run on this machine: it {failure.reason}. No game is charged to it; "
            "install what is missing, or mend PATH, and run this command again",
            failure.output,
        )
        error.failure = failure
        return error


class Launcher:
    """Starts bot processes. Nothing that it starts outlives its `with` block."""

    def __init__(self, rules: Rules, clock: Clock, sandbox: Sandbox, owner: Owner | None = None) -> None:
        self._clock = clock
        self._sandbox = sandbox
        self._owner = owner or Owner.one_off().new_worker()
        welcome = pb.Welcome(rules=rules_to_message(rules), revision=REVISION)
        if clock.running:
            welcome.clock.CopyFrom(pb.Clock(move_ms=clock.move_ms, reserve_ms=clock.reserve_ms))
        self._welcome = pb.RefereeMessage(welcome=welcome).SerializeToString()
        self._running: defaultdict[str, list[RunningBot]] = defaultdict(list)
        self._start_seconds: defaultdict[str, list[float]] = defaultdict(list)
        self._containers: Containers | None = None

    def __enter__(self) -> Self:
        self._loop = asyncio.new_event_loop()
        self._sockets = self._owner.make_socket_folder()
        return self

    def __exit__(self, error_type: object, *_: object) -> None:
        try:
            self._stop_all(0 if error_type else _SECONDS_TO_EXIT)
        finally:
            if self._containers:
                self._containers.close()
            remove_leftovers(self._owner, self._containers.engine if self._containers else None)
            self._loop.close()

    def launch(self, label: str, program: Program) -> RunningBot:
        """Start a new process of the bot, and wait for its hello."""
        started, bot = monotonic(), None
        try:
            bot = self._attach(program) if isinstance(program, AttachedProgram) else self._start(program)
            self._running[label] = [*(other for other in self._running[label] if not other.stopped), bot]
            if program.logs:
                self._keep_logs(label, bot, program.logs)
            bot.await_hello(math.inf if isinstance(program, AttachedProgram) else self._clock.start_seconds)
        except PlayerFailedError as error:
            failure = error.failure
            if program.advice:
                failure = failure._replace(reason=printable(f"{failure.reason}; {program.advice}"))
            if _is_the_machines_doing(program, bot):
                raise CannotRunError.of(label, failure) from None
            raise PlayerFailedError(failure) from None
        self._start_seconds[label].append(monotonic() - started)
        return bot

    def costs(self) -> dict[str, Cost]:
        """The memory and the start-up time of each bot that has a process running."""
        tree, costs = ProcessTree(), {}
        for label, bots in self._running.items():
            if live := [bot for bot in bots if not bot.stopped]:
                memory_mb = max(bot.process.peak_mb(tree) if bot.process else 0.0 for bot in live)
                costs[label] = Cost(
                    memory_mb, fmean(self._start_seconds[label]), max_tables=live[0].max_tables
                )
        return costs

    def outputs(self) -> dict[str, str]:
        """The end of what one process of each bot has printed."""
        return {
            label: max((bot.process.output.tail() for bot in bots if bot.process), key=len, default="")
            for label, bots in self._running.items()
        }

    def dismiss_all(self) -> dict[str, str]:
        """End every process, and return their last `outputs`."""
        self._stop_all(_SECONDS_TO_EXIT)
        outputs = self.outputs()
        self._running.clear()
        return outputs

    def _keep_logs(self, label: str, bot: RunningBot, logs: LogOptions) -> None:
        log = new_log(logs.folder, label)
        if bot.process:
            bot.process.output.copy_to(LogFile(log).write)
        if logs.trace:
            bot.link = TracedLink(bot.link, LogFile(log.with_suffix(".jsonl")), self._welcome)

    def _stop_all(self, grace: float) -> None:
        live = [bot for bots in self._running.values() for bot in bots if not bot.stopped]
        try:
            for bot in live:
                bot.stopped = True
                bot.link.close()
        finally:
            with ThreadPoolExecutor(max_workers=8) as threads:
                list(threads.map(lambda bot: bot.process and bot.process.stop(grace), live))

    def _start(self, program: LocalProgram | ImageProgram) -> RunningBot:
        if program.transport == "stdio":
            process = self._process(program, None, "")
            assert process.popen.stdin
            assert process.popen.stdout
            return RunningBot(StdioLink(process.popen.stdin, process.popen.stdout, self._welcome), process)
        token = secrets.token_hex(16)
        listen: Path | str = (
            self._sockets / secrets.token_hex(4) if hasattr(socket, "AF_UNIX") else "127.0.0.1:0"
        )
        link = GrpcLink(self._loop, listen, token, self._welcome)
        try:
            return RunningBot(link, self._process(program, link.address, token))
        except BaseException:
            link.close()
            raise

    def _process(self, program: LocalProgram | ImageProgram, address: str | None, token: str) -> BotProcess:
        if isinstance(program, ImageProgram):
            self._containers = self._containers or Containers(
                find_engine(), self._sandbox, self._owner, self._sockets
            )
            socket_file = Path(address.removeprefix("unix:")) if address else None
            return self._containers.start(program, socket_file, token)
        env = {**os.environ, "PYTHONUNBUFFERED": "1", **program.env}
        env |= environment(program.options) | self._owner.environment()
        if address:
            env |= {"ARENA_ADDRESS": address, "ARENA_TOKEN": token}
        return BotProcess(runnable(program.command, program.folder), env, program.folder, program.transport)

    def _attach(self, program: AttachedProgram) -> RunningBot:
        token = secrets.token_hex(16)
        link = GrpcLink(self._loop, program.listen, token, self._welcome, patient=True)
        _log.warning(
            "Waiting for a bot. Start it with:\n  ARENA_ADDRESS=%s ARENA_TOKEN=%s", link.address, token
        )
        return RunningBot(link, None)


def _is_the_machines_doing(program: Program, bot: RunningBot | None) -> bool:
    """Whether a failed start is no fault of the bot. A bot in the sandbox cannot claim this by its status."""
    if bot is None:
        return True
    if not isinstance(program, LocalProgram) or not bot.process:
        return False
    return program.is_reference or bot.process.popen.returncode in _NOT_RUN
