"""One image for each engine that runs whatever Python it is handed, so that each test needs no build."""

import contextlib
import functools
import os
import secrets
import shutil
import subprocess
import tempfile
from pathlib import Path

from arena.bots.program import ImageProgram
from tests.support.real_bots import PATIENT, launching
from tests.support.small_bots import stdio_bot

BASE_IMAGE = os.environ.get("ARENA_BASE_IMAGE", "python:3.11-slim")
RUN_BOT = """CMD ["python3", "-S", "-c", "import os; exec(bytes.fromhex(os.environ['BOT']))"]"""


def run(engine, *arguments):
    return subprocess.run([engine, *map(str, arguments)], capture_output=True, text=True, check=True).stdout


@functools.cache
def image(engine, *lines):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "Dockerfile").write_text("\n".join([f"FROM {BASE_IMAGE}", RUN_BOT, *lines]))
        return run(engine, "build", "--quiet", folder).split()[-1]


def containers(engine, label):
    return run(engine, "ps", "--all", "--quiet", f"--filter=label={label}").split()


@contextlib.contextmanager
def contained(engine, tmp_path, clock=PATIENT, limits=None, **code):
    """Gives a function that starts this stdio bot in a container. Its `label` finds them."""
    source = (stdio_bot(tmp_path / "bot", **code) / "bot.py").read_bytes()
    label = f"test={secrets.token_hex(8)}"
    flags = [f"--env=BOT={source.hex()}", f"--label={label}"]
    with launching(clock, engine_flags=flags, **limits or {}) as launch:
        start = functools.partial(launch, ImageProgram(image(engine), "stdio"))
        start.label = label
        yield start
    assert containers(engine, label) == []


def stand_in(engine, tmp_path, monkeypatch, script):
    """Put a shell script in front of the engine. `$REAL` is the engine itself."""
    real = shutil.which(engine)
    (folder := tmp_path / "bin").mkdir()
    (folder / engine).write_text(f'#!/bin/bash\nREAL={real}\n{script}\nexec "$REAL" "$@"\n')
    (folder / engine).chmod(0o755)
    monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")
