"""The documents of `run-league --dry-run`, `void`, `reveal`, `backup` and `doctor`."""

from typing import Annotated

from arena.bots.sandbox.doctor import Finding
from arena.documents.document import JsonObject, LeftOutIfNone, OnlyForText


class LadderEstimate(JsonObject):
    """What the same bots would cost on a new ladder."""

    boards_each: int
    games: int
    estimated_seconds: float
    needs_new_league: Annotated[bool, OnlyForText]


class DryRunDocument(JsonObject):
    boards: int
    missing_games: int
    unfinished_matches: int
    jobs: int
    estimated_seconds: float
    estimated_memory_mb: int
    memory_limit_mb: int | float | None
    peak_memory_mb: dict[str, int]
    ladder: Annotated[LadderEstimate | None, LeftOutIfNone] = None


class VoidDocument(JsonObject):
    bot: str
    reason: str
    voided: int
    game_ids: list[str]
    not_voided: dict[str, int]
    """How many of the bot's forfeits were not voided, for each cause."""
    rounds: Annotated[list[str], OnlyForText]
    """The closed rounds that the bot played in. They stay as they were."""


class RevealDocument(JsonObject):
    league: str
    secret: str
    secret_hash: str


class BackupDocument(JsonObject):
    folder: str


class DoctorDocument(JsonObject):
    works: bool
    findings: list[Finding]
