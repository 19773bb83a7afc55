"""Two named bots playing each other outside any league, for `match` and `compare`."""

import math
import secrets
from collections.abc import Callable, Generator, Mapping
from contextlib import closing
from dataclasses import dataclass, replace

from arena.bots.program import AttachedProgram, Program
from arena.bots.running.cleanup import Owner
from arena.bots.sources.resolver import BotResolver
from arena.execution.cores import all_cores, own_cores
from arena.execution.pairing import jobs_a_board, share_out, whole_boards
from arena.execution.pool import play_units
from arena.execution.units import Fixture, Results, Terms, Unit
from arena.matches.admission import admit_to_match
from arena.matches.score import MatchScore
from arena.records.line_up import LEGS, LineUp
from arena.records.record import PlayedBoard
from arena.rules.deals import ONE_OFF_LABEL, match_key, secret_from_seed

# What a quick job plays ahead of a slow one waits in memory, so no job is given too much at once.
_BOARDS_A_UNIT = 10_000
# With fewer, the cost of a request outweighs the boards that are saved.
_FEWEST_TABLES = 16


@dataclass(frozen=True, slots=True)
class OneOffMatch:
    bots: tuple[str, str]
    partner: str | None
    programs: Mapping[str, Program]
    terms: Terms
    seed: str
    seed_is_random: bool = False

    @staticmethod
    def between(
        resolver: BotResolver, a: str, b: str, partner: str | None, terms: Terms, seed: str | None
    ) -> "OneOffMatch":
        named = {
            typed: resolver.resolve(typed) for typed in dict.fromkeys((a, b, partner)) if typed is not None
        }
        admit_to_match(dict(named.values()), terms)
        labels = named[a][0], named[b][0]
        partner = None if partner is None else named[partner][0]
        return OneOffMatch(
            labels, partner, dict(named.values()), terms, seed or secrets.token_hex(16), seed is None
        )

    @property
    def is_attached(self) -> bool:
        return any(isinstance(program, AttachedProgram) for program in self.programs.values())

    def with_open_boards(self, boards: int, jobs: int | None) -> "OneOffMatch":
        """The match with about this many boards open at once, since an early stop wastes the open ones."""
        workers = self._workers(jobs)
        tables = max(_FEWEST_TABLES, math.ceil(boards * jobs_a_board(workers) / workers))
        return replace(self, terms=replace(self.terms, tables=min(tables, self.terms.tables)))

    def play(
        self,
        boards: int,
        jobs: int | None,
        write: Callable[[PlayedBoard], None],
        watch: Callable[[Results[PlayedBoard]], None],
    ) -> MatchScore:
        """Play this many boards. `write` gets each in order, and `watch` gets the results as they come."""
        score = MatchScore()
        with closing(self.boards(boards, jobs, watch)) as played:
            for board in played:
                write(board)
                score.add(board)
        return score

    def boards(
        self, boards: int, jobs: int | None, watch: Callable[[Results[PlayedBoard]], None]
    ) -> Generator[PlayedBoard, None, None]:
        """Boards in order, whatever order they finish in. Close the generator to stop early."""
        a, b = self.bots
        line_up = LineUp((a, self.partner or a), (b, self.partner or b))
        key = match_key(secret_from_seed(self.seed), ONE_OFF_LABEL)
        jobs = min(self._workers(jobs), len(LEGS) * boards)
        round_ = _BOARDS_A_UNIT * jobs
        units = (
            Unit(part, self.programs, self.terms)
            for start in range(0, boards, round_)
            for part in share_out([Fixture(line_up, key, range(start, min(start + round_, boards)))], jobs)
        )
        early: dict[int, PlayedBoard] = {}
        due = 0
        games = play_units(units, jobs, Owner.one_off(), own_cores(jobs, self.programs.values()))
        with closing(whole_boards(games)) as arriving:
            for results in arriving:
                watch(results)
                early |= {board[0].board: board for board in results.played}
                while due in early:
                    yield early.pop(due)
                    due += 1

    def _workers(self, jobs: int | None) -> int:
        return 1 if self.is_attached else jobs or all_cores()
