"""One match outside any league."""

import contextlib
from collections.abc import Callable, Generator, Mapping

from arena.bots.program import Program
from arena.bots.running.cleanup import Owner
from arena.execution.cores import own_cores
from arena.execution.pairing import share_out, whole_boards
from arena.execution.pool import play_units
from arena.execution.units import Fixture, Results, Terms, Unit
from arena.records.line_up import LEGS, LineUp
from arena.records.record import PlayedBoard
from arena.rules.deals import ONE_OFF_LABEL, match_key, secret_from_seed

# What a quick job plays ahead of a slow one waits in memory, so no job is given too much at once.
_BOARDS_A_UNIT = 10_000


def play_match(
    line_up: LineUp,
    programs: Mapping[str, Program],
    terms: Terms,
    seed: str,
    boards: int,
    jobs: int,
    watch: Callable[[Results[PlayedBoard]], None],
) -> Generator[PlayedBoard, None, None]:
    """Boards in order, whatever order they finish in. Close the generator to stop early.

    `watch` is shown the results as they come.
    """
    key = match_key(secret_from_seed(seed), ONE_OFF_LABEL)
    jobs = min(jobs, len(LEGS) * boards)
    round_ = _BOARDS_A_UNIT * jobs
    units = (
        Unit(part, programs, terms)
        for start in range(0, boards, round_)
        for part in share_out([Fixture(line_up, key, range(start, min(start + round_, boards)))], jobs)
    )
    early: dict[int, PlayedBoard] = {}
    due = 0
    games = play_units(units, jobs, Owner.one_off(), own_cores(jobs, programs.values()))
    with contextlib.closing(whole_boards(games)) as arriving:
        for results in arriving:
            watch(results)
            early |= {board[0].board: board for board in results.played}
            while due in early:
                yield early.pop(due)
                due += 1
