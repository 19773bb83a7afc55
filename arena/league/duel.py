"""Two named bots, set up to play each other outside the league's schedule."""

import math
import secrets
from collections.abc import Callable, Generator, Mapping
from dataclasses import dataclass, replace

from arena.bots.program import AttachedProgram, Program
from arena.bots.sources.resolver import Naming
from arena.execution.cores import all_cores
from arena.execution.pairing import jobs_a_board
from arena.execution.units import Results, Terms
from arena.matches.match import play_match
from arena.records.line_up import LineUp
from arena.records.record import PlayedBoard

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
        naming: Naming, a: str, b: str, partner: str | None, terms: Terms, seed: str | None
    ) -> "OneOffMatch":
        named = {
            typed: naming.resolve(typed) for typed in dict.fromkeys((a, b, partner)) if typed is not None
        }
        labels = named[a][0], named[b][0]
        partner = None if partner is None else named[partner][0]
        return OneOffMatch(
            labels, partner, dict(named.values()), terms, seed or secrets.token_hex(16), seed is None
        )

    @property
    def is_attached(self) -> bool:
        return any(isinstance(program, AttachedProgram) for program in self.programs.values())

    def with_open_boards(self, boards: int, jobs: int | None) -> "OneOffMatch":
        """Keep about this many in play at once, over all workers: an early stop wastes them."""
        workers = self._workers(jobs)
        tables = max(_FEWEST_TABLES, math.ceil(boards * jobs_a_board(workers) / workers))
        return replace(self, terms=replace(self.terms, tables=min(tables, self.terms.tables)))

    def play(
        self, boards: int, jobs: int | None, watch: Callable[[Results[PlayedBoard]], None]
    ) -> Generator[PlayedBoard, None, None]:
        a, b = self.bots
        line_up = LineUp((a, self.partner or a), (b, self.partner or b))
        return play_match(line_up, self.programs, self.terms, self.seed, boards, self._workers(jobs), watch)

    def _workers(self, jobs: int | None) -> int:
        return 1 if self.is_attached else jobs or all_cores()
