"""What the referee needs of a bot process."""

from collections.abc import Callable
from typing import NamedTuple, Protocol, TypeAlias, final

from arena.protocol.wire import pb
from arena.records.record import FaultKind


@final
class Failure(NamedTuple):
    """Why a turn has no move. `reason` follows the word "it", and `output` is the end of the bot's log."""

    kind: FaultKind
    reason: str
    output: str = ""


class PlayerFailedError(Exception):
    """The bot's process is at fault, and has been stopped. The arena's own failures are `MachineError`."""

    def __init__(self, failure: Failure) -> None:
        super().__init__(failure.reason)
        self.failure = failure


class Player(Protocol):
    """One bot process that has said hello."""

    max_tables: int

    def ask(self, request: bytes, seconds: float) -> tuple[pb.Reply, float]:
        """Send a serialised `RefereeMessage`, and return the reply and the time that it took."""

    def fail(self, kind: FaultKind, reason: str) -> PlayerFailedError:
        """Stop the process, and return the error for the caller to raise."""

    def output(self) -> str:
        """The end of what the process has printed."""


Launch: TypeAlias = Callable[[], Player]
"""Starts a new process of one bot, or raises `PlayerFailedError`."""
