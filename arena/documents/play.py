"""What a person's browser is told of their game. Only the arena's own page reads it."""

from typing import Literal, TypeAlias

from arena.documents.document import JsonObject
from arena.records.record import FaultKind
from arena.rules.game import Ending
from arena.rules.hand import Question

Event: TypeAlias = Literal["deal", "decline", "blind-nil", "pass", "keep", "return", "bid", "play", "score"]
SeatMove: TypeAlias = bool | int | list[str]
"""Yes or no to a blind nil, a bid, or the names of some cards."""


class PlayedCard(JsonObject):
    seat: int
    card: str


class SeenTrick(JsonObject):
    plays: list[PlayedCard]
    winner: int | None


class SeenPosition(JsonObject):
    """The table after one event, as the person's seat sees it."""

    event: Event
    mover: int
    number: int
    dealer: int
    cards: list[str]
    """The person's own. It is empty until any offer of a blind nil has been answered."""
    received: list[str]
    counts: list[int]
    bids: list[int | None]
    blind_seat: int | None
    tricks: list[int]
    trick: SeenTrick
    last_trick: SeenTrick | None
    spades_broken: bool
    scores: tuple[int, int]
    bags: tuple[int, int]
    to_move: int | None


class ScoredHand(JsonObject):
    bids: list[int | None]
    blind_seat: int | None
    tricks: list[int]
    scores: tuple[int, int]
    bags: tuple[int, int]


class Asked(JsonObject):
    question: Question
    cards: list[str]
    bids: list[int]


class SeenFault(JsonObject):
    seat: int
    kind: FaultKind
    reason: str | None


class SeenResult(JsonObject):
    ending: Ending
    winner: int | None
    fault: SeenFault | None


class SeenGame(JsonObject):
    at: int
    """How many moves have been made. A move must quote it, so that none is made twice."""
    seat: int
    players: list[str]
    target: int
    bag_limit: int
    bag_penalty: int
    blind_nil_bonus: int
    nil_tricks_count: bool
    lowest_club: bool
    positions: list[SeenPosition]
    sheet: list[ScoredHand]
    asked: Asked | None
    result: SeenResult | None


class Hint(JsonObject):
    move: SeatMove
