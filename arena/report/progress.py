"""Progress: animated on a terminal, and an occasional line anywhere else."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic

from rich.console import Console
from rich.progress import (
    BarColumn,
    MofNCompleteColumn,
    Progress,
    ProgressColumn,
    TextColumn,
    TimeElapsedColumn,
    TimeRemainingColumn,
)

from arena.report.terminal import note

_SECONDS_BETWEEN_LINES = 60


@contextmanager
def games_progress(total: int, animate: bool = True) -> Iterator[Callable[[int], None]]:
    """Gives a function to call with each count of newly finished games."""
    if animate and sys.stderr.isatty():
        with _animated(BarColumn(), MofNCompleteColumn(), TextColumn("games"), TimeRemainingColumn()) as bar:
            task = bar.add_task("", total=total)
            yield lambda games: bar.advance(task, games)
        return
    done, now_and_then = 0, _occasional_notes()

    def advance(games: int) -> None:
        nonlocal done
        done += games
        now_and_then(f"{done:,} of {total:,} games")

    yield advance


@contextmanager
def status_line(first: str, animate: bool = True) -> Iterator[Callable[[str], None]]:
    """For work of unknown length. Gives a function to call with each new state of it."""
    if animate and sys.stderr.isatty():
        with _animated(TimeElapsedColumn(), TextColumn("{task.description}", markup=False)) as line:
            task = line.add_task(first, total=None)
            yield lambda status: line.update(task, description=status)
    else:
        yield _occasional_notes()


def _animated(*columns: ProgressColumn) -> Progress:
    return Progress(
        *columns,
        console=Console(stderr=True),
        transient=True,
        refresh_per_second=4,
        speed_estimate_period=600,
    )


def _occasional_notes() -> Callable[[str], None]:
    said_at = monotonic()

    def offer(line: str) -> None:
        nonlocal said_at
        if monotonic() - said_at > _SECONDS_BETWEEN_LINES:
            note(line)
            said_at = monotonic()

    return offer
