"""What the cards played so far reveal."""

from arena.sdk import DECK, Card, Suit, View

from ..greedy import SPADES

_BIT = {card: 1 << card for card in DECK}
_SUIT_BITS = [sum(_BIT[card] for card in DECK if card.suit is suit) for suit in Suit]
_ABOVE = {card: _SUIT_BITS[card.suit] & -(2 << card) for card in DECK}


class Count:
    """The cards that the other three seats still hold, and the suits that each has run out of."""

    def __init__(self, view: View) -> None:
        # A set of cards is a number with one bit for each, so that counting a suit is one operation.
        seen = sum(map(_BIT.__getitem__, view.hand))
        self._voids: set[tuple[int, Suit]] = set()
        led = Suit.CLUBS
        first_lead = 4 if view.rules.first_trick == "lowest-club" else 0
        for place, (seat, card) in enumerate(view.played):
            seen |= _BIT[card]
            if card.suit is not led:
                if place % 4 == 0 and place >= first_lead:
                    led = card.suit
                else:
                    self._voids.add((seat, led))
        self._out = ~seen

    def out(self, suit: Suit) -> int:
        return (self._out & _SUIT_BITS[suit]).bit_count()

    def above(self, card: Card) -> int:
        """How many higher cards of this card's suit the other seats still hold."""
        return (self._out & _ABOVE[card]).bit_count()

    def below(self, card: Card) -> int:
        return self.out(card.suit) - self.above(card)

    def is_void(self, seat: int, suit: Suit) -> bool:
        return (seat, suit) in self._voids or not self._out & _SUIT_BITS[suit]

    def can_ruff(self, seat: int, suit: Suit) -> bool:
        return suit is not SPADES and self.is_void(seat, suit) and not self.is_void(seat, SPADES)
