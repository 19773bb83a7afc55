"""The documents of `games` and `replay`."""

from typing import Annotated

from pydantic import ConfigDict, Field

from arena.documents.document import ApiDocument, JsonObject, StatedRules
from arena.records.record import FaultKind
from arena.rules.game import Ending
from arena.rules.hand import Question

Seat = Annotated[int, Field(description="0 is North, 1 is East, 2 is South and 3 is West.")]
KindOfFault = Annotated[FaultKind, Field(description="What the bot did wrong.")]


class GameFault(JsonObject):
    seat: Seat
    kind: KindOfFault


_Ending = Annotated[Ending, Field(description="Why the game ended.")]
_Winner = Annotated[int | None, Field(description="0 for North-South, 1 for East-West, or null for a draw.")]
_Fault = Annotated[GameFault | None, Field(description="The fault that forfeited the game, if any.")]


class _Seating(JsonObject):
    id: str = Field(description="The game's id, which `arena replay` takes.")
    board: int = Field(description="The board's number in its match, from 0.")
    leg: int = Field(description="0 or 1. The two legs of a board have the same deals, and swapped seats.")
    players: list[str] = Field(description="The bots at North, East, South and West.")


class ListedGame(_Seating):
    hands_played: int = Field(description="How many hands were dealt.")
    scores: list[int] = Field(description="The final scores of North-South and East-West.")
    ending: _Ending
    winning_partnership: _Winner
    fault: _Fault
    failed_nil_hands: list[int] = Field(description="The hands, from 1, in which a sought bot failed a nil.")


class GameList(ApiDocument):
    """What `arena games --format json` prints."""

    games: int = Field(description="How many games are listed.")
    more: bool = Field(description="Whether more games were found than are listed.")
    found: list[ListedGame] = Field(description="The games, in the export's order.")


class GamePage(GameList):
    """A page of what `arena games --format json` prints."""

    next: str | None = Field(description="The path of the next page, if there is one.")


class ExportedHand(JsonObject):
    dealer: Seat
    deal: list[list[str]] = Field(description="The cards dealt to each seat, such as AS or TH.")
    blind_nil_declines: int = Field(description="How many seats were offered a blind nil, and declined.")
    blind_nil_seat: int | None = Field(description="The seat that bid blind nil, if any.")
    passed: list[str] = Field(description="The cards that the blind nil's bidder passed to its partner.")
    returned: list[str] = Field(description="The cards that its partner gave back.")
    bids: list[int | None] = Field(description="Each seat's bid. 0 is nil, and null is a bid not made.")
    plays: list[str] = Field(description="The cards, in the order of play.")
    tricks_won: list[int] = Field(description="The tricks that each seat took.")
    scores: list[int] = Field(description="The scores of North-South and East-West after the hand.")
    bags: list[int] = Field(description="The bags of North-South and East-West after the hand.")


class ExportedGame(_Seating, ApiDocument):
    """A line of `arena export`. `records/json_lines.py` writes it, since a bot may not need pydantic."""

    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)

    rules: StatedRules
    hands: list[ExportedHand] = Field(description="The hands, in order.")
    ending: _Ending
    winning_partnership: _Winner
    fault: _Fault
    deal_digests: dict[str, str] = Field(default={}, description="What each bot adds to the match's key.")
    picked: bool = Field(default=False, description="Whether a one-off match kept it as an example.")
    voided_game: "ExportedGame | None" = Field(
        default=None, description="The forfeit that this game replaces."
    )


class ListedDecision(JsonObject):
    turn: int = Field(description="The turn's number, which `arena replay --turn` takes.")
    hand_number: int = Field(description="The hand, from 1.")
    trick_number: int | None = Field(description="The trick, from 1, if a card was asked for.")
    seat: Seat
    question: Question = Field(description="What the seat was asked.")
    move: str | None = Field(description="Its answer, or null if it forfeited at this turn.")


class ReplayDocument(ExportedGame):
    """What `arena replay --format json` prints."""

    decisions: list[ListedDecision] = Field(description="Every turn at which a bot was asked.")


class TurnDocument(JsonObject):
    game: str
    turn: int
    hand_number: int
    seat: int
    question: str
    position: str
    recorded_bot: str
    recorded_move: str | None


class AnswerFault(GameFault):
    reason: str


class AnswerDocument(TurnDocument):
    bot: str
    same_seed: bool
    move: str | None
    same_move: bool
    fault: AnswerFault | None
    output: str


class Parting(JsonObject):
    """The first decision of a hand that differs. Each pair has a value for each game."""

    seat: Seat
    kind: str
    trick_number: int | None
    turns: tuple[int | None, int | None]
    """A turn is `None` in the game in which a blind nil was not offered."""
    moves: tuple[str, str]


class HandDiff(JsonObject):
    hand_number: int
    first_difference: Parting | None
    points: tuple[tuple[int, int], tuple[int, int]]
    """For each game, what the hand gave North-South and East-West."""


class DiffDocument(JsonObject):
    """What `arena replay --diff --format json` prints. Each pair is in the order of `games`."""

    games: tuple[str, str]
    players: tuple[tuple[str, ...], tuple[str, ...]]
    hands: list[HandDiff]
    """The hands that were dealt in both games."""
