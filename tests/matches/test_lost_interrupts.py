import subprocess
import sys

SIGNALLED_IN_A_FINALISER = """
import signal, sys, time
from arena.matches.interruption import interrupt_on

class Lock:
    def __del__(self):
        signal.raise_signal(signal.SIGTERM)

interrupt_on(signal.SIGTERM)
try:
    Lock()
    time.sleep(30)
except KeyboardInterrupt:
    sys.exit(130)
"""


def test_a_signal_that_comes_while_an_object_is_being_freed_still_stops_the_process():
    done = subprocess.run([sys.executable, "-c", SIGNALLED_IN_A_FINALISER], capture_output=True, check=False)
    assert (done.returncode, done.stderr) == (130, b"")
