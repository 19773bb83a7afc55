"""The standings, the proof that is published with them, and what `verify` says of both."""

from dataclasses import dataclass
from typing import Annotated, Literal, TypeAlias

from pydantic import AfterValidator, ConfigDict, Field

from arena.documents.document import (
    ApiDocument,
    JsonObject,
    LeftOutIfNone,
    PairingName,
    Rank,
    Rounded,
    Score,
    StatedRules,
    Version,
)
from arena.documents.entries import ListedEntry
from arena.execution.limits import MAX_BOARDS
from arena.records.hashes import MatchHash, game_number
from arena.records.line_up import LineUp, Partnerships


class _Ranked(JsonObject):
    rank: Rank


class _Rated(Version, _Ranked):
    rating: Rounded = Field(description="mu − 3 × sigma.")
    mu: Rounded = Field(description="TrueSkill's estimate of the bot's skill.")
    sigma: Rounded = Field(description="The uncertainty of mu.")


class StandingsRow(Score, _Rated):
    """One bot's line of the standings."""

    too_close_to_next: bool = Field(description="Whether it is not clearly ahead of the bot below it.")
    faults: int = Field(description="Games that it forfeited.")
    voided: int = Field(default=0, description="Forfeits of its own that the organiser voided.")
    rank_interval: Annotated[tuple[int, int] | None, LeftOutIfNone] = Field(
        default=None, description="On a ladder, the best and the worst rank that it may well hold, at 95%."
    )


class Leaderboard(ApiDocument):
    """The standings, as `arena leaderboard --format json` prints them."""

    model_config = ConfigDict(use_attribute_docstrings=True)  # They describe the fields of `Rules`.

    league: str = Field(description="The league's name.")
    title: str = Field(description="The heading of the league's pages. It may be empty.")
    round: str | None = Field(description="The closed round that is shown, or null for the league as it is.")
    secret_hash: str = Field(pattern="^[0-9a-f]{64}$", description="SHA-256 of the secret behind the deals.")
    rules: StatedRules
    partnerships: Partnerships = Field(description="How bots are given their partners.")
    gauntlet: list[str] = Field(description="The bots that all others play, if they do not play each other.")
    pairing: PairingName = "round-robin"
    boards: int = Field(
        description="The boards of each match, or a ladder's `boards_each`. Each is two games."
    )
    games: int = Field(description="The games that are rated.")
    missing_games: int = Field(description="The games that are still to be played.")
    uneven: bool = Field(description="Whether some matches have more boards than others will get.")
    standings: list[StandingsRow] = Field(description="A row for each bot in play, best first.")


class _Pair(JsonObject):
    bot: str
    opponent: str


class CrosstableCell(Score, _Pair):
    too_close: bool


class LeaderboardWithCrosstable(Leaderboard):
    crosstable: list[CrosstableCell] = Field(default=[])


def _require_rising(boards: list[tuple[int, int]]) -> list[tuple[int, int]]:
    ends = [end for first, last in boards for end in (first, last + 0.5)]
    if ends != sorted(ends):
        raise ValueError("the runs of boards must rise, and not overlap")
    return boards


_Board = Annotated[int, Field(ge=0, lt=MAX_BOARDS)]
_Hash = Annotated[str, Field(pattern="^[0-9a-f]{64}$")]
_LineUp = Annotated[str, Field(pattern=r"^[\w@-]+\+[\w@-]+ vs [\w@-]+\+[\w@-]+$")]


class PublishedVoidedGame(JsonObject):
    id: str = Field(pattern="^[0-9a-f]{12}-(0|[1-9][0-9]{0,8})-[01]$")
    fault_kind: str
    hash: _Hash

    @property
    def match_id(self) -> str:
        return self.id.partition("-")[0]

    @property
    def number(self) -> int:
        return game_number(*map(int, self.id.split("-")[1:]))


class PublishedEvent(JsonObject):
    kind: str
    subject: str
    games_before: int
    reason: str = ""
    games: list[PublishedVoidedGame] = Field(default=[])


# A large league has tens of thousands of meetings and matches, and a model takes several times the memory.
@dataclass(frozen=True, slots=True)
class PublishedMeeting:
    line_up: _LineUp
    boards: Annotated[int, Field(ge=1, le=MAX_BOARDS)]


class PublishedWave(JsonObject):
    number: int
    boards_each: dict[str, Annotated[int, Field(ge=1, le=MAX_BOARDS)]]
    matches: list[PublishedMeeting]


@dataclass(frozen=True, slots=True)
class PublishedMatch:
    id: str
    line_up: _LineUp
    board_runs: Annotated[list[tuple[_Board, _Board]], AfterValidator(_require_rising)]
    hash: _Hash
    locators: Annotated[list[Annotated[str, Field(pattern="^([0-9a-f]{4})+$")]], Field(max_length=4)]


class PublishedStandings(LeaderboardWithCrosstable):
    """The file `leaderboard.json`. It holds no times, so that equal leagues publish equal bytes.

    `verify` reads files that anyone may have written. A field that a release did not write has a default.
    """

    format_version: Literal[1] = 1
    title: str = ""
    round: str | None = None
    gauntlet: list[str] = Field(default=[])
    uneven: bool = False
    secret: _Hash | None = None
    clock: dict[str, int]
    teams: list[tuple[str, str]]
    entries: list[ListedEntry]
    history: list[PublishedEvent]
    games_to_replay: list[str] = Field(default=[])
    matches: list[PublishedMatch]
    waves: Annotated[list[PublishedWave] | None, LeftOutIfNone] = None

    @property
    def is_from_first_release(self) -> bool:
        return "uneven" not in self.model_fields_set and not self.gauntlet

    @property
    def rounds(self) -> list[str]:
        return [event.subject for event in self.history if event.kind == "round"]

    def hashes(self) -> dict[LineUp, MatchHash]:
        return {
            LineUp.parse(each.line_up): MatchHash(each.board_runs, each.hash, each.locators)
            for each in self.matches
        }

    def voided_games(self) -> dict[str, tuple[str, LineUp, PublishedVoidedGame]]:
        """The voided games of its own matches, by id, each with its bot and line-up."""
        voids = [event for event in self.history if event.games]
        line_ups = {each.id: each for each in self.hashes()} if voids else {}
        return {
            game.id: (event.subject, line_ups[game.match_id], game)
            for event in voids
            for game in event.games
            if game.match_id in line_ups
        }

    def replaced_games(self) -> set[str]:
        """The ids of the voided games that had been played again."""
        return self.voided_games().keys() - self.games_to_replay


class RecountedRow(Score):
    """The fields of a `StandingsRow` that the games alone decide, with no rounding."""

    win_rate: float
    interval: tuple[float, float]
    bot: str
    rank: int | None
    rating: float
    mu: float
    sigma: float
    too_close_to_next: bool
    faults: int
    rank_interval: Annotated[tuple[int, int] | None, LeftOutIfNone] = None


DiscrepancyKind: TypeAlias = Literal[
    "secret", "altered", "suspect", "left-out", "doubled", "added", "unreadable", "match", "table"
]


@dataclass(frozen=True, slots=True)
class Discrepancy:
    kind: DiscrepancyKind
    game: str | None
    message: str


class VerifyDocument(JsonObject):
    verified: bool
    secret_hash: str
    games: int
    hands_played: int
    checked_against: list[str]
    problems: list[Discrepancy]
    caveats: list[str]
    standings: list[RecountedRow]
