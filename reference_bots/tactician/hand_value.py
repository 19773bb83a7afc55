"""What a hand is worth before play: the tricks that it should take, and its chance of taking none."""

from collections.abc import Iterable, Mapping
from math import fsum, prod

from arena.sdk import Card, Suit

from ..greedy import ACE, KING, QUEEN, SPADES

TEN, JACK = 10, 11

# The tables in this file are rounded from fits to the bot's own games.
# Tricks for an honour, by the length of its suit. A short one falls, and a long side suit gets ruffed.
_SIDE_HONOURS = {
    ACE: (0, 1, 1, 1, 0.97, 0.94, 0.85),
    KING: (0, 0.16, 0.8, 0.8, 0.72, 0.62, 0.5),
    QUEEN: (0, 0.1, 0.12, 0.4, 0.33, 0.25, 0.16),
    JACK: (0, 0, 0.05, 0.1, 0.13, 0.13, 0.08),
}
_SPADE_HONOURS = {
    ACE: (0, 0.95, 0.98, 0.98, 0.98),
    KING: (0, 0.1, 0.6, 0.84, 0.85),
    QUEEN: (0, 0.1, 0.15, 0.5, 0.65),
    JACK: (0, 0, 0.14, 0.26, 0.38),
    TEN: (0, 0, 0, 0.11, 0.17),
}
_SPADE_LENGTH = (-0.1, 0, 0.14, 0.32, 0.9, 1.58, 2.34, 3.2, 4.1, 5.1, 6.1, 7.2, 8.3, 9.4)
_RUFFS = (1.1, 0.7, 0.28)
"""The tricks that a void, a singleton and a doubleton are worth, given three spades to ruff with."""


def by_suit(hand: Iterable[Card]) -> list[list[int]]:
    """The ranks held in each suit, lowest first."""
    suits: list[list[int]] = [[], [], [], []]
    for card in hand:
        suits[card.suit].append(card.rank)
    return suits


def expected_tricks(hand: Iterable[Card]) -> float:
    *sides, spades = by_suit(hand)
    tricks = _SPADE_LENGTH[len(spades)] + _honours(spades, _SPADE_HONOURS)
    ruffs = 0.0
    for ranks in sides:
        tricks += _honours(ranks, _SIDE_HONOURS)
        if len(ranks) < len(_RUFFS):
            ruffs += _RUFFS[len(ranks)]
    return tricks + ruffs * min(len(spades), 3) / 3


def _honours(ranks: list[int], values: Mapping[int, tuple[float, ...]]) -> float:
    # `sum` rounds floats differently from Python 3.12 on, which could tip a bid.
    return fsum(values[rank][min(len(ranks), len(values[rank]) - 1)] for rank in ranks if rank in values)


# The risk to a nil from a suit's lowest card, its second, its third and any later one, by rank from 2 up.
_SIDE_RISKS = (
    (0, 0, 0.04, 0.04, 0.09, 0.13, 0.21, 0.28, 0.38, 0.52, 0.73, 0.91, 1),
    (0, 0, 0, 0.02, 0.02, 0.04, 0.06, 0.1, 0.16, 0.24, 0.37, 0.57, 0.85),
    (0, 0, 0, 0, 0.02, 0.02, 0.04, 0.05, 0.09, 0.14, 0.19, 0.27, 0.4),
    (0, 0, 0, 0, 0, 0, 0, 0.01, 0.01, 0.03, 0.04, 0.05, 0.08),
)
_SPADE_RISKS = (
    (0, 0.02, 0.02, 0.03, 0.05, 0.07, 0.1, 0.14, 0.21, 0.31, 0.48, 0.73, 1),
    (0, 0.02, 0.03, 0.03, 0.04, 0.06, 0.09, 0.12, 0.17, 0.26, 0.4, 0.62, 1),
    (0, 0, 0.06, 0.07, 0.09, 0.11, 0.13, 0.17, 0.21, 0.28, 0.38, 0.56, 1),
    (0, 0, 0, 0.28, 0.28, 0.3, 0.32, 0.36, 0.4, 0.45, 0.54, 0.71, 1),
)
_RESCUE = 1.38
"""The risks overstate the danger, because one bad card can often be thrown away on another suit."""


def nil_chance(hand: Iterable[Card]) -> float:
    safety = prod(
        1 - risk for suit, ranks in zip(Suit, by_suit(hand), strict=True) for risk in _risks(suit, ranks)
    )
    return min(_RESCUE * safety, 0.97)


def top_card_risk(suit: Suit, ranks: list[int]) -> float:
    """The risk to a nil from its highest card of a suit. `ranks` is all that it holds there, in order."""
    return _risks(suit, ranks)[-1]


def _risks(suit: Suit, ranks: list[int]) -> list[float]:
    table = _SPADE_RISKS if suit is SPADES else _SIDE_RISKS
    return [table[min(place, 3)][rank - 2] for place, rank in enumerate(ranks)]
