"""Cards, suits and sets of cards."""

from collections.abc import Iterable
from enum import IntEnum
from typing import TypeAlias

_RANK_LETTERS = "23456789TJQKA"


class Suit(IntEnum):
    CLUBS = 0
    DIAMONDS = 1
    HEARTS = 2
    SPADES = 3

    def __str__(self) -> str:
        return self.name.lower()

    def __format__(self, spec: str) -> str:
        return format(str(self), spec)


class Card(int):
    """One of the 52 cards. Its number is the protocol's, 1 (`2C`) to 52 (`AS`): by suit, then rank."""

    rank: int
    """The rank runs from 2 to 14, which is the ace."""
    suit: Suit

    def __new__(cls, number: int) -> "Card":
        if number not in CARD_BY_NUMBER:
            raise ValueError(f"{number!r} is not a card's number: they run from 1 (2C) to 52 (AS)")
        return CARD_BY_NUMBER[number]

    @staticmethod
    def of(rank: int, suit: Suit) -> "Card":
        if not 2 <= rank <= 14:
            raise ValueError(f"{rank!r} is not a rank: they run from 2 to 14")
        return Card(13 * suit + rank - 1)

    @staticmethod
    def parse(text: str) -> "Card":
        """Read a name such as `AS`, in upper or lower case. A ten is `T` or `10`."""
        name = text.strip().upper().replace("10", "T")
        if name not in _CARD_BY_NAME:
            raise ValueError(f"{text!r} is not a card: write the rank then the suit, as in 2C, TH or AS")
        return _CARD_BY_NAME[name]

    def __str__(self) -> str:
        return CARD_NAMES[self]

    __repr__ = __str__

    def __format__(self, spec: str) -> str:
        return format(str(self), spec)


def _make_card(suit: Suit, rank: int) -> Card:
    card = int.__new__(Card, 13 * suit + rank - 1)
    card.rank, card.suit = rank, suit
    return card


DECK = tuple(_make_card(suit, rank) for suit in Suit for rank in range(2, 15))
CARD_BY_NUMBER = {int(card): card for card in DECK}
CARD_NAMES = {int(card): _RANK_LETTERS[card.rank - 2] + card.suit.name[0] for card in DECK}
SUIT_OF = {int(card): card.suit for card in DECK}
_CARD_BY_NAME = {str(card): card for card in DECK}

Cards: TypeAlias = bytes
"""Card numbers, one to a byte. Filtering by suit is one C call, and it is already the wire's format."""

_IN_SUIT = [bytes(card for card in DECK if card.suit is suit) for suit in Suit]
NOT_IN_SUIT = [bytes(card for card in DECK if card.suit is not suit) for suit in Suit]


def only(cards: Cards, suit: Suit) -> Cards:
    """The cards of one suit. `cards` must be in order, so that each suit is one unbroken run."""
    return cards.strip(NOT_IN_SUIT[suit])


def without(cards: Cards, suit: Suit) -> Cards:
    return cards.translate(None, _IN_SUIT[suit])


def in_order(cards: Iterable[int]) -> Cards:
    return bytes(sorted(cards))


def parse_cards(text: str) -> Cards:
    return bytes(map(Card.parse, text.split()))


def names(cards: Iterable[int]) -> list[str]:
    return [CARD_NAMES[card] for card in cards]


def spelled(cards: Iterable[int]) -> str:
    """The cards as text for a message, such as `2C AS`. A number that is no card is shown as a number."""
    return " ".join(CARD_NAMES.get(card, f"card number {card}") for card in cards)
