"""Running the command that builds a bot's folder or image, and keeping its output."""

import contextlib
import logging
import os
import re
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

import psutil

from arena.bots.running.output import Output
from arena.errors import InputError
from arena.text import one_line, printable

_log = logging.getLogger(__name__)

_SECONDS_BETWEEN_LOOKS = 0.25
_SECONDS_BETWEEN_NOTES = 5
_LONGEST_NOTE = 100
_LINES_LOOKED_AT = 10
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
    lines: list[str] = []
    with (
        tempfile.TemporaryFile() as input_file,
        build_progress(shown_as, lambda: "".join(lines[-_LINES_LOOKED_AT:])),
    ):
        input_file.write(given.encode())
        input_file.seek(0)
        with subprocess.Popen(
            command,
            cwd=folder,
            env=env,
            stdin=input_file,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        ) as run:
            assert run.stdout
            try:
                for line in run.stdout:
                    lines.append(line)
                run.wait()
            finally:
                run.kill()
    return subprocess.CompletedProcess(command, run.returncode, without_colour("".join(lines)))


@contextlib.contextmanager
def build_progress(shown_as: str | None, printed: Callable[[], str]) -> Iterator[None]:
    """A first build can take minutes, so log its time and its latest line every few seconds."""
    started, is_over = time.monotonic(), threading.Event()

    def watch() -> None:
        while not is_over.wait(_SECONDS_BETWEEN_NOTES):
            lines = without_colour(printed()).strip().splitlines() or ["still building"]
            _log.info(
                "  %3.0f s  %s", time.monotonic() - started, one_line(lines[-1].strip()[:_LONGEST_NOTE])
            )

    if not _log.isEnabledFor(logging.INFO):
        yield
        return
    if shown_as:
        _log.info("Building %s ...", printable(shown_as))
    (watcher := threading.Thread(target=watch, daemon=True)).start()
    try:
        yield
    finally:
        is_over.set()
        watcher.join()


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
