"""The documents of `run-league --dry-run`, `void`, `reveal`, `backup` and `doctor`."""

from arena.documents.document import Part


class DryRunDocument(Part):
    boards: int
    missing_games: int
    unfinished_matches: int
    jobs: int
    estimated_seconds: float
    estimated_memory_mb: int
    memory_limit_mb: int | float | None
    peak_memory_mb: dict[str, int]


class VoidDocument(Part):
    bot: str
    reason: str
    voided: int
    game_ids: list[str]
    not_voided: dict[str, int]


class RevealDocument(Part):
    league: str
    secret: str
    secret_hash: str


class BackupDocument(Part):
    folder: str


class DoctorFinding(Part):
    subject: str
    works: bool
    detail: str


class DoctorDocument(Part):
    works: bool
    findings: list[DoctorFinding]
