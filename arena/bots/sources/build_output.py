"""Running the command that builds a bot's folder or image, and keeping its output."""

import logging
import re
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path

from arena.text import printable

_log = logging.getLogger(__name__)

# Maven prints these even into a pipe.
_COLOUR_CODES = re.compile(r"\x1b\[[0-9;]*m")


def run_build(
    command: Sequence[str],
    shown_as: str | None,
    folder: Path | None = None,
    env: Mapping[str, str] | None = None,
) -> subprocess.CompletedProcess[str]:
    """Run a build. All of its output is in `stdout`, to be shown if it fails."""
    if shown_as:  # A first build can take minutes.
        _log.info("Building %s ...", printable(shown_as))
    done = subprocess.run(
        command,
        cwd=folder,
        env=env,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
        check=False,
    )
    done.stdout = _COLOUR_CODES.sub("", done.stdout)
    return done
