"""Your bot: edit this file. Printing is safe, and an exception loses only that game."""

from collections.abc import Iterable

from arena.sdk import Bot, Card, Suit, View, option, run

KING = 13
# Each spade after this many is bid as a trick. It is an option in bot.toml.
LOW_SPADES = option("low_spades", 3)


class Strategy(Bot):
    def bid(self, view: View) -> int:
        """Return one of `view.legal_bids`: 0 (nil) to 13, unless house rules allow fewer."""
        high_cards = sum(card.rank >= KING for card in view.hand)
        spades = sum(card.suit is Suit.SPADES for card in view.hand)
        return view.nearest_legal_bid(max(1, high_cards + max(0, spades - LOW_SPADES)))

    def play(self, view: View) -> Card:
        """Return one of `view.legal`. This bot leads high, and otherwise wins as cheaply as it can."""
        cards = weakest_first(view.legal)
        if not view.current_trick:
            return cards[-1]
        return next((card for card in cards if view.beats(card)), cards[0])

    def blind_nil(self, view: View) -> bool:
        """Bid nil before seeing the cards?"""
        return False

    def pass_cards(self, view: View) -> list[Card]:
        """After a blind nil, return two cards for the partner, or none."""
        return weakest_first(view.hand)[-2:]

    def return_cards(self, view: View) -> list[Card]:
        """Return two cards for a partner who bid blind nil."""
        return weakest_first(view.hand)[:2]


def weakest_first(cards: Iterable[Card]) -> list[Card]:
    return sorted(cards, key=lambda card: (card.suit is Suit.SPADES, card.rank))


if __name__ == "__main__":
    run(Strategy)
