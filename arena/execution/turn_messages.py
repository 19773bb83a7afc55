"""What a server and the workers of its people's tables say to each other."""

from typing import NamedTuple, TypeAlias

from arena.bots.program import Program
from arena.execution.units import Terms
from arena.referee.batch_sizing import TurnKind
from arena.referee.player import Failure


class BotSetup(NamedTuple):
    """The first message, which has no reply."""

    label: str
    program: Program
    terms: Terms


class Start(NamedTuple):
    place: int
    """How many seats to the person's left. Each place has its own process, so none sees two hands."""


class Started(NamedTuple):
    max_tables: float
    memory_mb: float
    """What the worker and all of its processes use."""


class SeatTurn(NamedTuple):
    place: int
    table: int
    kind: TurnKind
    view: bytes | None
    """`None` for a forced move, which is not asked but takes as long."""


class Leave(NamedTuple):
    """A game has ended. It has no reply."""

    tables_by_place: dict[int, int]


Reply: TypeAlias = Started | bytes | Failure | None
"""The bytes are a serialised `Answer`."""
