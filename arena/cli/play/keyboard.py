"""Lines that a person types, against a deadline if there is one."""

import math
import queue
import sys
import termios
import threading
from contextlib import suppress
from time import monotonic

from arena.user_messages.errors import InputError

_LONGEST_LINE = 1000
_SAVE_CURSOR, _RESTORE_CURSOR = "\x1b7", "\x1b8"


class Keyboard:
    def __init__(self) -> None:
        if sys.stdin is None:
            raise InputError("standard input is closed; run this in a terminal")
        self._at_terminal = sys.stdin.isatty() and sys.stdout.isatty()
        self._lines: queue.Queue[bytes] = queue.Queue(maxsize=1)
        threading.Thread(target=self._listen, daemon=True).start()

    def ask(self, prompt: str, deadline: float | None) -> str | None:
        """The next line, or `None` if the time runs out. Raises `EOFError` at the end of the input."""
        print(_time_left(deadline) + prompt, end="", flush=True)
        while True:
            try:
                line = self._lines.get(timeout=None if deadline is None else _to_next_second(deadline))
                break
            except queue.Empty:
                assert deadline is not None
                if monotonic() >= deadline:
                    self._drop_half_typed_line()
                    print()
                    return None
                if self._at_terminal:
                    print(f"{_SAVE_CURSOR}\r{_time_left(deadline)}{_RESTORE_CURSOR}", end="", flush=True)
        if not line or not self._at_terminal:
            print()
        if not line:
            raise EOFError
        return line.decode(errors="replace").strip()

    def _listen(self) -> None:
        # Unbuffered, since Python cannot exit while a thread holds the lock of a buffered input.
        with suppress(OSError), open(sys.stdin.fileno(), "rb", buffering=0, closefd=False) as typed:
            while line := typed.readline(_LONGEST_LINE):
                self._lines.put(line)
        self._lines.put(b"")

    def _drop_half_typed_line(self) -> None:
        if self._at_terminal and sys.platform != "win32":
            termios.tcflush(sys.stdin, termios.TCIFLUSH)


def _time_left(deadline: float | None) -> str:
    if deadline is None:
        return ""
    minutes, seconds = divmod(max(0, math.ceil(deadline - monotonic())), 60)
    return f"[{minutes:02}:{seconds:02}] "


def _to_next_second(deadline: float) -> float:
    return max(0.0, deadline - monotonic()) % 1
