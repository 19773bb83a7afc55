"""What is sent to a worker, and what comes back: plain data, with no secret in it but its matches' keys."""

import math
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Generic, TypeAlias, TypeVar

from arena.bots.cost import Cost
from arena.bots.program import ImageProgram, Program
from arena.bots.sandbox.limits import Sandbox
from arena.execution.limits import DEFAULT_TABLES
from arena.records.line_up import LEGS, LineUp
from arena.referee.bot_health import MoveTime
from arena.referee.clock import Clock
from arena.referee.seating import ProcessSlot, process_slots
from arena.referee.second_table import SecondTable
from arena.rules.ruleset import Rules

_Played = TypeVar("_Played", covariant=True)

GameKey: TypeAlias = tuple[LineUp, int, int]
"""A line-up, a board and a leg."""


@dataclass(frozen=True, slots=True)
class Terms:
    rules: Rules
    clock: Clock = field(default_factory=Clock)
    sandbox: Sandbox = field(default_factory=Sandbox)
    tables: int = DEFAULT_TABLES


@dataclass(frozen=True, slots=True)
class Fixture:
    """Some boards of one match."""

    line_up: LineUp
    key: bytes = field(repr=False)
    boards: Sequence[int]
    legs: tuple[int, ...] = LEGS
    second_table: SecondTable | None = None
    """With one leg only: who plays that game's hands again, in the seats of the other."""
    is_half: bool = False
    """Whether these are one leg of boards that have two, while another unit plays the other."""
    group: int | None = None
    """Fixtures with the same number are among the same few bots, and are best played together."""

    @property
    def slots_by_leg(self) -> dict[int, list[ProcessSlot]]:
        """The process at each seat, for each leg that needs processes."""
        line_ups = dict.fromkeys(self.legs, self.line_up)
        if self.second_table:
            line_ups[1 - self.legs[0]] = self.second_table.line_up
        return {leg: process_slots(line_up, leg) for leg, line_up in line_ups.items()}

    @property
    def bots(self) -> set[str]:
        return {*self.line_up.bots, *(self.second_table.line_up.bots if self.second_table else ())}

    @property
    def games(self) -> int:
        return len(self.boards) * len(self.legs)

    def half(self, leg: int) -> "Fixture":
        return replace(self, legs=(leg,), is_half=True)

    def without(self, played: Container[GameKey]) -> "Fixture":
        """The boards that lack a game."""
        lacking = [
            board
            for board in self.boards
            if any((self.line_up, board, leg) not in played for leg in self.legs)
        ]
        return replace(self, boards=lacking)


def bots_of(fixtures: Iterable[Fixture]) -> list[str]:
    return sorted({bot for fixture in fixtures for bot in fixture.bots})


def processes(fixtures: Iterable[Fixture]) -> set[ProcessSlot]:
    return {slot for fixture in fixtures for seats in fixture.slots_by_leg.values() for slot in seats}


@dataclass(frozen=True, slots=True)
class Unit:
    """Fixtures of different matches, played side by side by one worker."""

    fixtures: Sequence[Fixture]
    programs: Mapping[str, Program]
    terms: Terms
    costs: Mapping[str, Cost] = field(default_factory=dict)
    """What is known already of each bot."""
    memory_mb: float = math.inf
    """The unit ends at once if its bots turn out to need more than this."""
    seconds: float = math.inf
    """After this long at play, it finishes the games in hand and ends."""

    @property
    def has_containers(self) -> bool:
        return any(isinstance(program, ImageProgram) for program in self.programs.values())

    def without(self, played: Container[GameKey]) -> "Unit":
        fixtures = (fixture.without(played) for fixture in self.fixtures)
        return replace(self, fixtures=[fixture for fixture in fixtures if fixture.boards])


@dataclass(frozen=True, slots=True)
class Results(Generic[_Played]):
    played: Sequence[_Played]
    """Games as a worker sends them, and boards once the coordinator has paired those."""
    move_times: Mapping[str, MoveTime] = field(default_factory=dict)
    outputs: Mapping[str, str] = field(default_factory=dict)
    """The end of what each bot has printed, where that has changed."""
    progress: float = 0.0
    """How many games' worth was played since the last results, in finished games and open ones."""
    costs: Mapping[str, Cost] = field(default_factory=dict)
    """What has newly been measured of each bot."""
