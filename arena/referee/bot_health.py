"""A bot's health within a unit of work: its failures, its time, and whether it is cut off."""

import math
from typing import NamedTuple

from arena.records.record import CUT_OFF
from arena.referee.batch_sizing import BatchSizer
from arena.referee.clock import Clock
from arena.referee.player import Failure

MAX_FAILED_STARTS = 2
MAX_FAILURES_IN_A_ROW = 10
MAX_BLAMELESS_RESTARTS = 3
_SHARE_OF_RESERVE_AFTER_TIMEOUT = 0.25
_LONGEST_SILENCE_SECONDS = 22
_LONGEST_SILENCE_IN_TURNS = 4


class MoveTime(NamedTuple):
    turns: int = 0
    seconds: float = 0.0
    slowest: float = 0.0
    """The highest mean time for a turn in any one request, in seconds."""

    def plus(self, other: "MoveTime") -> "MoveTime":
        return MoveTime(
            self.turns + other.turns, self.seconds + other.seconds, max(self.slowest, other.slowest)
        )


class BotHealth:
    def __init__(self, clock: Clock) -> None:
        self.batch_sizer = BatchSizer(clock)
        self.cut_off: Failure | None = None
        """Once set, the bot is not asked again, and this is its answer to every turn."""
        self.timeouts_in_a_row = 0
        """How many turns in a row have timed out when they were asked alone."""
        self.blameless_restarts = 0
        self._clock = clock
        self._failed_starts = self._failures_in_a_row = 0
        self._silent_seconds = 0.0
        self._slowest_turn: float | None = None
        self._move_time = MoveTime()

    @property
    def may_batch(self) -> bool:
        """Whether to send batches. A bot that is failing, or keeps failing on batches, gets single turns."""
        failing = self._failures_in_a_row or self.cut_off
        return not failing and self.blameless_restarts < MAX_BLAMELESS_RESTARTS

    def patience(self) -> float:
        """The most reserve that a turn may use. It shrinks while the bot is silent, to end the wait soon.

        A bot that has answered before keeps it all after one time-out, and always enough for the slowest
        turn that it has taken.
        """
        timeouts = self.timeouts_in_a_row - (self._slowest_turn is not None)
        if timeouts <= 0:
            return math.inf
        shrunk = self._clock.reserve_seconds * _SHARE_OF_RESERVE_AFTER_TIMEOUT**timeouts
        return max(shrunk, 2 * (self._slowest_turn or 0.0))

    def answered(self, time: MoveTime) -> None:
        self._failures_in_a_row = self.timeouts_in_a_row = 0
        self._silent_seconds = 0.0
        self._slowest_turn = max(self._slowest_turn or 0.0, time.slowest)
        self._move_time = self._move_time.plus(time)

    def failed_to_start(self, failure: Failure) -> None:
        self._failed_starts += 1
        if self._failed_starts >= MAX_FAILED_STARTS:
            self._cut_off(failure, "two failed starts")

    def failed(self, failure: Failure, seconds_waited: float) -> None:
        self._failures_in_a_row += 1
        self._silent_seconds += seconds_waited
        a_turn = self._clock.move_seconds + self._clock.reserve_seconds
        if self._failures_in_a_row >= MAX_FAILURES_IN_A_ROW:
            self._cut_off(failure, "ten failures with no answer between")
        elif self._silent_seconds >= max(_LONGEST_SILENCE_SECONDS, _LONGEST_SILENCE_IN_TURNS * a_turn):
            self._cut_off(failure, f"{self._silent_seconds:,.0f} s with no answer")

    def take_move_time(self) -> MoveTime:
        """The time that the bot has taken since the last call."""
        taken, self._move_time = self._move_time, MoveTime()
        return taken

    def _cut_off(self, failure: Failure, after: str) -> None:
        self.cut_off = failure._replace(reason=f"{CUT_OFF} after {after}: it {failure.reason}")
