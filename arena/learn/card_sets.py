"""Sets of cards as bits, so that numpy can work on thousands at once.

A set is 64 bits: sixteen for each suit, with the two in the lowest. One suit's sixteen are a *holding*.
"""

from collections.abc import Iterable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from arena.rules.cards import DECK, Card, Suit
from arena.rules.tricks import STRENGTHS, STRENGTHS_IN_LOWEST_CLUB_TRICK

Array: TypeAlias = NDArray[Any]

POSITION = {card: 16 * card.suit + card.rank - 2 for card in DECK}
"""Which of the 64 bits stands for each card."""
CARD_AT = {position: card for card, position in POSITION.items()}
WHOLE_SUIT = 2**13 - 1
VOID = 2**15
"""A spare bit of a holding. Among the cards that a seat has played, it says that the seat did not follow."""


def card_set(cards: Iterable[Card]) -> int:
    return sum(1 << POSITION[card] for card in cards)


def cards_in(bits: int) -> bytes:
    return bytes(card for card, position in POSITION.items() if bits >> position & 1)


ALL_CARDS = np.uint64(card_set(DECK))
CLUBS, SPADES = (np.uint64(WHOLE_SUIT << 16 * suit) for suit in (Suit.CLUBS, Suit.SPADES))
ONE_CARD = np.array([1 << position for position in POSITION.values()], np.uint64)

LOWEST_CLUB_TRICK = 4
"""The kind of an ordinary trick is its suit. This is the fifth kind."""
BEATERS = np.zeros((5, 64), np.uint64)
"""The cards that beat a card, by the kind of trick and the card's position."""
for _kind, _strengths in enumerate([*STRENGTHS, STRENGTHS_IN_LOWEST_CLUB_TRICK]):
    for _card, _position in POSITION.items():
        BEATERS[_kind, _position] = card_set(card for card in DECK if _strengths[card] > _strengths[_card])


def _tables() -> tuple[Array, Array, Array]:
    """Build the three tables below, by adding one rank at a time above the others."""
    base_three, places = np.zeros(1, np.int32), np.zeros(1, np.uint16)
    ranks = np.full((1, 16), 15, np.uint8)
    for rank in range(13):
        base_three = np.concatenate([base_three, base_three + 3**rank])
        places = np.concatenate([places, places << 1, places << 1 | 1])
        ranks = np.concatenate([ranks, np.insert(ranks[:, :-1], 0, rank, axis=1)])
    return base_three, places, ranks.ravel()


# Each card of a suit is gone (0), in play (1) or in play and held (2), so a holding is a number in base 3.
_BASE_THREE, _PLACES, _RANK_AT_PLACE = _tables()


def places(holdings: Array, in_play: Array) -> Array:
    """Holdings numbered among the cards still in play: bit 0 is the highest of those, bit 1 the next."""
    return _PLACES.take(_BASE_THREE.take(holdings) + _BASE_THREE.take(in_play))


def rank_at(place: Array, in_play: Array) -> Array:
    """Which bit of a holding has this place among the cards in play. It is 15, no card's, if too few are."""
    return _RANK_AT_PLACE.take(16 * in_play.astype(np.intp) + place)


def bit_rows(numbers: Array, count: int) -> Array:
    """The lowest bits of each row of numbers, as `count` rows of booleans, lowest first."""
    each_bit = 1 << np.arange(count, dtype=numbers.dtype)[:, None]
    rows: Array = numbers[..., None, :] & each_bit != 0
    return rows


def either(first: Array, second: Array) -> Array:
    """The first set, or the second where the first is empty."""
    chosen: Array = first | second * (first == 0)
    return chosen
