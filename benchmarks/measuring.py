"""Running the real command, and counting the time and memory of every process that it starts."""

import contextlib
import json
import os
import subprocess
import sys
import time
from pathlib import Path
from typing import Any, NamedTuple

import psutil

ARENA = str(Path(sys.executable).with_name("arena"))
TRIVIAL = Path(__file__).with_name("trivial.py")


class Cost(NamedTuple):
    wall: float
    cpu: float
    """Of the command and all of its descendants."""
    output: str
    peak_mb: float = 0.0

    @property
    def json(self) -> Any:
        return json.loads(self.output)


def timed(*command: object, watch_memory: bool = False) -> Cost:
    before, started, peak = os.times(), time.perf_counter(), 0
    with subprocess.Popen(
        list(map(str, command)), stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as process:
        while True:
            try:
                output, errors = process.communicate(timeout=0.25 if watch_memory else None)
                break
            except subprocess.TimeoutExpired:
                peak = max(peak, _resident_bytes(process.pid))
    wall, after = time.perf_counter() - started, os.times()
    if process.returncode:
        sys.exit(errors)
    cpu = after.children_user + after.children_system - before.children_user - before.children_system
    return Cost(wall, cpu, output, peak / 2**20)


def quickest(*commands: tuple[object, ...], tries: int = 9) -> list[float]:
    """Each command's best time. They take turns, so that a slow spell falls on all alike."""
    times = [[timed(*command).wall for command in commands] for _ in range(tries)]
    return [min(column) for column in zip(*times, strict=True)]


def trivial_league(folder: Path, *settings: object) -> Path:
    timed(ARENA, "-C", folder, "init", "--no-reference-bots", *settings)
    for name in "ab":
        timed(ARENA, "-C", folder, "submit", TRIVIAL, "--trusted", "--name", name)
    return folder


def trivial_match(boards: int, *options: object) -> Cost:
    return timed(
        ARENA,
        "match",
        TRIVIAL,
        TRIVIAL,
        "--seed",
        "benchmark",
        "--format",
        "json",
        "--boards",
        boards,
        *options,
    )


def _resident_bytes(pid: int) -> int:
    total = 0
    with contextlib.suppress(psutil.Error):
        for process in (top := psutil.Process(pid), *top.children(recursive=True)):
            with contextlib.suppress(psutil.Error):
                total += process.memory_info().rss
    return total
