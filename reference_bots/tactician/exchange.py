"""Chooses the two cards that each partner gives the other after a blind nil."""

from collections.abc import Sequence

from arena.sdk import Card

from ..greedy import strength
from .hand_value import top_card_risk


def most_dangerous(cards: Sequence[Card]) -> Card:
    """The card that a nil bidder gains most by losing. `cards` holds whole suits, in order."""

    def gain(top: Card) -> tuple[float, int]:
        ranks = [card.rank for card in cards if card.suit is top.suit]
        return top_card_risk(top.suit, ranks), strength(top)

    highest = {card.suit: card for card in cards}
    return max(highest.values(), key=gain)


def cards_to_pass(hand: Sequence[Card]) -> list[Card]:
    first = most_dangerous(hand)
    return [first, most_dangerous([card for card in hand if card != first])]


def cards_to_return(hand: Sequence[Card], passed: Sequence[Card]) -> list[Card]:
    """Give back low cards of the side suits: the nil bidder cannot shed a spade, and we cover with them."""
    return sorted((card for card in hand if card not in passed), key=strength)[:2]
