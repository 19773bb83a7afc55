"""The documents of `review`, and of a served league's reviews."""

from typing import Annotated, Literal

from pydantic import Field

from arena.documents.document import ApiDocument, JsonObject, Rounded
from arena.documents.games import ExportedGame, ListedDecision, Seat

_Interval = Annotated[tuple[Rounded, Rounded], Field(description="The 95% interval of the loss.")]
_Judge = Annotated[str, Field(description="The bot that played the hands out, such as learner@1.")]
_Seed = Annotated[str, Field(description="The review's seed.")]


class ReviewedDecision(ListedDecision):
    kind: str = Field(description="blind-nil, exchange, nil, bid, lead, follow, void or forfeit.")
    best: str = Field(description="The best move found. It is `move` unless another proved better.")
    loss: Rounded = Field(description="The chance of winning that the move lost, from 0 to 1.")
    interval: _Interval
    mistake: bool = Field(description="Whether the loss is at least 0.01, and beyond the noise.")
    chance: Rounded | None = Field(
        description="The seat's chance after its move, unless all moves were equal."
    )
    reason: str | None = Field(description="What was wrong with a mistake, where that can be computed.")


class GameReviewDocument(ExportedGame):
    """What `arena review GAME --format json` prints: the game, and a verdict on each decision."""

    judge: _Judge
    seed: _Seed
    seats: list[Seat] = Field(description="The seats that were reviewed.")
    chances: list[Rounded] = Field(description="North-South's chance before hand 1, and after each hand.")
    decisions: list[ReviewedDecision] = Field(description="Every turn at which one of those seats was asked.")


class WorstDecision(ReviewedDecision):
    game: str = Field(description="The game's id.")
    position: str = Field(description="What the seat saw, in words.")


class LossRateDocument(JsonObject):
    loss_per_hand: Rounded = Field(description="The chance of winning lost in a hand of a level game.")
    interval: _Interval
    decisions: int = Field(description="How many decisions were judged.")


class BotReviewDocument(LossRateDocument, ApiDocument):
    """What `arena review --bot BOT --format json` prints."""

    bot: str = Field(description="The bot that was reviewed.")
    judge: _Judge
    seed: _Seed
    games: int = Field(description="How many games were reviewed.")
    hands: int = Field(description="How many of their hands had something at stake.")
    kinds: dict[str, LossRateDocument] = Field(description="The loss by kind of decision.")
    situations: dict[str, LossRateDocument] = Field(
        description="The same loss by bidding, own-nil, partners-nil, opponents-nil and no-nil."
    )
    worst: list[WorstDecision] = Field(description="The worst mistakes, worst first.")


class QueuedReview(ApiDocument):
    id: str = Field(description="The review's id.")
    subject: str = Field(description="The id of the game, or the bot's name and version.")
    received_at: str = Field(description="When it was asked for, in ISO 8601.")
    status: Literal["queued", "reviewing", "finished", "failed"] = Field(description="How far it has got.")
    reason: str | None = Field(description="Why it failed.")
    result: GameReviewDocument | BotReviewDocument | None = Field(description="The review, once finished.")
