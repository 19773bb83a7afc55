"""What the seat to move knows, at many tables. The encoding is made from this alone, so it cannot leak."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from arena.learn.card_sets import (
    ALL_CARDS,
    BEATERS,
    LOWEST_CLUB_TRICK,
    POSITION,
    VOID,
    Array,
    card_set,
    places,
)
from arena.rules.cards import Suit
from arena.rules.hand import Question
from arena.rules.ruleset import Rules
from arena.sdk.view import View

QUESTIONS = tuple(Question)
BLIND_NIL, PASS_CARDS, RETURN_CARDS, BID, PLAY = range(5)
NONE = -1
"""No seat, no suit, or no bid yet."""


@dataclass
class Seen:
    """Each array has a column for each table. Seats count clockwise from the one to move, which is 0.

    Rows are seats, or else the mover's partnership and then the other.
    """

    rules: Rules
    question: Array
    hand: Array
    legal: Array
    legal_bids: Array
    """Bit n is set if n may be bid."""
    played: Array
    """Each seat's cards so far, with a `VOID` in each suit that it did not follow."""
    given: Array
    """The cards that the mover gave its partner in an exchange, and did not get back."""
    bids: Array
    tricks_won: Array
    cards_played: Array
    suit_led: Array
    winning_seat: Array
    beaters: Array
    """The cards that would beat the best of this trick. There are none before the lead."""
    ruffed: Array
    spades_broken: Array
    dealer: Array
    blind_nil_seat: Array
    exchanged: Array
    scores: Array
    bags: Array
    hands_played: Array

    @cached_property
    def suit_shifts(self) -> Array:
        """Where each suit starts in a set of cards, with the suits in the encoding's order.

        Spades come first. The side suits are alike, so they are sorted: the suit led, then the longest in the
        mover's hand, then the one with the highest cards. One lesson then does for all six orders.
        """
        suits = np.arange(3, dtype=np.int8)[:, None]
        held = np.ascontiguousarray(self.hand).view(np.uint16).reshape(-1, 4).T[:3].astype(np.int32, "C")
        first = (np.bitwise_count(held) + np.uint8(16) * (suits == self.suit_led)).astype(np.int32)
        keys = first << 15 | held << 2 | suits
        highest, lowest = keys.max(axis=0) & 3, keys.min(axis=0) & 3
        order = np.stack([np.full_like(lowest, Suit.SPADES), highest, 3 - highest - lowest, lowest])
        shifts: Array = (16 * order).astype(np.uint64)
        return shifts

    def by_suit(self, sets: Array) -> Array:
        """Split each row of sets into four rows of holdings, in the encoding's order of suits."""
        holdings: Array = (sets[..., None, :] >> self.suit_shifts).astype(np.uint16)
        return holdings

    @cached_property
    def in_play(self) -> Array:
        """The holdings of the cards that nobody has played."""
        return self.by_suit(ALL_CARDS & ~np.bitwise_or.reduce(self.played))

    @cached_property
    def held(self) -> Array:
        return self.by_suit(self.hand)

    @cached_property
    def held_places(self) -> Array:
        return places(self.held, self.in_play)

    @cached_property
    def legal_places(self) -> Array:
        legal = self.by_suit(self.legal)
        if self.rules.first_trick == "lowest-club":
            return places(legal, self.in_play)
        # Under any other rule, a suit's cards are all legal or all illegal.
        whole_suits: Array = self.held_places * (legal != 0)
        return whole_suits


_TYPES = dict.fromkeys(("hand", "legal", "played", "given", "beaters"), np.uint64) | {
    "legal_bids": np.uint16,
    "scores": np.int64,
    "hands_played": np.int32,
    "ruffed": np.bool_,
    "spades_broken": np.bool_,
    "exchanged": np.bool_,
}


def seen_in(views: Sequence[View]) -> Seen:
    """What these views show. They must all have the same rules."""
    tables = list(map(_read, views))
    columns: dict[str, Array] = {
        name: np.ascontiguousarray(np.array([table[name] for table in tables], _TYPES.get(name, np.int8)).T)
        for name in tables[0]
    }
    return Seen(views[0].rules, **columns)


def _read(view: View) -> dict[str, object]:
    seat, side, best = view.seat, view.partnership, view.winning
    played, led = [0] * 4, Suit.CLUBS
    for number, (player, card) in enumerate(view.played):
        if number % 4 == 0 and (number or view.rules.first_trick != "lowest-club"):
            led = card.suit
        played[player - seat] |= 1 << POSITION[card] | (card.suit is not led) * VOID << 16 * led
    passed, returned = card_set(view.passed), card_set(view.returned)
    kind = LOWEST_CLUB_TRICK if view.lowest_club_trick else led
    return {
        "question": QUESTIONS.index(view.question),
        "hand": card_set(view.hand),
        "legal": card_set(view.legal),
        "legal_bids": sum(1 << bid for bid in view.legal_bids),
        "played": played,
        "given": passed & ~returned if seat == view.blind_nil_seat else returned,
        "bids": [NONE if bid is None else bid for bid in view.bids[seat:] + view.bids[:seat]],
        "tricks_won": view.tricks_won[seat:] + view.tricks_won[:seat],
        "cards_played": len(view.played),
        "suit_led": led if best else NONE,
        "winning_seat": (best.seat - seat) % 4 if best else 0,
        "beaters": BEATERS[kind, POSITION[best.card]] if best else 0,
        "ruffed": best is not None and best.card.suit is Suit.SPADES and kind < Suit.SPADES,
        "spades_broken": view.spades_broken,
        "dealer": (view.dealer - seat) % 4,
        "blind_nil_seat": NONE if view.blind_nil_seat is None else (view.blind_nil_seat - seat) % 4,
        "exchanged": view.exchanged,
        "scores": (view.scores[side], view.scores[1 - side]),
        "bags": (view.bags[side], view.bags[1 - side]),
        "hands_played": view.hands_played,
    }
