"""A progress bar on a terminal, and an occasional line anywhere else."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

from arena.report.terminal import note

_SECONDS_BETWEEN_LINES = 60


@contextmanager
def games_progress(total: int, animate: bool = True) -> Iterator[Callable[[int], None]]:
    """Gives a function to call with each count of newly finished games."""
    if animate and sys.stderr.isatty():
        columns = BarColumn(), MofNCompleteColumn(), TextColumn("games"), TimeRemainingColumn()
        with Progress(
            *columns,
            console=Console(stderr=True),
            transient=True,
            refresh_per_second=4,
            speed_estimate_period=600,
        ) as bar:
            task = bar.add_task("", total=total)
            yield lambda games: bar.advance(task, games)
        return
    done, said_at = 0, monotonic()

    def advance(games: int) -> None:
        nonlocal done, said_at
        done += games
        if monotonic() - said_at > _SECONDS_BETWEEN_LINES:
            note(f"{done:,} of {total:,} games")
            said_at = monotonic()

    yield advance
