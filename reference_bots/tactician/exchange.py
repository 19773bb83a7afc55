"""The two cards each way that follow a blind nil."""

from collections.abc import Sequence

from arena.sdk import Card, Suit

from ..greedy import strength
from .hand_value import suit_safety


def most_dangerous(cards: Sequence[Card]) -> Card:
    """The card that a nil bidder gains most by losing. `cards` holds whole suits, in order."""

    def gain(top: Card) -> tuple[float, int]:
        ranks = [card.rank for card in cards if card.suit is top.suit]
        return suit_safety(top.suit, ranks[:-1]) / (suit_safety(top.suit, ranks) + 1e-9), strength(top)

    return max({card.suit: card for card in cards}.values(), key=gain)


def cards_to_pass(hand: Sequence[Card]) -> list[Card]:
    spades = [card for card in hand if card.suit is Suit.SPADES]
    first = spades[-1] if spades and spades[-1].rank > 11 else most_dangerous(hand)
    return [first, most_dangerous([card for card in hand if card != first])]


def cards_to_return(hand: Sequence[Card], passed: Sequence[Card]) -> list[Card]:
    """Low side cards: a spade can never be thrown away, and is needed here to cover with."""
    return sorted((card for card in hand if card not in passed), key=strength)[:2]
