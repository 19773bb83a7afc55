"""What a hand is worth before play: the tricks that it should take, and its chance of taking none."""

from collections.abc import Iterable

from arena.sdk import Card, Suit

from ..greedy import ACE, KING, QUEEN

JACK = 11

# Tricks for a card or a length, by the length of its suit. A side honour in a long suit gets ruffed.
_SIDE_HONOURS = {
    ACE: (0, 0.95, 0.95, 0.92, 0.88, 0.8, 0.65),
    KING: (0, 0.2, 0.6, 0.6, 0.55, 0.42, 0.3),
    QUEEN: (0, 0.05, 0.12, 0.25, 0.22, 0.15, 0.1),
}
_SPADE_HONOURS = {
    ACE: (0, 0.9, 0.9, 0.9, 0.9),
    KING: (0, 0.3, 0.7, 0.75, 0.75),
    QUEEN: (0, 0.1, 0.25, 0.5, 0.55),
    JACK: (0, 0.05, 0.1, 0.2, 0.35),
}
_SPADE_LENGTH = (0.1, 0.15, 0.3, 0.55, 1.1, 1.85, 2.75, 3.75, 4.8, 5.9, 7.0, 8.1, 9.3, 10.45)
_RUFFS = (0.9, 0.55, 0.2)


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


def _honours(ranks: list[int], values: dict[int, tuple[float, ...]]) -> float:
    return sum(values[rank][min(len(ranks), len(values[rank]) - 1)] for rank in ranks if rank in values)


# The chance that a nil bidder's lowest, second, third... card of a suit wins a trick, by rank from 2 to ace.
_SIDE_RISKS = (
    (0, 0, 0.01, 0.01, 0.02, 0.03, 0.05, 0.07, 0.1, 0.15, 0.25, 0.42, 0.9),
    (0, 0, 0, 0.01, 0.01, 0.02, 0.03, 0.05, 0.08, 0.12, 0.2, 0.33, 0.6),
    (0, 0, 0, 0, 0.01, 0.01, 0.02, 0.03, 0.05, 0.08, 0.11, 0.16, 0.25),
    (0, 0, 0, 0, 0, 0, 0, 0.01, 0.01, 0.02, 0.03, 0.04, 0.06),
)
_SPADE_RISKS = (
    (0, 0.01, 0.01, 0.02, 0.03, 0.04, 0.06, 0.09, 0.13, 0.2, 0.33, 0.55, 1),
    (0, 0.02, 0.03, 0.04, 0.05, 0.07, 0.1, 0.14, 0.2, 0.3, 0.45, 0.68, 1),
    (0, 0, 0.1, 0.12, 0.14, 0.17, 0.21, 0.26, 0.33, 0.42, 0.55, 0.75, 1),
    (0, 0, 0, 0.4, 0.4, 0.42, 0.45, 0.5, 0.55, 0.6, 0.7, 0.85, 1),
)


def nil_chance(hand: Iterable[Card]) -> float:
    chance = 1.0
    for suit, ranks in zip(Suit, by_suit(hand), strict=True):
        chance *= suit_safety(suit, ranks)
    return chance


def suit_safety(suit: Suit, ranks: Iterable[int]) -> float:
    """The chance that a nil bidder takes no trick with these ranks, which are in order."""
    risks = _SPADE_RISKS if suit is Suit.SPADES else _SIDE_RISKS
    safety = 1.0
    for place, rank in enumerate(ranks):
        safety *= 1 - risks[min(place, 3)][rank - 2]
    return safety
