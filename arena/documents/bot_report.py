"""The documents of `report` and `logs`."""

from pydantic import Field

from arena.documents.document import (
    ApiDocument,
    BotLabel,
    JsonObject,
    PairingName,
    Rank,
    Rounded,
    Score,
    Version,
)
from arena.documents.games import KindOfFault, Seat


class _Bot(JsonObject):
    bot: BotLabel


class _Opponent(JsonObject):
    opponent: str = Field(description="The bot that it played against.")


class _Partner(JsonObject):
    partner: str = Field(description="The bot that it played with.")


class _Faults(JsonObject):
    faults: int = Field(description="Games that it forfeited.")
    faults_by_kind: dict[str, int] = Field(description="Those games, counted by the kind of fault.")


class _ComparedScore(Score):
    league_average: Rounded | None = Field(description="The win rate of all the bots in that same position.")


class OpponentScore(_ComparedScore, _Opponent):
    """A bot's games against one opponent."""


class PartnerScore(_ComparedScore, _Partner):
    """A bot's games with one partner."""


class VersionScore(_ComparedScore, _Bot):
    """The games of one version of a bot."""


class ComparedFigure(JsonObject):
    value: Rounded | None = Field(description="The bot's figure, or null if there is nothing to count.")
    league_average: Rounded | None = Field(description="The same figure for the whole league.")
    out_of: int = Field(description="How many hands, bids, nils or turns the bot's figure rests on.")


class BidFigures(JsonObject):
    bid: int = Field(description="The bid. 0 is nil.")
    share: ComparedFigure = Field(description="The share of its bids that were this one.")
    mean_tricks: ComparedFigure = Field(description="The tricks that it took after this bid.")


class SampleSize(JsonObject):
    complete: bool = Field(description="Whether the sample holds all of its games.")
    boards: int = Field(description="How many of each match's first boards are in the sample.")
    hands_played: int = Field(description="The bot's hands in the sample.")


class _League(JsonObject):
    league: str = Field(description="The league's name.")
    pairing: PairingName = "round-robin"


class _RatedVersion(Version):
    rank: Rank
    rating: Rounded | None = Field(description="Its rating, or null if it is out of play.")


class ReportDocument(_Faults, Score, _RatedVersion, _League, ApiDocument):
    """What `arena report --format json` prints."""

    voided: int = Field(description="Forfeits of its own that the organiser voided.")
    sample: SampleSize = Field(description="The games that `figures` and `by_bid` come from.")
    figures: dict[str, ComparedFigure] = Field(description="How it plays, by keys such as `nils_made`.")
    by_bid: list[BidFigures] = Field(description="Figures for each bid that it made.")
    by_opponent: list[OpponentScore] = Field(description="Its results against each opponent.")
    by_partner: list[PartnerScore] = Field(description="Its results with each partner.")
    by_version: list[VersionScore] = Field(description="The results of each of its versions, newest first.")


class RecordedOpponentScore(Score, _Opponent):
    """A bot's games against one partnership, in a record file."""


class RecordReportDocument(_Faults, _Bot):
    games: int
    wins: int
    draws: int
    losses: int
    win_rate: Rounded | None
    interval: tuple[Rounded, Rounded] | None
    picked: bool
    hands_played: int
    figures: dict[str, ComparedFigure]
    by_bid: list[BidFigures]
    by_opponent: list[RecordedOpponentScore]


class LoggedForfeit(JsonObject):
    game: str = Field(description="The game's id.")
    bot: BotLabel
    seat: Seat
    kind: KindOfFault
    reason: str = Field(description="What happened, in words.")
    position: str = Field(description="What the bot could see at that turn, in words.")
    output: str = Field(description="The last that the bot printed.")


class LogsDocument(_Faults, _Bot, ApiDocument):
    """What `arena logs --format json` prints."""

    forfeits: list[LoggedForfeit] = Field(description="The first few forfeits of each kind.")
    output: str = Field(description="What the bot printed while it played.")
