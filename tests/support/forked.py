"""Running the `arena` command in a process that has already done its imports.

Most of a short command's time goes on importing, and the tests run thousands of them. Each command still has
a process of its own, with its own folder, environment and pipes, and starts its bots as usual.
"""

import atexit
import contextlib
import functools
import gc
import importlib
import json
import os
import pkgutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import count

_MOST_BYTES = 2**17
# Python reads these as it starts, so a fork cannot take other values.
_READ_AT_START = ("PYTHON", "LANG", "LC_")
_NEED_AN_EXTRA = ("cluster", "server.web", "learn.episode", "_environment")
_LEFT_OUT = ("__main__", "migrations.env", "reference_bots", *_NEED_AN_EXTRA)
_turns = count()
_status = [1]


def can_fork(env):
    return sys.platform == "linux" and _start_up_variables(env) == _AT_IMPORT


def run_forked(arguments, folder, env, stdin, timeout):
    """As `subprocess.run` with text and captured output."""
    (given, to_input), (from_output, output), (from_errors, errors) = (os.pipe() for _ in range(3))
    ours, theirs = socket.socketpair()
    umask = os.umask(0o022)
    os.umask(umask)
    order = json.dumps([arguments, str(folder), env, umask, sorted(os.sched_getaffinity(0))]).encode()
    with theirs:
        # Two take turns, so that an order that depends on Python's hash seed shows as a difference.
        socket.send_fds(_launcher(next(_turns) % 2), [order], [given, output, errors, theirs.fileno()])
    for descriptor in (given, output, errors):
        os.close(descriptor)
    with ours, ours.makefile() as news, ThreadPoolExecutor(3) as threads:
        threads.submit(_write, to_input, stdin)
        printed = [threads.submit(_read, each) for each in (from_output, from_errors)]
        pid = int(news.readline())
        ours.settimeout(timeout)
        try:
            status = int(news.readline())
        except TimeoutError:
            os.kill(pid, signal.SIGKILL)
            raise subprocess.TimeoutExpired(arguments, timeout) from None
    return subprocess.CompletedProcess(arguments, status, *(each.result() for each in printed))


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
        command, pipe = [sys.executable, __file__, str(theirs.fileno())], subprocess.PIPE
        process = subprocess.Popen(
            command, stdin=pipe, stdout=pipe, stderr=pipe, env=_ENVIRONMENT, pass_fds=[theirs.fileno()]
        )
    atexit.register(lambda: (ours.close(), process.communicate()))
    return ours


def _import_everything():
    from sqlalchemy.orm import configure_mappers

    import arena
    from arena.report.site.pages import site_templates

    names = [each.name for each in pkgutil.walk_packages(arena.__path__, "arena.")]
    for name in (*names, "alembic.command", "alembic.config", "sqlalchemy.dialects.sqlite"):
        if not any(part in name for part in _LEFT_OUT):
            importlib.import_module(name)
    configure_mappers()
    for name in (templates := site_templates()).list_templates():
        templates.get_template(name)
    gc.freeze()


def _wait_for_an_order(orders):
    """It returns only in the process that is to run the command."""
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    while True:
        order, descriptors, *_ = socket.recv_fds(orders, _MOST_BYTES, 4)
        if not order:
            os._exit(0)
        if not os.fork():
            break
        for each in descriptors:
            os.close(each)
    orders.close()
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    *streams, news = descriptors
    if pid := os.fork():
        for each in streams:
            os.close(each)
        with contextlib.suppress(BrokenPipeError):
            os.write(news, b"%d\n" % pid)
            os.write(news, b"%d\n" % os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))
        os._exit(0)
    for number, each in enumerate(streams):
        os.dup2(each, number)
    for each in descriptors:
        os.close(each)
    return json.loads(order)


def _become(arguments, folder, env, umask, cores):
    from arena.cli.main import main

    if "TEST_MARK" not in env:  # A test finds processes by this, and only `exec` shows it to others.
        fork_workers()
    os.chdir(folder)
    set_by_imports = {name: value for name, value in os.environ.items() if name.startswith("GRPC_")}
    os.environ.clear()
    os.environ.update(set_by_imports | env)
    os.umask(umask)
    os.sched_setaffinity(0, cores)
    time.tzset()
    tempfile.tempdir = None
    sys.argv = ["arena", *arguments]
    try:
        main()
    except SystemExit as ending:
        _status[0] = ending.code or 0
        raise


def _leave():
    """The last of the exit handlers. Taking the modules apart would copy every page that the fork shares."""
    for stream in sys.stdout, sys.stderr:
        stream.flush()
    os._exit(_status[0])


if __name__ == "__main__":
    gc.set_threshold(50_000)
    atexit.register(_leave)
    from forked_workers import fork_workers

    del sys.path[0]  # This folder, which the command must not see.
    _import_everything()
    _become(*_wait_for_an_order(socket.socket(fileno=int(sys.argv[1]))))
