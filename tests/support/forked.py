"""Running the arena's own programs in a process that has already done their imports.

Most of a short command's time goes on importing, and the tests run thousands of them. Each command, worker
and server task still has a process of its own, with its own folder, environment and pipes, and starts its
bots as usual. A fork skips Python's own start and exit, so a test of those must start `afresh`.
"""

import atexit
import functools
import json
import os
import select
import socket
import subprocess
import sys
import weakref
from itertools import count
from pathlib import Path

MOST_BYTES = 2**17
# Python reads these as it starts, so a fork cannot take other values.
_READ_AT_START = ("PYTHON", "LANG", "LC_")
_LAUNCHER = Path(__file__).with_name("fork_launcher.py")
_turns = count()


def can_fork(env):
    return sys.platform == "linux" and _start_up_variables(env) == _AT_IMPORT


class Forked(subprocess.Popen):
    """A `Popen` of `python -P -m MODULE ...`. The process is a launcher's child, which tells how it ends."""

    launcher = None

    def __init__(self, command, *, env, cwd=".", start_new_session=False, **options):
        umask = os.umask(0o022)
        os.umask(umask)
        cores, folder = sorted(os.sched_getaffinity(0)), str(Path(cwd).absolute())
        self._order = json.dumps([cores, command[3:], folder, env, umask, start_new_session]).encode()
        super().__init__(command, **options)

    def _execute_child(self, *arguments):
        pipes = given, _, _, output, _, errors = arguments[10:16]
        streams = [number if each == -1 else each for number, each in enumerate((given, output, errors))]
        # Two take turns, so that an order that depends on Python's hash seed shows as a difference.
        launcher = self.launcher or _launcher(next(_turns) % 2)
        self._news, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        weakref.finalize(self, self._news.close).atexit = False
        with theirs:
            socket.send_fds(launcher, [self._order], [*streams, theirs.fileno(), launcher.fileno()])
        self._close_pipe_fds(*pipes)
        self.pid = int(self._news.recv(MOST_BYTES))

    def poll(self, seconds=0):
        (ending := select.poll()).register(self._news, select.POLLIN)
        if ending.poll(None if seconds is None else 1000 * max(0, seconds)):
            self.returncode = int(self._news.recv(MOST_BYTES, socket.MSG_PEEK))  # Two threads may ask.
        return self.returncode

    def _wait(self, timeout):
        if self.poll(timeout) is None:
            raise subprocess.TimeoutExpired(self.args, timeout)
        return self.returncode


def _start_up_variables(env):
    return {name: value for name, value in env.items() if name.startswith(_READ_AT_START)}


_AT_IMPORT = _start_up_variables(os.environ)
_ENVIRONMENT = dict(os.environ)


@functools.cache
def _launcher(number):
    ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
    with theirs:
        command, pipe = [sys.executable, _LAUNCHER, str(theirs.fileno())], subprocess.PIPE
        process = subprocess.Popen(
            command, stdin=pipe, stdout=pipe, stderr=pipe, env=_ENVIRONMENT, pass_fds=[theirs.fileno()]
        )
    atexit.register(lambda: (ours.close(), process.communicate()))
    return ours
