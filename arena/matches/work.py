"""What is sent to a worker, and what comes back: plain data, with no secret in it but its matches' keys."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from arena.bots.program import ImageProgram, Program
from arena.bots.sandbox import Sandbox
from arena.limits import DEFAULT_TABLES
from arena.records.line_up import LineUp
from arena.records.record import PlayedBoard
from arena.referee.clock import Clock
from arena.referee.conduct import MoveTime
from arena.rules.ruleset import Rules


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


@dataclass(frozen=True, slots=True)
class Unit:
    """Fixtures of different matches, played side by side by one worker."""

    fixtures: Sequence[Fixture]
    programs: Mapping[str, Program]
    terms: Terms

    @property
    def has_containers(self) -> bool:
        return any(isinstance(program, ImageProgram) for program in self.programs.values())

    def without(self, played: Mapping[LineUp, set[int]]) -> "Unit":
        fixtures = [
            Fixture(
                each.line_up,
                each.key,
                [board for board in each.boards if board not in played.get(each.line_up, ())],
            )
            for each in self.fixtures
        ]
        return Unit([fixture for fixture in fixtures if fixture.boards], self.programs, self.terms)


@dataclass(frozen=True, slots=True)
class Results:
    boards: Sequence[PlayedBoard]
    move_times: Mapping[str, MoveTime] = field(default_factory=dict)
    outputs: Mapping[str, str] = field(default_factory=dict)
    """The end of what each bot printed, once its processes have ended."""
    progress: float = 0.0
    """How many games' worth was played since the last results, in finished games and open ones."""
