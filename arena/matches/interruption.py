"""Holding back Ctrl-C, so that a result is never left half counted."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Raise a first `KeyboardInterrupt` only when the block has ended. A second is raised at once."""
    is_main = threading.current_thread() is threading.main_thread()
    held = [
        each
        for each in (signal.SIGINT, signal.SIGTERM)
        if is_main and signal.getsignal(each) is signal.default_int_handler
    ]
    has_come = False

    def hold(*_: object) -> None:
        nonlocal has_come
        if has_come:
            raise KeyboardInterrupt
        has_come = True

    try:
        for each in held:
            signal.signal(each, hold)
        yield
    finally:
        for each in held:
            signal.signal(each, signal.default_int_handler)
        if has_come:
            raise KeyboardInterrupt
