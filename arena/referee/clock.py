"""How long a bot may take, and measuring how long it took."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from time import monotonic, sleep
from typing import TypeVar

_Result = TypeVar("_Result")

_TICK_SECONDS = 0.025
# Only turns that are known to be quick share a request, so a bot that needs longer than this has hung.
_MOST_SECONDS_FOR_A_BATCH = 3.0
_LATEST_WAKING_SECONDS = 0.0002


@dataclass(frozen=True, slots=True)
class Clock:
    move_ms: int = 100
    reserve_ms: int = 5_000
    start_ms: int = 30_000
    running: bool = True
    """Whether time limits apply. They are switched off for a bot in a debugger."""

    @property
    def start_seconds(self) -> float:
        return self.start_ms / 1000 if self.running else math.inf

    @property
    def move_seconds(self) -> float:
        return self.move_ms / 1000 if self.running else math.inf

    @property
    def reserve_seconds(self) -> float:
        return self.reserve_ms / 1000

    def seconds_for(self, turns: int) -> float:
        """The time for a request of this many turns, before any reserve."""
        return min(turns * self.move_seconds, max(self.move_seconds, _MOST_SECONDS_FOR_A_BATCH))


class Reserves:
    """The spare time of each seat that one process holds, by table id. It outlasts a restart."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._drained: dict[int, float] = {}

    def least(self, tables: Iterable[int]) -> float:
        """The smallest reserve at these tables, in seconds."""
        drained = self._drained.keys() & tables if self._drained else ()
        return min((self._drained[table] for table in drained), default=self._clock.reserve_seconds)

    def running_low(self) -> set[int]:
        """The tables at which more than half of the reserve has gone."""
        return {table for table, left in self._drained.items() if left < self._clock.reserve_seconds / 2}

    def charge(self, table: int, seconds: float) -> None:
        """Take a turn's time beyond `move_ms` from the table's reserve. A quicker turn refills it."""
        full = self._clock.reserve_seconds
        if (left := self._drained.pop(table, full) + self._clock.move_seconds - seconds) < full:
            self._drained[table] = max(0.0, left)

    def refill(self, tables: Iterable[int]) -> None:
        """Credit each table with a turn that took no time, since a batch does not show which were slow."""
        for table in self._drained.keys() & tables if self._drained else ():
            self.charge(table, 0.0)

    def forget(self, table: int) -> None:
        self._drained.pop(table, None)


def wait_for(poll: Callable[[float], _Result | None], seconds: float) -> tuple[_Result | None, float]:
    """Poll until there is a result or the time is up. Returns the result and the time to charge.

    The wait is counted in ticks, and no tick counts for more than its length. So when the referee itself
    is paused or starved of CPU, the bot is charged one tick at most.
    """
    tick, spent = min(_TICK_SECONDS, seconds / 4), 0.0
    while spent < seconds:
        started = monotonic()
        result = poll(tick)
        spent += min(monotonic() - started, tick)
        if result is not None:
            return result, spent
    return None, spent


def pause(seconds: float) -> None:
    """Wait this long, and no longer. A plain sleep ends late by enough for a bot to tell it from a turn."""
    until = monotonic() + seconds
    if seconds > _LATEST_WAKING_SECONDS:
        sleep(seconds - _LATEST_WAKING_SECONDS)
    while monotonic() < until:
        pass
