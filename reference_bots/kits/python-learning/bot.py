"""Plays by the network that train.py makes."""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # A bot has one core. numpy reads this when it is imported.

from pathlib import Path

import numpy as np

from arena.learn import Network, decode, encode
from arena.sdk import BatchBot, run

WEIGHTS = Path(__file__).with_name("weights.npz")


class MyBot(BatchBot):
    def __init__(self):
        self.network = Network.load(WEIGHTS) if WEIGHTS.exists() else None

    def decide(self, views):
        features, mask = encode(views)
        if self.network:
            actions = np.where(mask, self.network(features), -np.inf).argmax(axis=1)
        else:
            actions = [view.rng.choice(np.flatnonzero(row)) for view, row in zip(views, mask, strict=True)]
        return decode(views, actions)


if __name__ == "__main__":
    run(MyBot)
