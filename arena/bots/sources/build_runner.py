"""Running a tool that builds or fetches a bot: its output, its progress and its limits."""

import contextlib
import logging
import os
import re
import subprocess
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import psutil

from arena.bots.running.output import Output
from arena.bots.sandbox.limits import Sandbox
from arena.user_messages.errors import InputError
from arena.user_messages.text import one_line, printable

_log = logging.getLogger(__name__)

_SECONDS_BETWEEN_LOOKS = 0.25
_SECONDS_BETWEEN_NOTES = 5
_LONGEST_NOTE = 100
# Maven prints these even into a pipe.
_COLOUR_CODES = re.compile(r"\x1b\[[0-9;]*m")


@dataclass(frozen=True, slots=True)
class BuildLimits:
    """Limits for a tool that works on what a stranger sent."""

    doing: str
    """Completes "cannot ...", such as "fetch ada.git"."""
    sandbox: Sandbox
    disk_setting: str = "image_mb"
    """The setting that says how much the tool's folder may hold."""

    def enforce(self, seconds: float, folder: Path, output: str) -> None:
        if _bytes_in(folder) > (disk_mb := getattr(self.sandbox, self.disk_setting)) * 2**20:
            cause = f"it is over the limit of {disk_mb:,} MB (sandbox.{self.disk_setting})"
        elif seconds > self.sandbox.build_seconds:
            cause = f"it did not finish in {self.sandbox.build_seconds:,} s (sandbox.build_seconds)"
        else:
            return
        raise InputError(f"cannot {self.doing}: {cause}", output)


def run_build(
    command: Sequence[str],
    shown_as: str | None,
    folder: Path,
    env: Mapping[str, str] | None = None,
    limits: BuildLimits | None = None,
    stdin: IO[bytes] | None = None,
    stdout: IO[bytes] | None = None,
) -> subprocess.CompletedProcess[str]:
    """Run a tool in `folder`. The result's `stdout` is the end of what it printed, except into `stdout`.

    A first build can take minutes, so with `shown_as` its latest line is logged every few seconds.
    """
    if shown_as:
        _log.info("Building %s ...", printable(shown_as))
    started, notes = time.monotonic(), 0
    tool = subprocess.Popen(
        command,
        bufsize=0,
        cwd=folder,
        env=env,
        stdin=stdin or subprocess.DEVNULL,
        stdout=stdout or subprocess.PIPE,
        stderr=subprocess.PIPE if stdout else subprocess.STDOUT,
    )
    pipe = tool.stdout or tool.stderr
    assert pipe
    output = Output(pipe)
    try:
        while tool.returncode is None:
            with contextlib.suppress(subprocess.TimeoutExpired):
                tool.wait(_SECONDS_BETWEEN_LOOKS)
            seconds = time.monotonic() - started
            if limits:
                limits.enforce(seconds, folder, _printed(output))
            if shown_as and seconds // _SECONDS_BETWEEN_NOTES > notes:
                notes += 1
                lines = _printed(output).strip().splitlines() or ["still building"]
                _log.info("  %3.0f s  %s", seconds, one_line(lines[-1].strip()[:_LONGEST_NOTE]))
    finally:
        if tool.poll() is None:
            with contextlib.suppress(psutil.Error):
                for child in psutil.Process(tool.pid).children(recursive=True):
                    child.kill()
            tool.kill()
            tool.wait()
    output.finish()
    return subprocess.CompletedProcess(command, tool.returncode, _printed(output))


def _printed(output: Output) -> str:
    return _COLOUR_CODES.sub("", output.tail())


def _bytes_in(folder: Path) -> int:
    sizes = {}
    for parent, _, names in os.walk(folder):
        for name in names:
            with contextlib.suppress(OSError):  # The tool is still at work there.
                status = Path(parent, name).lstat()
                sizes[status.st_ino] = status.st_size
    return sum(sizes.values())
