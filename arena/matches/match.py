"""One match outside any league."""

import contextlib
from collections.abc import Callable, Generator, Mapping

from arena.bots.leftovers import Owner
from arena.bots.program import Program
from arena.matches.cores import own_cores
from arena.matches.pool import play_units
from arena.matches.work import Fixture, Results, Terms, Unit
from arena.records.line_up import LineUp
from arena.records.record import PlayedBoard
from arena.rules.deals import ONE_OFF_LABEL, match_key, secret_from_seed


def play_match(
    line_up: LineUp,
    programs: Mapping[str, Program],
    terms: Terms,
    seed: str,
    boards: int,
    jobs: int,
    watch: Callable[[Results], None] = lambda _: None,
) -> Generator[PlayedBoard, None, None]:
    """Boards in order, whatever order they finish in. Close the generator to stop early.

    `watch` is shown the results as they come.
    """
    key = match_key(secret_from_seed(seed), ONE_OFF_LABEL)
    jobs = min(jobs, boards)
    # Stripes, so that every worker is near the front of the order.
    units = [
        Unit([Fixture(line_up, key, range(first, boards, jobs))], programs, terms) for first in range(jobs)
    ]
    early: dict[int, PlayedBoard] = {}
    due = 0
    cores = own_cores(jobs, programs.values())
    with contextlib.closing(play_units(units, jobs, Owner.one_off(), cores)) as arriving:
        for results in arriving:
            watch(results)
            early |= {board[0].board: board for board in results.boards}
            while due in early:
                yield early.pop(due)
                due += 1
