"""One bot's record within a unit of work, over all of its processes."""

from dataclasses import dataclass
from typing import NamedTuple

from arena.referee.player import Failure

MAX_FAILED_STARTS = 2
MAX_FAILURES_IN_A_ROW = 10
MAX_BLAMELESS_RESTARTS = 3


class MoveTime(NamedTuple):
    turns: int = 0
    seconds: float = 0.0
    slowest: float = 0.0
    """The most seconds a turn in any one request."""

    def plus(self, other: "MoveTime") -> "MoveTime":
        return MoveTime(
            self.turns + other.turns, self.seconds + other.seconds, max(self.slowest, other.slowest)
        )


@dataclass
class Conduct:
    cut_off: Failure | None = None
    """Once set, the bot is not asked again, and this is its answer to every turn."""
    failed_starts: int = 0
    failures_in_a_row: int = 0
    timed_out_last: bool = False
    blameless_restarts: int = 0
    _move_time: MoveTime = MoveTime()  # noqa: RUF009 (a NamedTuple is immutable)

    @property
    def may_batch(self) -> bool:
        """A bot that keeps failing only on batches gets single turns, where each failure has a culprit."""
        return self.blameless_restarts < MAX_BLAMELESS_RESTARTS and not self.cut_off

    def answered(self, time: MoveTime) -> None:
        self.failures_in_a_row, self.timed_out_last = 0, False
        self._move_time = self._move_time.plus(time)

    def failed_to_start(self, failure: Failure) -> None:
        self.failed_starts += 1
        if self.failed_starts >= MAX_FAILED_STARTS:
            self.cut_off = failure._replace(
                reason=f"was cut off after two failed starts: it {failure.reason}"
            )

    def failed(self, failure: Failure) -> None:
        self.failures_in_a_row += 1
        if self.failures_in_a_row >= MAX_FAILURES_IN_A_ROW:
            reason = f"was cut off after ten failures with no answer between: it {failure.reason}"
            self.cut_off = failure._replace(reason=reason)

    def take_move_time(self) -> MoveTime:
        """The time since the last call."""
        taken, self._move_time = self._move_time, MoveTime()
        return taken
