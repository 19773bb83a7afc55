"""Running the `arena` command in a process that has already done its imports.

Most of a short command's time goes on importing, and the tests run thousands of them. Each command still has
a process of its own, with its own folder, environment and pipes, and starts its bots as usual.
"""

import atexit
import contextlib
import functools
import json
import os
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path

MOST_BYTES = 2**17
# Python reads these as it starts, so a fork cannot take other values.
_READ_AT_START = ("PYTHON", "LANG", "LC_")
_LAUNCHER = Path(__file__).with_name("fork_launcher.py")
_turns = count()


def can_fork(env):
    return sys.platform == "linux" and _start_up_variables(env) == _AT_IMPORT


class Forked:
    """As much of `Popen` as the tests need. `command` follows `python -m`, and `streams` are descriptors."""

    def __init__(self, command, folder, env, streams, launcher=None):
        # Two take turns, so that an order that depends on Python's hash seed shows as a difference.
        launcher = launcher or _launcher(next(_turns) % 2)
        umask = os.umask(0o022)
        os.umask(umask)
        order = json.dumps([command, str(folder), env, umask, sorted(os.sched_getaffinity(0))]).encode()
        self._news, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            socket.send_fds(launcher, [order], [*streams, theirs.fileno(), launcher.fileno()])
        self.args, self.pid, self.returncode = command, int(self._news.recv(MOST_BYTES)), None

    def wait(self, timeout=None):
        if self.returncode is None:
            self._news.settimeout(timeout)
            try:
                self.returncode = int(self._news.recv(MOST_BYTES))
            except (TimeoutError, BlockingIOError):
                raise subprocess.TimeoutExpired(self.args, timeout) from None
            self._news.close()
        return self.returncode

    def poll(self):
        with contextlib.suppress(subprocess.TimeoutExpired):
            return self.wait(0)

    def send_signal(self, number):
        if self.poll() is None:
            with contextlib.suppress(ProcessLookupError):
                os.kill(self.pid, number)

    def terminate(self):
        self.send_signal(signal.SIGTERM)

    def kill(self):
        self.send_signal(signal.SIGKILL)


def run_forked(arguments, folder, env, stdin, timeout):
    """As `subprocess.run` with text and captured output."""
    (given, to_input), (from_output, output), (from_errors, errors) = (os.pipe() for _ in range(3))
    process = Forked(["arena", *arguments], folder, env, [given, output, errors])
    for descriptor in (given, output, errors):
        os.close(descriptor)
    with ThreadPoolExecutor(3) as threads:
        threads.submit(_write, to_input, stdin)
        printed = [threads.submit(_read, each) for each in (from_output, from_errors)]
        try:
            status = process.wait(timeout)
        finally:
            process.kill()
    return subprocess.CompletedProcess(arguments, status, *(each.result() for each in printed))


def start_forked(arguments, folder, env, stderr):
    """Start a command that runs on. Its `stdout` is a pipe of text."""
    from_output, output = os.pipe()
    with Path(os.devnull).open() as nothing, os.fdopen(output, "w"):
        process = Forked(["arena", *arguments], folder, env, [nothing.fileno(), output, stderr.fileno()])
    process.stdout = os.fdopen(from_output)
    return process


def _start_up_variables(env):
    return {name: value for name, value in env.items() if name.startswith(_READ_AT_START)}


_AT_IMPORT = _start_up_variables(os.environ)
_ENVIRONMENT = dict(os.environ)


def _write(descriptor, text):
    with contextlib.suppress(BrokenPipeError), os.fdopen(descriptor, "w") as pipe:
        pipe.write(text)


def _read(descriptor):
    with os.fdopen(descriptor) as pipe:
        return pipe.read()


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
