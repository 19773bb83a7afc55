"""The process that has imported the arena, and forks a command for each order that `forked.py` sends."""

import atexit
import contextlib
import gc
import importlib
import json
import os
import pkgutil
import runpy
import signal
import socket
import sys
import tempfile
import time

_NEED_AN_EXTRA = ("cluster", "learn.episode", "_environment")
_LEFT_OUT = ("__main__", "migrations.env", "reference_bots", *_NEED_AN_EXTRA)
_status = [1]


def _import_everything():
    from sqlalchemy.orm import configure_mappers

    import arena
    from arena.report.site.pages import site_templates

    names = [each.name for each in pkgutil.walk_packages(arena.__path__, "arena.")]
    for name in (*names, "alembic.command", "alembic.config", "sqlalchemy.dialects.sqlite", "uvicorn"):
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
        order, descriptors, *_ = socket.recv_fds(orders, MOST_BYTES, 5)
        if not order:
            os._exit(0)
        if not os.fork():
            break
        for each in descriptors:
            os.close(each)
    orders.close()
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    *streams, news, launcher = descriptors
    cores, *rest = json.loads(order)
    os.sched_setaffinity(0, cores)  # Before the pid is told, since a pool then chooses its worker's core.
    if pid := os.fork():
        for each in (*streams, launcher):
            os.close(each)
        with contextlib.suppress(ConnectionError):
            os.write(news, b"%d" % pid)
            os.write(news, b"%d" % os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))
        os._exit(0)
    for number, each in enumerate(streams):
        os.dup2(each, number)
    for each in (*streams, news):
        os.close(each)
    return socket.socket(fileno=launcher), *rest


def _become(launcher, command, folder, env, umask, has_own_session):
    from arena.bots.running.own_process import OwnProcess

    if "TEST_MARK" not in env:  # A test finds processes by this, and only `exec` shows it to others.
        OwnProcess.__bases__, Forked.launcher = (Forked,), launcher
    if has_own_session:
        os.setsid()
    os.chdir(folder)
    set_by_imports = {name: value for name, value in os.environ.items() if name.startswith("GRPC_")}
    os.environ.clear()
    os.environ.update(set_by_imports | env)
    os.umask(umask)
    time.tzset()
    tempfile.tempdir = None
    sys.argv = command
    if command[0] != "arena":
        del sys.modules[command[0]]  # It is run again, as `__main__`.
    try:
        runpy.run_module(command[0], run_name="__main__")
        _status[0] = 0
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
    from forked import MOST_BYTES, Forked

    del sys.path[0]  # This folder, which the command must not see.
    _import_everything()
    _become(*_wait_for_an_order(socket.socket(fileno=int(sys.argv[1]))))
