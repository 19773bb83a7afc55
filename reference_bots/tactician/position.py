"""A turn to play, sorted out once for the tactics to share."""

from arena.sdk import DECK, Card, Suit, View

from ..greedy import SPADES, strength
from .counting import Count

_STRENGTH = {card: strength(card) for card in DECK}.__getitem__


class Position:
    def __init__(self, view: View) -> None:
        self.view = view
        self._count: Count | None = None
        self.left, self.partner, self.right = (view.seat + 1) % 4, view.partner, (view.seat + 3) % 4
        self.cards = sorted(view.legal, key=_STRENGTH)
        """The legal cards, weakest first, as are `winners` and `losers`."""
        self.winners: list[Card] = []
        self.losers: list[Card] = []
        self.to_play = (self.left, self.partner, self.right)[: 3 - len(view.current_trick)]
        """The seats that play after this one."""
        if view.winning:
            # `view.beats`, written out: it is asked of every card at every turn.
            best = view.winning.card
            for card in self.cards:
                beats = card > best if card.suit is best.suit else card.suit is SPADES
                (self.winners if beats else self.losers).append(card)

    @property
    def count(self) -> Count:
        """The count of the cards, made on first use because it is slow and many turns do without it."""
        self._count = self._count or Count(self.view)
        return self._count

    def on_nil(self, seat: int) -> bool:
        """Has this seat bid nil, and taken no trick yet?"""
        return self.view.bids[seat] == 0 and not self.view.tricks_won[seat]

    def needed(self, seat: int) -> int:
        """The tricks that this seat's partnership lacks for its contract. Below zero, they are bags."""
        view, needed = self.view, 0
        for member in seat, (seat + 2) % 4:
            if (bid := view.bids[member]) or view.rules.nil_tricks_count:
                needed += (bid or 0) - view.tricks_won[member]
        return needed

    def suit(self, suit: Suit) -> list[Card]:
        return [card for card in self.view.hand if card.suit is suit]
