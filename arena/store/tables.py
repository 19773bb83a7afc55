"""The schema. A change here needs a migration; see CONTRIBUTING.md."""

from typing import Any

from sqlalchemy import JSON, Column, ForeignKeyConstraint, Index, UniqueConstraint
from sqlmodel import Field, SQLModel


class LeagueRow(SQLModel, table=True):
    """The league itself, in a table of one row. See `LeagueState` for the fields."""

    __tablename__ = "league"

    id: int = Field(default=1, primary_key=True)
    secret: str
    seeded: bool = False
    revealed: bool = False
    rules: dict[str, Any] | None = Field(default=None, sa_column=Column(JSON))
    clock: dict[str, Any] | None = Field(default=None, sa_column=Column(JSON))
    boards: int = 0
    """The boards of each match that the last run asked for."""
    rated_games: str = ""
    """A fingerprint of the games behind the `rating` table."""


class EntryRow(SQLModel, table=True):
    """A stored `Entry`."""

    __tablename__ = "entry"
    __table_args__ = (UniqueConstraint("name", "version", name="one_of_each_version"),)
    id: int | None = Field(default=None, primary_key=True)
    name: str
    version: int
    kind: str
    digest: str
    source_digest: str
    location: str
    transport: str = "grpc"
    retired: bool = False
    deal_digest: str | None = None
    checked_rules: str | None = None
    note: str = ""


class SubmissionRow(SQLModel, table=True):
    """A stored `Receipt`."""

    __tablename__ = "submission"
    id: int | None = Field(default=None, primary_key=True)
    name: str
    source: str
    at: str
    version: int | None
    reason: str | None
    details: str
    commit: str | None
    fingerprint: str | None
    late: bool
    held: dict[str, Any] | None = Field(sa_column=Column(JSON))
    check: dict[str, Any] | None = Field(sa_column=Column(JSON))


class EventRow(SQLModel, table=True):
    """The league's history: a change of its entries, schedule or board count."""

    __tablename__ = "event"
    id: int | None = Field(default=None, primary_key=True)
    at: str
    kind: str
    subject: str
    games_before: int
    reason: str | None = None
    """The organiser's reason for a void. No other event has one."""


class MatchRow(SQLModel, table=True):
    """A line-up, and totals that are updated in the same transaction as its games."""

    __tablename__ = "match"
    id: int | None = Field(default=None, primary_key=True)
    line_up: str = Field(unique=True)
    public_id: str = Field(index=True)
    """The line-up's id, with which the id of each of its games begins."""
    boards: int = 0
    hands: int = 0
    totals: dict[str, int] = Field(default_factory=dict, sa_column=Column(JSON, nullable=False))
    """How many boards ended each way: see `arena.store.matches`."""
    hashes: dict[str, Any] | None = Field(default=None, sa_column=Column(JSON))
    """The hashes as last published, or `None` if the match has gained games since."""


class MatchBotRow(SQLModel, table=True):
    """One bot of a match. Its key gives a bot's matches in the export's order."""

    __tablename__ = "match_bot"
    bot: str = Field(primary_key=True)
    line_up: str = Field(foreign_key="match.line_up", primary_key=True)


class GameRow(SQLModel, table=True):
    __tablename__ = "game"
    # Rating reads every result in board order, and this index spares it the records.
    __table_args__ = (Index("game_results", "board", "match_id", "leg", "winner", "fault_seat"),)

    match_id: int = Field(foreign_key="match.id", primary_key=True)
    board: int = Field(primary_key=True)
    leg: int = Field(primary_key=True)
    ending: str
    winner: int | None
    fault_seat: int | None
    fault_kind: str | None
    hash: bytes
    """The game's hash, taken before it was stored."""
    record: bytes
    """The packed hands, compressed with zlib."""


class FaultRow(SQLModel, table=True):
    """What a bot's author needs to know about a forfeit. It is private."""

    __tablename__ = "fault"
    __table_args__ = (
        ForeignKeyConstraint(["match_id", "board", "leg"], ["game.match_id", "game.board", "game.leg"]),
    )

    match_id: int = Field(primary_key=True)
    board: int = Field(primary_key=True)
    leg: int = Field(primary_key=True)
    bot: str = Field(index=True)
    reason: str
    output: str


class VoidedGameRow(SQLModel, table=True):
    """A copy of a forfeited game that was voided. Its key allows one void for a game."""

    __tablename__ = "voided_game"

    match_id: int = Field(foreign_key="match.id", primary_key=True)
    board: int = Field(primary_key=True)
    leg: int = Field(primary_key=True)
    event_id: int = Field(foreign_key="event.id")
    replayed: bool
    """Whether a new game has taken its place in `game`."""
    ending: str
    winner: int
    fault_seat: int
    fault_kind: str
    hash: bytes
    record: bytes
    reason: str
    """The fault's reason, which is private."""


class MoveTimeRow(SQLModel, table=True):
    __tablename__ = "move_time"

    bot: str = Field(primary_key=True)
    turns: int = 0
    seconds: float = 0.0
    slowest: float = 0.0


class CostRow(SQLModel, table=True):
    """A stored `Cost`, by the entry's label."""

    __tablename__ = "cost"
    bot: str = Field(primary_key=True)
    memory_mb: float
    start_seconds: float
    hand_seconds: float | None
    request_seconds: float
    max_tables: int


class RatingRow(SQLModel, table=True):
    __tablename__ = "rating"
    bot: str = Field(primary_key=True)
    mu: float
    sigma: float


class WaveRow(SQLModel, table=True):
    """A stored `Wave`."""

    __tablename__ = "wave"
    number: int = Field(primary_key=True)
    levels: dict[str, int] = Field(sa_column=Column(JSON, nullable=False))
    groups: list[Any] = Field(sa_column=Column(JSON, nullable=False))
    ratings: dict[str, Any] = Field(sa_column=Column(JSON, nullable=False))
    games_before: int


class RoundRow(SQLModel, table=True):
    """A named round. See `ClosedRound` for the fields."""

    __tablename__ = "round"
    id: int | None = Field(default=None, primary_key=True)
    name: str = Field(unique=True)
    bots: list[str] = Field(sa_column=Column(JSON, nullable=False))
    closing: dict[str, Any] | None = Field(default=None, sa_column=Column(JSON))


class RoundMatchRow(SQLModel, table=True):
    """A match's totals and hashes, as they were when a round closed."""

    __tablename__ = "round_match"
    round_id: int = Field(foreign_key="round.id", primary_key=True)
    line_up: str = Field(primary_key=True)
    totals: dict[str, int] = Field(sa_column=Column(JSON, nullable=False))
    hashes: dict[str, Any] = Field(sa_column=Column(JSON, nullable=False))


class RoundGameRow(SQLModel, table=True):
    """A closed round's own copy of a game whose board has a forfeit, and so may be voided later."""

    __tablename__ = "round_game"
    round_id: int = Field(foreign_key="round.id", primary_key=True)
    line_up: str = Field(primary_key=True)
    board: int = Field(primary_key=True)
    leg: int = Field(primary_key=True)
    ending: str
    winner: int | None
    fault_seat: int | None
    fault_kind: str | None
    record: bytes


class EntrantRow(SQLModel, table=True):
    """The key of a stored `Entrant`."""

    __tablename__ = "entrant"
    key: int | None = Field(default=None, primary_key=True)
    is_disqualified: bool = False
    extension: str | None = None


class BotNameRow(SQLModel, table=True):
    """A name that an entrant's bot has had. Of an entrant's rows, the last has the current name."""

    __tablename__ = "bot_name"
    id: int | None = Field(default=None, primary_key=True)
    name: str = Field(unique=True)
    entrant: int = Field(foreign_key="entrant.key", index=True)


class PersonRow(SQLModel, table=True):
    """A stored `Person`. It is private. Several people may share an entrant."""

    __tablename__ = "person"
    place: int = Field(primary_key=True)
    id: str = Field(unique=True)
    name: str
    email: str
    known_from: str
    entrant: int = Field(foreign_key="entrant.key", index=True)
    team: str = ""
    earlier_bots: dict[str, str] = Field(sa_column=Column(JSON, nullable=False))


class AccountRow(SQLModel, table=True):
    """A stored `Account`."""

    __tablename__ = "account"
    name: str = Field(primary_key=True)
    is_organiser: bool
    is_approved: bool
    password_hash: str | None
    entrant: int = Field(foreign_key="entrant.key", nullable=True)
    person: str | None = None


class CredentialRow(SQLModel, table=True):
    """The hash of an invitation, a browser's session or a token for the API."""

    __tablename__ = "credential"
    hash: str = Field(primary_key=True)
    kind: str
    account: str = Field(foreign_key="account.name")
    expires: float | None


class UploadRow(SQLModel, table=True):
    """A stored `Upload`."""

    __tablename__ = "upload"
    id: int | None = Field(default=None, primary_key=True)
    account: str = Field(index=True)
    location: str
    received: float
    is_trusted: bool
    status: str = Field(default="queued", index=True)
    started: float | None = None
    tries: int = 0
    bot: str | None = None
    reason: str | None = None
    report: str = ""
    failure: str | None = None
    note: str = ""


class ChallengeRow(SQLModel, table=True):
    """A stored `Challenge`."""

    __tablename__ = "challenge"
    id: int | None = Field(default=None, primary_key=True)
    name: str = Field(index=True)
    bot: str
    opponent: str
    received: float
    status: str = Field(default="queued", index=True)
    tries: int = 0
    reason: str | None = None
    result: dict[str, Any] | None = Field(default=None, sa_column=Column(JSON))


class ReviewRow(SQLModel, table=True):
    """A stored `Review`, with each `ReviewText` compressed."""

    __tablename__ = "review"
    id: str = Field(primary_key=True)
    asker: str = Field(index=True)
    is_persons: bool
    subject: str
    seats: list[int] | None = Field(sa_column=Column(JSON))
    digest: str
    received: float
    status: str = Field(index=True)
    tries: int
    reason: str | None
    games: bytes
    document: bytes | None = None
    script: bytes | None = None


class RejectionRow(SQLModel, table=True):
    """A rejected sign-up, with the hashes by which its owner is known."""

    __tablename__ = "rejection"
    name: str = Field(primary_key=True)
    password_hash: str | None
    sessions: list[str] = Field(sa_column=Column(JSON, nullable=False))


class ServerRow(SQLModel, table=True):
    """The stored `Switches`, in a table of at most one row."""

    __tablename__ = "server"
    id: int = Field(default=1, primary_key=True)
    is_paused: bool
    join_code_hash: str | None
