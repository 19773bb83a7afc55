"""Dealing the cards that a seat cannot see, so that every deal that fits its view is equally likely.

Unseen cards that the same seats may hold form a pile. For each way to share out a pile, the deals that
follow from it are counted exactly. A sample picks shares by those counts, and then shuffles each pile.
"""

import random
from bisect import bisect_right
from collections.abc import Iterator
from itertools import product
from math import comb
from operator import sub
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from arena.rules.cards import DECK, Card, Suit
from arena.rules.hand import Question
from arena.rules.seats import SEATS

if TYPE_CHECKING:
    from arena.sdk.view import View

Hands: TypeAlias = tuple[tuple[Card, ...], ...]
"""Each seat's cards, by suit, then rank."""

_Counts: TypeAlias = tuple[int, ...]
"""A number of cards for each seat."""

_SUITS = [frozenset(DECK[13 * suit : 13 * suit + 13]) for suit in Suit]
_CLUBS, _SPADES = _SUITS[Suit.CLUBS], _SUITS[Suit.SPADES]
_SIDE_SUITS = frozenset(DECK) - _SPADES


class _Pile(NamedTuple):
    cards: list[Card]
    shares: tuple[int | None, ...]
    """How many of them each seat holds, or `None` where that is not known."""


class _Choices(NamedTuple):
    """The ways to share out one pile, and a running total of the deals that each leads to."""

    shares: list[_Counts]
    totals: list[int]


class HiddenCards:
    """The deals that agree with one view."""

    def __init__(self, view: "View") -> None:
        self._known = _known_cards(view)
        self._room = tuple(map(sub, cards_left(view), map(len, self._known)))
        self._piles = _piles(view, self._known, self._room)
        self._choices: dict[tuple[int, _Counts], _Choices] = {}
        self._count(0, self._room)

    def sample(self, rng: random.Random) -> Hands:
        hands, room = [*map(list, self._known)], self._room
        for number, pile in enumerate(self._piles):
            ways, totals = self._choices[number, room]
            shares = ways[bisect_right(totals, rng.randrange(totals[-1]))] if len(ways) > 1 else ways[0]
            _deal(pile.cards, shares, hands, rng)
            room = tuple(map(sub, room, shares))
        return tuple(map(tuple, map(sorted, hands)))

    def _count(self, number: int, room: _Counts) -> int:
        """The number of ways in which this pile and the later ones fill the seats' room."""
        if number == len(self._piles):
            return 1
        if (number, room) not in self._choices:
            choices = self._choices[number, room] = _Choices([], [])
            total = 0
            for shares in _ways_to_share(self._piles[number], room):
                if later := self._count(number + 1, tuple(map(sub, room, shares))):
                    total += _multinomial(shares) * later
                    choices.shares.append(shares)
                    choices.totals.append(total)
        totals = self._choices[number, room].totals
        return totals[-1] if totals else 0


def _deal(cards: list[Card], shares: _Counts, hands: list[list[Card]], rng: random.Random) -> None:
    """Add each seat's share of the cards to its hand."""
    pile, start = cards.copy(), 0
    rng.shuffle(pile)
    for hand, share in zip(hands, shares, strict=True):
        hand += pile[start : start + share]
        start += share


def _ways_to_share(pile: _Pile, room: _Counts) -> Iterator[_Counts]:
    size = len(pile.cards)
    spare = sum(room) - size
    *first, last = (
        range(max(0, most - spare), most + 1) if share is None else range(share, min(share, most) + 1)
        for share, most in zip(pile.shares, room, strict=True)
    )
    return ((*shares, size - sum(shares)) for shares in product(*first) if size - sum(shares) in last)


def _multinomial(shares: _Counts) -> int:
    north, east, south, west = shares
    return comb(north + east, east) * comb(south + west, west) * comb(sum(shares), south + west)


def _known_cards(view: "View") -> list[tuple[Card, ...]]:
    """The cards that each seat is known to hold: one's own, and what the partner has kept of a gift."""
    known: list[tuple[Card, ...]] = [()] * 4
    known[view.seat] = view.hand
    gift = view.passed if view.seat == view.blind_nil_seat else view.returned
    if gift:
        gone = {*view.hand, *(card for _, card in view.played)}
        known[view.partner] = tuple(card for card in gift if card not in gone)
    return known


def cards_left(view: "View") -> list[int]:
    """How many cards each seat holds now."""
    left = [13] * 4
    for seat, _ in view.played:
        left[seat] -= 1
    if view.question is Question.RETURN_CARDS:
        left[view.seat], left[view.partner] = 15, 11
    return left


def _piles(view: "View", known: list[tuple[Card, ...]], room: _Counts) -> list[_Pile]:
    seen = {card for _, card in view.played}.union(*known)
    ruled_out, spades = _ruled_out(view), _unseen_spades(view, known)
    piles: dict[tuple[int | None, ...], list[Card]] = {}
    for card in DECK:
        if card not in seen:
            shares = spades if card in _SPADES else (None,) * 4
            key = tuple([shares[seat] if room[seat] and card not in ruled_out[seat] else 0 for seat in SEATS])
            piles.setdefault(key, []).append(card)
    # The freest pile has the most ways to be shared, so it goes last, where the room that is left decides.
    return sorted(
        (_Pile(cards, key) for key, cards in piles.items()), key=lambda pile: pile.shares.count(None)
    )


def _ruled_out(view: "View") -> list[set[Card]]:
    """The cards that each seat's play has shown that it does not hold."""
    rules = view.rules
    ruled_out: list[set[Card]] = [set() for _ in SEATS]
    broken, led = rules.spades_broken_by == "nothing", Suit.CLUBS
    for number, (seat, card) in enumerate(view.played):
        is_spade = card in _SPADES
        if number < 4 and rules.first_trick == "lowest-club":
            ruled_out[seat].update(_SIDE_SUITS if is_spade else (club for club in _CLUBS if club < card))
        elif number % 4 == 0:
            led = card.suit
            if is_spade and not broken:
                ruled_out[seat] |= _SIDE_SUITS
        elif card.suit is not led:
            ruled_out[seat] |= _SUITS[led]
        if is_spade and (led is not Suit.SPADES or rules.spades_broken_by == "any-spade"):
            broken = True
    return ruled_out


def _unseen_spades(view: "View", known: list[tuple[Card, ...]]) -> tuple[int | None, ...]:
    """How many of the unseen spades each seat holds, where a mirror or whiz bid has said so."""

    def unseen(seat: int, bid: int | None) -> int | None:
        if bid is None or seat == view.blind_nil_seat or (bid == 0 and view.rules.bidding == "whiz"):
            return None
        played = (card for player, card in view.played if player == seat)
        return bid - len(_SPADES.intersection((*played, *known[seat])))

    if view.rules.bidding not in ("mirror", "whiz"):
        return (None,) * 4
    return tuple(map(unseen, SEATS, view.bids))
