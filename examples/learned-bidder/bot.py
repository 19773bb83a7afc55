"""Plays its cards as `greedy` does, and bids as train.py taught it to."""

import json
from collections.abc import Sequence
from pathlib import Path

from features import expected_tricks, features

from arena.sdk import BatchBot, Card, Move, Question, Suit, View, run


def strength(card: Card) -> int:
    return card.rank + 13 if card.suit is Suit.SPADES else card.rank


class LearnedBidder(BatchBot):
    def __init__(self) -> None:
        self.weights = json.loads(Path(__file__).with_name("weights.json").read_text())

    def decide(self, views: Sequence[View]) -> list[Move]:
        # A neural network would take all of these in one forward pass.
        return [self.move(view) for view in views]

    def move(self, view: View) -> Move:
        match view.question:
            case Question.BID:
                # Rounded down, since falling a trick short costs far more than a bag.
                return view.nearest_legal_bid(max(1, int(expected_tricks(self.weights, features(view)))))
            case Question.PLAY:
                best = max(view.legal, key=strength)
                return best if view.beats(best) else min(view.legal, key=strength)
            case Question.BLIND_NIL:
                return False
            case Question.PASS_CARDS:
                return sorted(view.hand, key=strength)[-2:]
            case Question.RETURN_CARDS:
                return sorted(view.hand, key=strength)[:2]


if __name__ == "__main__":
    run(LearnedBidder)
