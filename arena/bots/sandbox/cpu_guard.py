"""Freezing a container between its turns, if it uses CPU that belongs to whoever is on turn."""

import contextlib
import threading
from collections.abc import Callable
from time import monotonic
from typing import NamedTuple

from arena.user_messages.errors import MachineError

_SECONDS_BETWEEN_LOOKS = 0.1


class Allowance(NamedTuple):
    """The CPU that a container may use between its turns: some seconds, refilled at a share of one core."""

    seconds: float
    share: float


# The kernel's freezer takes microseconds, so even an honest bot loses nothing by it.
WITH_FREEZER = Allowance(0.05, 0.01)
# The engine's pause takes about 0.1 s a request. A JVM that compiles in the background must seldom pay it.
WITH_PAUSE = Allowance(1.0, 0.05)


class CpuGuard:
    """Freezes one container between its turns, for as long as it is over its allowance of CPU.

    A turn costs any other bot two readings of the clock, and no system call.
    """

    def __init__(
        self,
        cpu_seconds: Callable[[], float],
        set_frozen: Callable[[bool], None],
        allowance: Allowance,
        cpus: float,
    ) -> None:
        self._cpu_seconds = cpu_seconds
        self._set_frozen = set_frozen
        self._allowance = allowance
        self._cores = max(1.0, cpus)
        self._lock = threading.Lock()
        self._looked_at, self._used = monotonic(), cpu_seconds()
        self._seconds_on_turn = 0.0
        self._on_turn_since: float | None = None
        self._debt = 0.0
        self._frozen = False
        self.lifted = False

    def begin_turn(self) -> None:
        with self._lock:
            self._on_turn_since = monotonic()
            self._enforce()

    def end_turn(self) -> None:
        with self._lock:
            self._count_turn(monotonic())
            self._on_turn_since = None
            self._enforce()

    def look(self) -> None:
        """Measure the CPU used since the last look, and freeze or thaw the container."""
        # Time on turn is not saved up for later looks, or a bot could idle on turn to earn it.
        with self._lock:
            now, used = monotonic(), self._cpu_seconds()
            self._count_turn(now)
            excess = max(0.0, used - self._used - self._cores * self._seconds_on_turn)
            self._debt = max(0.0, self._debt + excess - self._allowance.share * (now - self._looked_at))
            self._looked_at, self._used, self._seconds_on_turn = now, used, 0.0
            self._enforce()

    def lift(self) -> None:
        """Stop guarding the container for good, since a frozen process cannot be killed."""
        with self._lock:
            self.lifted = True
            self._enforce()

    def _count_turn(self, now: float) -> None:
        if self._on_turn_since is not None:
            self._seconds_on_turn += now - self._on_turn_since
            self._on_turn_since = now

    def _enforce(self) -> None:
        frozen = self._debt > self._allowance.seconds and self._on_turn_since is None and not self.lifted
        if frozen != self._frozen:
            started = monotonic()
            self._frozen = frozen
            self._set_frozen(frozen)
            if frozen:  # It ran on while the engine got round to it, which is not its doing.
                self._seconds_on_turn += monotonic() - started


class GuardThread:
    """One thread that looks at every guard, until it is closed."""

    def __init__(self) -> None:
        self._guards: list[CpuGuard] = []
        self._closed = threading.Event()
        threading.Thread(target=self._keep, daemon=True).start()

    def add(self, guard: CpuGuard) -> None:
        self._guards = [*(other for other in self._guards if not other.lifted), guard]

    def close(self) -> None:
        self._closed.set()

    def _keep(self) -> None:
        while not self._closed.wait(_SECONDS_BETWEEN_LOOKS):
            for guard in self._guards:
                # The referee learns of a dead container, or a dead engine, at that bot's next turn.
                with contextlib.suppress(OSError, MachineError):
                    guard.look()
