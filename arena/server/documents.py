"""The API's documents, as `/openapi.json` describes them and as the client reads them."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from arena.records.json_lines import FORMAT_VERSION


class _Document(BaseModel):
    # A later release may add fields.
    model_config = ConfigDict(extra="allow", json_schema_serialization_defaults_required=True)

    format_version: int = FORMAT_VERSION


class Refusal(_Document):
    reason: str


class Submission(_Document):
    """An upload, and how far it has got."""

    id: int
    status: Literal["queued", "building", "checking", "entered", "refused"]
    bot: str | None = Field(description="The version that it was entered as, such as ada@2.")
    reason: str | None = Field(description="Why it was refused.")
    report: str = Field(description="Its check's report, or the end of its build's output.")
    name: str = Field(description="The account that sent it.")
    file: str
    received_at: str


class Me(_Document):
    """The account that the token belongs to."""

    name: str
    organiser: bool
    bot: str | None = Field(description="Its version in play.")
    rank: int | None
    provisional: bool = Field(description="Whether the rank comes from fewer than half of its games.")
    upload_mb: int
    uploads_a_day: int
    uploads_left: int
    cannot_upload: str | None = Field(description="Why an upload would be refused now.")


class Standing(BaseModel):
    rank: int | None
    bot: str
    rating: float
    games: int
    win_rate: float


class Leaderboard(_Document):
    """All that `arena leaderboard --format json` prints. These are its main fields."""

    league: str
    games: int
    missing_games: int
    standings: list[Standing]


class BotReport(_Document):
    """All that `arena report --format json` prints. These are its main fields."""

    bot: str
    rank: int | None
    games: int
    win_rate: float
    faults: int


class Logs(_Document):
    """All that `arena logs --format json` prints. These are its main fields."""

    bot: str
    faults: int
    output: str


class ListedGame(BaseModel):
    id: str
    players: list[str]
    scores: list[int]
    winning_partnership: int | None


class GameList(_Document):
    """A page of what `arena games --format json` prints. These are its main fields."""

    games: int
    more: bool
    found: list[ListedGame]
    next: str | None = Field(description="The path of the next page, if there is one.")


class Game(_Document):
    """All that `arena replay --format json` prints. These are its main fields."""

    id: str
    players: list[str]
