"""A bot's process and its stream, which together are the referee's `Player`."""

import time

from arena.bots.running.output import FAULT_BYTES
from arena.bots.running.process import BotProcess
from arena.bots.transport.link import GarbledError, HungUpError, Link
from arena.protocol.wire import pb
from arena.records.record import FaultKind
from arena.referee.clock import wait_for
from arena.referee.player import Failure, PlayerFailedError
from arena.user_messages.text import printable

# A dying process closes its stream a moment before it has an exit status.
_SECONDS_TO_DIE = 2.0


class RunningBot:
    """The referee's `Player` for one bot process. An attached bot has a link but no `process`."""

    def __init__(self, link: Link, process: BotProcess | None) -> None:
        self.link = link
        self.process = process
        self.max_tables = 1
        self.start_seconds = 0.0
        self.stopped = False

    def await_hello(self, seconds: float) -> None:
        try:
            message, self.start_seconds = self._receive(seconds, "say hello")
        except PlayerFailedError as error:
            raise PlayerFailedError(error.failure._replace(kind="no-start")) from None
        self.max_tables = message.hello.max_tables or 1
        if self.process:
            self.process.said_hello()
            self.process.end_turn()

    def ask(self, request: bytes, seconds: float) -> tuple[pb.Reply, float]:
        if self.process:
            self.process.begin_turn()
        self.link.send(request)
        message, spent = self._receive(seconds, "answer")
        if not message.HasField("reply"):
            raise self.fail("protocol", "sent something other than a Reply")
        if self.process:
            self.process.end_turn()
        return message.reply, spent

    def fail(self, kind: FaultKind, reason: str) -> PlayerFailedError:
        try:
            if self.process:
                self.process.cause_of_death()  # Raises if the engine failed, and not the bot.
        finally:
            self.stop()
        # A reason can quote the bot, and the store refuses half of a surrogate pair.
        return PlayerFailedError(Failure(kind, printable(reason), self.output()))

    def output(self) -> str:
        return self.process.output.tail(FAULT_BYTES) if self.process else ""

    def stop(self) -> None:
        if not self.stopped:
            self.stopped = True
            try:
                if self.process:
                    self.process.stop()
            finally:
                self.link.close()

    def _receive(self, seconds: float, due_to: str) -> tuple[pb.BotMessage, float]:
        since = time.time()
        try:
            message, spent = wait_for(self._poll, seconds)
            if message is None and self.process:
                message, _ = wait_for(self._poll, min(seconds, self.process.seconds_held_up(since)))
        except GarbledError as error:
            raise self.fail("protocol", str(error)) from None
        except HungUpError:
            died = self.process and self.process.has_exited(_SECONDS_TO_DIE) and self.process.cause_of_death()
            raise self.fail("crash", f"{died or 'closed its stream'} when it was due to {due_to}") from None
        if message is None:
            raise self.fail("timeout", f"did not {due_to} within {seconds * 1000:,.0f} ms")
        return message, spent

    def _poll(self, seconds: float) -> pb.BotMessage | None:
        message = self.link.receive(seconds)
        if message is None and self.process and self.process.has_exited():
            raise HungUpError
        return message
