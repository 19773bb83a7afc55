"""The documents of `check`, `submit`, `bots` and `prune`."""

from arena.documents.document import JsonObject


class CheckProblem(JsonObject):
    kind: str
    reason: str
    rule_set: str
    exercise: str | None
    position: str | None
    output: str


class CheckDocument(JsonObject):
    bot: str
    passed: bool
    questions: dict[str, int]
    start_ms: float
    single_move_ms: float
    batched_move_ms: float
    slowest_move_ms: float
    max_tables: int
    repeatable: bool | None
    keeps_the_clock: bool | None
    peak_memory_mb: int | None
    problem: CheckProblem | None


class SubmitDocument(JsonObject):
    entered: bool
    bot: str | None = None
    name: str | None = None
    version: int | None = None
    digest: str | None = None
    reason: str | None
    output: str
    late: bool
    replaces: str | None
    replaced_source: str | None
    identical_to: list[str]
    commit: str | None
    packages: list[str]
    notes: list[str]
    check: CheckDocument | None


class _Sent(JsonObject):
    source: str
    name: str | None = None


class BulkResult(SubmitDocument, _Sent):
    """One source of `submit --each`."""


class BulkDocument(JsonObject):
    results: list[BulkResult]


class ListedEntry(JsonObject):
    bot: str
    name: str
    version: int
    status: str
    kind: str
    digest: str
    deal_digest: str | None = None


class NotedEntry(ListedEntry):
    """An entry with what is never published."""

    entered_at: str | None
    note: str


class BotsDocument(JsonObject):
    entries: list[NotedEntry]


class PruneDocument(JsonObject):
    pruned: list[str]
    freed_bytes: int
    kept_bytes: int
    dry_run: bool
