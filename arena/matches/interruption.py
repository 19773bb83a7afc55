"""Ctrl-C: never losing one, and holding one back so that a result is not left half counted."""

import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager


def interrupt_on(*signals: signal.Signals) -> None:
    """Make these signals raise `KeyboardInterrupt`."""
    for each in signals:
        signal.signal(each, signal.default_int_handler)

    def send_again(lost: "sys.UnraisableHookArgs") -> None:
        """Python drops an exception that is raised in a `__del__`, and the process would go on."""
        if lost.exc_type is KeyboardInterrupt:
            threading.Timer(0.05, os.kill, (os.getpid(), signals[0])).start()
        else:
            sys.__unraisablehook__(lost)

    sys.unraisablehook = send_again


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
