"""What a folder's build and an image's have in common."""

import re
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from arena.text import printable

# Maven prints these even into a pipe.
_COLOUR_CODES = re.compile(r"\x1b\[[0-9;]*m")


def run_build(
    command: Sequence[str],
    shown_as: str | None,
    folder: Path | None = None,
    env: Mapping[str, str] | None = None,
) -> subprocess.CompletedProcess[str]:
    """All of its output is in `stdout`, to be shown if it fails."""
    if shown_as and sys.stderr.isatty():  # A first build can take minutes.
        print(f"Building {printable(shown_as)} ...", file=sys.stderr, flush=True)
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
