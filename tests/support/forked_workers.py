"""Letting a forked command fork its workers too, which spares each one its imports.

A worker is still a child with its own session and pipes, and it starts its bots as usual. The commands that
the tests start afresh, such as every run that is interrupted, start theirs afresh too.
"""

import contextvars
import functools
import gc
import logging
import os
import runpy
import signal
import sys
import traceback

import psutil

from arena.bots.running.own_process import OwnProcess, Worker


def fork_workers():
    start = OwnProcess.__init__

    def start_or_fork(process, module, *arguments, env=None, **options):
        # A fork is safe only with no other thread. gRPC has some once it has been used.
        if isinstance(process, Worker) and psutil.Process().num_threads() == 1:
            options["preexec_fn"] = functools.partial(_run, module, arguments, env)
        start(process, module, *arguments, env=env, **options)

    OwnProcess.__init__ = start_or_fork


def _run(module, arguments, env):
    """Become what `python -m module` would be. `Popen` has made the pipes, and never gets to its `exec`."""
    try:
        gc.freeze()  # The parent's objects must never close a descriptor, whose number will be used again.
        gc.enable()
        os.closerange(3, os.sysconf("SC_OPEN_MAX"))
        os.environ.update(env)
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        signal.signal(signal.SIGPIPE, signal.SIG_IGN)
        logging.getLogger("arena").handlers.clear()
        sys.stdout = os.fdopen(1, "w", closefd=False)
        sys.argv = [module, *arguments]
        del sys.modules[module]
        contextvars.Context().run(runpy.run_module, module, run_name="__main__")
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(1)  # A worker is ended by its parent, and never returns.
