"""A reference bot that taught itself: a small network, trained by playing against itself in `arena.learn`."""

from collections.abc import Sequence

from arena.learn import decode, encode
from arena.sdk import BatchBot, Move, View

from .policy import choose, logits, network

__all__ = ["Learner", "choose", "logits"]


class Learner(BatchBot):
    def __init__(self) -> None:
        network()

    def decide(self, views: Sequence[View]) -> Sequence[Move]:
        return decode(views, choose(*encode(views)))
