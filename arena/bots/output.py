"""The end of what a bot prints."""

import threading
from typing import IO

KEPT_BYTES = 64 * 1024
FAULT_BYTES = 2 * 1024


class Output:
    """Drains a pipe as fast as it fills, so the bot never blocks, and keeps only the end."""

    def __init__(self, pipe: IO[bytes]) -> None:
        self._kept = b""
        self._reader = threading.Thread(target=self._drain, args=(pipe,), daemon=True)
        self._reader.start()

    def tail(self, size: int = KEPT_BYTES) -> str:
        return self._kept[-size:].decode(errors="replace")

    def finish(self) -> None:
        """Wait for the last words of a process that has ended, but not for a child that holds its pipe."""
        self._reader.join(0.5)

    def _drain(self, pipe: IO[bytes]) -> None:
        with pipe:
            while chunk := pipe.read(KEPT_BYTES):
                self._kept = (self._kept + chunk)[-KEPT_BYTES:]
