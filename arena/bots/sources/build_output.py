"""Running the command that builds a bot's folder or image, and keeping its output."""

import contextlib
import logging
import os
import re
import subprocess
import time
from collections.abc import Mapping, Sequence
from pathlib import Path

import psutil

from arena.bots.running.output import Output
from arena.errors import InputError
from arena.text import printable

_log = logging.getLogger(__name__)

_SECONDS_BETWEEN_LOOKS = 0.25
# Maven prints these even into a pipe.
_COLOUR_CODES = re.compile(r"\x1b\[[0-9;]*m")


def run_build(
    command: Sequence[str],
    shown_as: str | None,
    folder: Path | None = None,
    env: Mapping[str, str] | None = None,
    given: str = "",
) -> subprocess.CompletedProcess[str]:
    """Run a build. All of its output is in `stdout`, to be shown if it fails."""
    if shown_as:  # A first build can take minutes.
        _log.info("Building %s ...", printable(shown_as))
    done = subprocess.run(
        command,
        cwd=folder,
        env=env,
        input=given,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
        check=False,
    )
    done.stdout = without_colour(done.stdout)
    return done


def without_colour(output: str) -> str:
    return _COLOUR_CODES.sub("", output)


def run_watched(
    command: Sequence[str],
    folder: Path,
    doing: str,
    seconds: int,
    limit_mb: int,
    env: Mapping[str, str] | None = None,
) -> subprocess.CompletedProcess[str]:
    """Run a tool that downloads what a stranger names, and end it if it takes too long or fills `folder`."""
    deadline, pipe = time.monotonic() + seconds, subprocess.PIPE
    run = subprocess.Popen(
        command,
        bufsize=0,
        cwd=folder,
        env=env,
        stdin=subprocess.DEVNULL,
        stdout=pipe,
        stderr=subprocess.STDOUT,
    )
    assert run.stdout
    output = Output(run.stdout)
    try:
        while run.returncode is None:
            with contextlib.suppress(subprocess.TimeoutExpired):
                run.wait(_SECONDS_BETWEEN_LOOKS)
            if _bytes_in(folder) > limit_mb * 2**20:
                raise InputError(
                    f"cannot {doing}: it is over the limit of {limit_mb:,} MB (sandbox.image_mb)"
                )
            if run.returncode is None and time.monotonic() > deadline:
                raise InputError(
                    f"cannot {doing}: it did not finish in {seconds:,} s (sandbox.build_seconds)"
                )
    finally:
        if run.poll() is None:
            with contextlib.suppress(psutil.Error):
                for child in psutil.Process(run.pid).children(recursive=True):
                    child.kill()
            run.kill()
            run.wait()
    output.finish()
    return subprocess.CompletedProcess(command, run.returncode, without_colour(output.tail()))


def _bytes_in(folder: Path) -> int:
    sizes = {}
    for parent, _, names in os.walk(folder):
        for name in names:
            with contextlib.suppress(OSError):  # The tool is still at work there.
                status = Path(parent, name).lstat()
                sizes[status.st_ino] = status.st_size
    return sum(sizes.values())
