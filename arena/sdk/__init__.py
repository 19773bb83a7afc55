"""Write a Spades bot in Python: subclass `Bot`, and pass the class to `run`."""

from arena.rules.cards import DECK, Card, Suit
from arena.rules.hand import IllegalMoveError, Question
from arena.rules.ruleset import CLASSIC, LOW_CLUB, Rules
from arena.sdk.bot import BatchBot, Bot, Move
from arena.sdk.client import run
from arena.sdk.self_play import SelfPlay, decisions
from arena.sdk.view import EarlierHand, Play, View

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
    "run",
]
