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

    Treat `self` as a cache: `play` is not called for a forced card, and a restarted process begins with
    new instances. The view always holds the whole position.
    """

    @abstractmethod
    def bid(self, view: View) -> int:
        """From 0 (nil) to 13."""

    @abstractmethod
    def play(self, view: View) -> Card:
        """One of `view.legal`."""

    def blind_nil(self, view: View) -> bool:
        """Bid nil before seeing the cards? By default, no."""
        return False

    def pass_cards(self, view: View) -> Sequence[Card]:
        """After a blind nil: two cards for the partner, or none. By default, the two highest."""
        return sorted(view.hand, key=lambda card: card.rank)[-2:]

    def return_cards(self, view: View) -> Sequence[Card]:
        """Two cards for a partner on blind nil. By default, the two lowest."""
        return sorted(view.hand, key=lambda card: card.rank)[:2]


class BatchBot(ABC):
    """Made once for each process, and given a whole request at a time: the way to run a neural network."""

    @abstractmethod
    def decide(self, views: Sequence[View]) -> Sequence[Move]:
        """One move for each view, in the same order. `view.question` says what is asked."""
