"""Running the real command, and counting the time and memory of every process that it starts."""

import contextlib
import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import psutil

ARENA = str(Path(sys.executable).with_name("arena"))
TRIVIAL = Path(__file__).with_name("trivial.py")

Command = tuple[object, ...]


class Cost(NamedTuple):
    wall: float
    cpu: float
    """Of the command and all of its descendants."""
    output: str

    @property
    def json(self) -> Any:
        return json.loads(self.output)


def timed(*command: object, meanwhile: Callable[[], None] | None = None, every: float = 1.0) -> Cost:
    before, started = os.times(), time.perf_counter()
    with subprocess.Popen(
        list(map(str, command)), stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as process:
        while True:
            try:
                output, errors = process.communicate(timeout=every if meanwhile else None)
                break
            except subprocess.TimeoutExpired:
                meanwhile()
    wall, after = time.perf_counter() - started, os.times()
    if process.returncode:
        sys.exit(errors)
    cpu = after.children_user + after.children_system - before.children_user - before.children_system
    return Cost(wall, cpu, output)


class Peak:
    """The most memory that this process's descendants have had, whenever it has looked."""

    def __init__(self) -> None:
        self.megabytes = 0.0

    def look(self) -> None:
        total = 0
        for process in psutil.Process().children(recursive=True):
            with contextlib.suppress(psutil.Error):
                total += process.memory_info().rss
        self.megabytes = max(self.megabytes, total / 2**20)


@contextlib.contextmanager
def on_one_core() -> Iterator[None]:
    """This process and those that it starts, as on a machine with one core."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def quickest(*commands: Command, tries: int = 9) -> list[float]:
    """Each command's best time. They take turns, so that a slow spell falls on all alike."""
    times = [[timed(*command).wall for command in commands] for _ in range(tries)]
    return [min(column) for column in zip(*times, strict=True)]


def mean_seconds(first: Command, second: Command) -> tuple[float, float]:
    """Each is run twice, in an order that cancels a steady drift in the machine's speed."""
    a, b, c, d = (timed(*command).wall for command in (first, second, second, first))
    return (a + d) / 2, (b + c) / 2


def trivial_league(folder: Path, *settings: object) -> Path:
    timed(ARENA, "-C", folder, "init", "--no-reference-bots", *settings)
    for name in "ab":
        timed(ARENA, "-C", folder, "submit", TRIVIAL, "--trusted", "--name", name)
    return folder


def trivial_match(boards: int, *options: object) -> Command:
    match = ARENA, "match", TRIVIAL, TRIVIAL, "--boards", boards
    return *match, "--seed", "benchmark", "--format", "json", *options
