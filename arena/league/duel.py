"""Two named bots, set up to play each other outside the league's schedule."""

import secrets
from collections.abc import Generator, Mapping
from dataclasses import dataclass

from arena.bots.program import AttachedProgram, Program
from arena.league.naming import Naming
from arena.matches.match import play_match
from arena.matches.pool import all_cores
from arena.matches.work import Terms
from arena.records.line_up import LineUp
from arena.records.record import PlayedBoard


@dataclass(frozen=True, slots=True)
class Duel:
    bots: tuple[str, str]
    partner: str | None
    programs: Mapping[str, Program]
    terms: Terms
    seed: str

    @staticmethod
    def between(
        naming: Naming, a: str, b: str, partner: str | None, terms: Terms, seed: str | None
    ) -> "Duel":
        named = {
            typed: naming.resolve(typed) for typed in dict.fromkeys((a, b, partner)) if typed is not None
        }
        labels = named[a][0], named[b][0]
        partner = None if partner is None else named[partner][0]
        return Duel(labels, partner, dict(named.values()), terms, seed or secrets.token_hex(16))

    @property
    def is_attached(self) -> bool:
        return any(isinstance(program, AttachedProgram) for program in self.programs.values())

    def play(self, boards: int, jobs: int | None) -> Generator[PlayedBoard, None, None]:
        a, b = self.bots
        line_up = LineUp((a, self.partner or a), (b, self.partner or b))
        return play_match(
            line_up,
            self.programs,
            self.terms,
            self.seed,
            boards,
            1 if self.is_attached else jobs or all_cores(),
        )
