"""One bot's record within a unit of work, over all of its processes."""

from dataclasses import dataclass
from typing import NamedTuple

from arena.referee.player import Failure

MAX_FAILED_STARTS = 2
MAX_FAILURES_IN_A_ROW = 10
MAX_BLAMELESS_RESTARTS = 3
_SHARE_OF_RESERVE_AFTER_TIMEOUT = 0.25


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
class TrackRecord:
    cut_off: Failure | None = None
    """Once set, the bot is not asked again, and this is its answer to every turn."""
    failed_starts: int = 0
    failures_in_a_row: int = 0
    timeouts_in_a_row: int = 0
    slowest_first_turn: float | None = None
    """The seconds of the slowest first turn of any of its processes, or `None` until one has answered."""
    blameless_restarts: int = 0
    _move_time: MoveTime = MoveTime()  # noqa: RUF009 (a NamedTuple is immutable)

    @property
    def may_batch(self) -> bool:
        """A bot that keeps failing only on batches gets single turns, where each failure has a culprit."""
        return self.blameless_restarts < MAX_BLAMELESS_RESTARTS and not self.cut_off

    def reserve_after_timeout(self, full: float) -> float:
        """The reserve for a new process. Its first turn is often slow, so it always gets some."""
        if self.slowest_first_turn is None:
            return full * _SHARE_OF_RESERVE_AFTER_TIMEOUT**self.timeouts_in_a_row
        return min(full, max(full * _SHARE_OF_RESERVE_AFTER_TIMEOUT, 2 * self.slowest_first_turn))

    def answered(self, time: MoveTime, first_turn: bool) -> None:
        self.failures_in_a_row = self.timeouts_in_a_row = 0
        if first_turn:
            self.slowest_first_turn = max(self.slowest_first_turn or 0.0, time.seconds)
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
        """The time that the bot has taken since the last call."""
        taken, self._move_time = self._move_time, MoveTime()
        return taken
