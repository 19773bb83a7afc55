"""Learns how many tricks a hand takes, from exported games on standard input, and writes weights.json."""

import json
import random
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from features import expected_tricks, features

from arena.sdk import Question, decisions

STEPS = 50_000


def examples(lines: Iterable[str]) -> Iterator[tuple[dict[str, int], int]]:
    """Each hand as its bidder saw it, with the tricks that it took. A nil was not trying to take any."""
    for game in map(json.loads, lines):
        if game["ending"] != "forfeit":
            for view, move in decisions(game):
                if view.question is Question.BID and move != 0:
                    yield features(view), game["hands"][view.hands_played]["tricks_won"][view.seat]


def fitted(hands: list[tuple[dict[str, int], int]]) -> dict[str, float]:
    """Least squares, by stochastic gradient descent."""
    weights = dict.fromkeys(hands[0][0], 0.0)
    for step, (hand, tricks) in enumerate(random.Random(0).choices(hands, k=STEPS)):
        correction = 0.01 * (1 - step / STEPS) * (tricks - expected_tricks(weights, hand))
        for name, value in hand.items():
            weights[name] += correction * value
    return weights


if __name__ == "__main__":
    hands = list(examples(sys.stdin)) or sys.exit("No games came in. Try: arena export | python train.py")
    weights = fitted(hands)
    Path(__file__).with_name("weights.json").write_text(json.dumps(weights, indent=2) + "\n")
    print(f"Learned from {len(hands):,} hands:")
    for name, weight in weights.items():
        print(f"  {name:12} {weight:5.2f}")
