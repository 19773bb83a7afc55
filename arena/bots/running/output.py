"""The end of what a bot prints."""

import threading
from collections.abc import Callable
from typing import IO

KEPT_BYTES = 64 * 1024
FAULT_BYTES = 2 * 1024

_SECONDS_BETWEEN_IDLE_READS = 0.02


class Output:
    """Drains a pipe, and keeps only the end.

    On the bot's turn it is drained as fast as it fills. Between turns it is drained slowly, since reading a
    flood takes CPU from the bot that is thinking.
    """

    def __init__(self, pipe: IO[bytes]) -> None:
        self._kept = b""
        self._copy: Callable[[bytes], None] | None = None
        self._keeping = threading.Lock()
        self._hurried = threading.Event()
        self._hurried.set()
        self._reader = threading.Thread(target=self._drain, args=(pipe,), daemon=True)
        self._reader.start()

    def tail(self, size: int = KEPT_BYTES) -> str:
        return self._kept[-size:].decode(errors="replace")

    def copy_to(self, write: Callable[[bytes], None]) -> None:
        """Pass on what has been kept so far, and then all that comes."""
        with self._keeping:
            write(self._kept)
            self._copy = write

    def hurry(self) -> None:
        self._hurried.set()

    def slow_down(self) -> None:
        self._hurried.clear()

    def finish(self) -> None:
        """Wait for the last words of a process that has ended, but not for a child that holds its pipe."""
        self.hurry()
        self._reader.join(0.5)
        self.slow_down()

    def _drain(self, pipe: IO[bytes]) -> None:
        with pipe:
            while chunk := pipe.read(KEPT_BYTES):
                with self._keeping:
                    self._kept = (self._kept + chunk)[-KEPT_BYTES:]
                    if self._copy:
                        self._copy(chunk)
                self._hurried.wait(_SECONDS_BETWEEN_IDLE_READS)
