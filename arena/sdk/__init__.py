"""Write a Spades bot in Python: subclass `Bot`, and pass the class to `run`."""

from typing import TYPE_CHECKING

from arena.rules.cards import DECK, Card, Suit
from arena.rules.hand import IllegalMoveError, Question
from arena.rules.ruleset import CLASSIC, LOW_CLUB, Rules
from arena.sdk.bot import BatchBot, Bot, Move
from arena.sdk.client import run
from arena.sdk.options import option
from arena.sdk.view import EarlierHand, Play, View
from arena.sdk.win_chance import win_chance

if TYPE_CHECKING:
    from arena.sdk.self_play import SelfPlay, decisions
else:

    def __getattr__(name: str) -> object:
        """Import self-play on first use, since a league starts hundreds of bots that never need it."""
        if name not in ("SelfPlay", "decisions"):
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from arena.sdk import self_play

        return getattr(self_play, name)


__all__ = [
    "CLASSIC",
    "DECK",
    "LOW_CLUB",
    "BatchBot",
    "Bot",
    "Card",
    "EarlierHand",
    "IllegalMoveError",
    "Move",
    "Play",
    "Question",
    "Rules",
    "SelfPlay",
    "Suit",
    "View",
    "decisions",
    "option",
    "run",
    "win_chance",
]
