"""A reference bot that counts cards, bids, covers and attacks nils, and plays to the score."""

from collections.abc import Sequence

from arena.sdk import Bot, Card, View

from . import bidding, exchange, playing


class Tactician(Bot):
    def blind_nil(self, view: View) -> bool:
        return bidding.wants_blind_nil(view)

    def pass_cards(self, view: View) -> Sequence[Card]:
        return exchange.cards_to_pass(view.hand)

    def return_cards(self, view: View) -> Sequence[Card]:
        return exchange.cards_to_return(view.hand, view.passed)

    def bid(self, view: View) -> int:
        return bidding.best_bid(view)

    def play(self, view: View) -> Card:
        return playing.best_card(view)
