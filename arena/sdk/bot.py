"""The two kinds of Python bot."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TypeAlias

from arena.rules.cards import Card
from arena.sdk.view import View

Move: TypeAlias = bool | int | Card | Sequence[Card]
"""What the `Bot` method named by `view.question` returns."""


class Bot(ABC):
    """Plays one seat of one game.

    Treat `self` as a cache: a forced card or bid is made without asking, and a restarted process begins
    with new instances. The view always holds the whole position.
    """

    @abstractmethod
    def bid(self, view: View) -> int:
        """Return one of `view.legal_bids`. Without house rules, they run from 0 (nil) to 13."""

    @abstractmethod
    def play(self, view: View) -> Card:
        """Return one of the cards in `view.legal`."""

    def blind_nil(self, view: View) -> bool:
        """Bid nil before seeing the cards? By default, no."""
        return False

    def pass_cards(self, view: View) -> Sequence[Card]:
        """After a blind nil, return two cards for the partner, or none. The default is the two highest."""
        return sorted(view.hand, key=lambda card: card.rank)[-2:]

    def return_cards(self, view: View) -> Sequence[Card]:
        """Return two cards for a partner who bid blind nil. The default is the two lowest."""
        return sorted(view.hand, key=lambda card: card.rank)[:2]


class BatchBot(ABC):
    """A bot that answers a whole request at a time, as suits a neural network. Each process makes one."""

    @abstractmethod
    def decide(self, views: Sequence[View]) -> Sequence[Move]:
        """Return one move for each view, in the same order. `view.question` says what is asked."""
