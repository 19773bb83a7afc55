"""Waiting for what another process does."""

import time

PATIENCE = 300


def eventually(look, seconds=PATIENCE):
    """The first true value that `look` gives. Looking is kept from taking the CPU that the other needs."""
    deadline = time.monotonic() + seconds
    while True:
        began = time.monotonic()
        if found := look():
            return found
        assert began < deadline, "it never happened"
        time.sleep(min(0.5, max(0.05, 3 * (time.monotonic() - began))))
