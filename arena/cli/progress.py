"""Progress: animated on a terminal, and an occasional line anywhere else."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from time import monotonic

from rich.console import Console
from rich.progress import (
    BarColumn,
    Progress,
    ProgressColumn,
    TextColumn,
    TimeElapsedColumn,
    TimeRemainingColumn,
)

from arena.cli.terminal import note
from arena.execution.units import Results
from arena.user_messages.text import counted

_SECONDS_BETWEEN_LINES = 60


@dataclass
class GamesProgress:
    games: int
    show: Callable[[str, float], None]
    verb: str = "played"
    done: float = 0.0

    def add_results(self, results: Results[object]) -> None:
        self.advance(results.progress)

    def advance(self, done: float) -> None:
        """Add this many games' worth of play. Many are open at once, so finished ones are no measure."""
        # The games that a lost worker had open are played, and counted, twice.
        self.done = min(self.done + done, self.games)
        self.show(f"{self.done / self.games:.0%} of {counted(self.games, 'game')} {self.verb}", self.done)


@contextmanager
def games_progress(total: int, animate: bool = True, verb: str = "played") -> Iterator[GamesProgress]:
    if animate and sys.stderr.isatty():
        with _animated(BarColumn(20), _description(), TimeRemainingColumn()) as bar:
            task = bar.add_task("starting", total=total)
            yield GamesProgress(
                total, lambda line, done: bar.update(task, description=line, completed=done), verb
            )
    else:
        now_and_then = _occasional_notes()
        yield GamesProgress(total, lambda line, _: now_and_then(line), verb)


@contextmanager
def status_line(first: str, animate: bool = True) -> Iterator[Callable[[str], None]]:
    """Progress for work of unknown length. Gives a function to call with each new state of it."""
    if animate and sys.stderr.isatty():
        with _animated(TimeElapsedColumn(), _description()) as line:
            task = line.add_task(first, total=None)
            yield lambda status: line.update(task, description=status)
    else:
        yield _occasional_notes()


def _description() -> TextColumn:
    return TextColumn("{task.description}", markup=False)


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


@contextmanager
def replay_progress(games: int | None) -> Iterator[Callable[[int], None]]:
    if games:
        with games_progress(games) as progress:
            yield progress.advance
    else:
        yield lambda _: None
