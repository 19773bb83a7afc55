"""The first decision at which two plays of one deal differed."""

from typing import Literal, NamedTuple, TypeAlias, get_args

from arena.records.decisions import written_move
from arena.referee.second_table import OneHand
from arena.rules.cards import SUIT_OF, Suit
from arena.rules.game import PlayedHand
from arena.rules.hand import Question, bidding_order
from arena.rules.ruleset import Rules
from arena.rules.scoring import NIL
from arena.rules.seats import partnership_of

Decision: TypeAlias = Literal["blind-nil", "exchange", "nil", "bid", "lead", "follow", "void", "forfeit"]
"""`void` is a card played when out of the suit led: a ruff or a discard."""

DECISIONS: tuple[Decision, ...] = get_args(Decision)


class FirstDifference(NamedTuple):
    decision: Decision
    partnership: int
    """The partnership whose move it was."""
    moves: tuple[str, str]
    """What was done at each of the two tables."""
    trick: int | None = None


def first_difference(rules: Rules, one: OneHand, other: OneHand) -> FirstDifference | None:
    """The first decision that differed, or `None`. A forfeit comes first, since it decides the game."""
    a, b = one.hand, other.hand
    if fault := one.fault or other.fault:
        ours, theirs = (each.fault.kind if each.fault else "no fault" for each in (one, other))
        return FirstDifference("forfeit", partnership_of(fault.seat), (ours, theirs))
    if a.blind_nil_seat != b.blind_nil_seat:
        # The one that declined more often said no when the other said yes.
        said_yes, moves = (
            (b, ("no", "yes")) if a.blind_nil_declines > b.blind_nil_declines else (a, ("yes", "no"))
        )
        return FirstDifference("blind-nil", partnership_of(said_yes.blind_nil_seat or 0), moves)
    for cards in (a.passed, b.passed), (a.returned, b.returned):
        if cards[0] != cards[1]:
            return FirstDifference(
                "exchange", _holder(a, max(cards)[0]), _written(Question.PASS_CARDS, *cards)
            )
    for seat in bidding_order(rules, a.dealer):
        if len(set(bids := (a.bids[seat] or NIL, b.bids[seat] or NIL))) > 1:
            return FirstDifference(
                "nil" if NIL in bids else "bid", partnership_of(seat), _written(Question.BID, *bids)
            )
    for place, (card, other_card) in enumerate(zip(a.plays, b.plays, strict=True)):
        if card != other_card:
            kind, moves = kind_of_card(rules, a.plays, place), _written(Question.PLAY, card, other_card)
            return FirstDifference(kind, _holder(a, card), moves, place // 4 + 1)
    return None


def _holder(hand: PlayedHand, card: int) -> int:
    """The partnership that holds a card, which no exchange alters."""
    return next(partnership_of(seat) for seat, cards in enumerate(hand.deal) if card in cards)


def kind_of_card(rules: Rules, plays: bytes, place: int) -> Decision:
    is_lowest_club_trick = place < 4 and rules.first_trick == "lowest-club"
    if place % 4 == 0 and not is_lowest_club_trick:
        return "lead"
    led = Suit.CLUBS if is_lowest_club_trick else SUIT_OF[plays[place - place % 4]]
    return "follow" if SUIT_OF[plays[place]] is led else "void"


def _written(question: Question, one: int | bytes, other: int | bytes) -> tuple[str, str]:
    return written_move(question, one), written_move(question, other)
