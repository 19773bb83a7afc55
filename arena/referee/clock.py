"""How long a bot may take, and measuring how long it took."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from time import monotonic
from typing import TypeVar

_Result = TypeVar("_Result")

_TICK_SECONDS = 0.025


@dataclass(frozen=True, slots=True)
class Clock:
    move_ms: int = 100
    reserve_ms: int = 5_000
    start_ms: int = 30_000
    running: bool = True
    """False switches every limit off, for a bot in a debugger."""

    @property
    def start_seconds(self) -> float:
        return self.start_ms / 1000 if self.running else math.inf

    def seconds_for(self, turns: int) -> float:
        return turns * self.move_ms / 1000 if self.running else math.inf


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
