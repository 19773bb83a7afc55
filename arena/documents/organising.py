"""The documents of `run-league --dry-run`, `void`, `reveal`, `backup` and `doctor`."""

from typing import Annotated

from arena.documents.document import JsonObject, LeftOutIfNone


class LadderEstimate(JsonObject):
    boards_each: int
    games: int
    estimated_seconds: float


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


class RevealDocument(JsonObject):
    league: str
    secret: str
    secret_hash: str


class BackupDocument(JsonObject):
    folder: str


class DoctorFinding(JsonObject):
    subject: str
    works: bool
    detail: str


class DoctorDocument(JsonObject):
    works: bool
    findings: list[DoctorFinding]
