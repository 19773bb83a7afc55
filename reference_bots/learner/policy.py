"""Chooses an action for each row of features. The network chooses all but the cards of an exchange."""

from functools import cache
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from arena.learn import DECLINE, FIRST_BID, FIRST_PAIR, LAYOUT, Network

Array: TypeAlias = NDArray[Any]

WEIGHTS = Path(__file__).with_name("weights.npz")
_RETURN_CARDS = LAYOUT["question"].start + 2


@cache
def network() -> Network:
    return Network.load(WEIGHTS)


def logits(features: Array) -> Array:
    """The log odds of each action below `FIRST_PAIR`. They mean something only among the `candidates`."""
    return network()(features)


def choose(features: Array, mask: Array) -> Array:
    allowed, actions, open_rows = candidates(features, mask)
    actions[open_rows] = np.where(allowed[open_rows], logits(features[open_rows]), -np.inf).argmax(axis=1)
    return actions


def candidates(features: Array, mask: Array) -> tuple[Array, Array, Array]:
    """The actions worth telling apart, one action for each row, and the rows that still have a choice."""
    allowed = mask[:, :FIRST_PAIR].copy()
    # A card is as good as the next lower one in play, unless only it would lead the trick.
    as_good = mask[:, 1 : FIRST_BID + 1].copy()
    as_good[:, 12::13] = False
    winners = features[:, LAYOUT["winners"]]
    as_good[:, :25] &= winners[:, :-1] == winners[:, 1:]
    allowed[:, :FIRST_BID] &= ~as_good

    # A nil with the ace of spades fails, and the network sees too few to be sure of that.
    allowed[:, FIRST_BID] &= (features[:, 0] == 0) | ~mask[:, FIRST_BID + 1 : DECLINE].any(axis=1)

    actions = allowed.argmax(axis=1)
    if len(exchanging := np.flatnonzero(mask[:, FIRST_PAIR])):
        actions[exchanging] = _exchange(features[exchanging])
    return allowed, actions, np.flatnonzero(allowed.sum(axis=1, dtype=np.uint8) > 1)


def _exchange(features: Array) -> Array:
    """Pass the two cards that most endanger the nil. Return the two lowest, and no spade."""
    held = features[:, LAYOUT["hand"]].reshape(-1, 4, 13) > 0
    rank, is_spade = np.arange(13, 0, -1), (np.arange(4) == 0)[:, None]
    guards = held[..., ::-1].cumsum(axis=2)[..., ::-1] - 1
    danger = np.where(is_spade, 2 * rank + 4 + 2 * guards, 2 * rank - 5 * guards)
    returning = features[:, _RETURN_CARDS, None, None] > 0
    wish = np.where(returning, -rank - 13 * is_spade, danger)

    held = held.reshape(-1, 52)
    best_two = np.argsort(np.where(held, -wish.reshape(-1, 52), 999), axis=1, kind="stable")[:, :2]
    first, second = np.sort(np.take_along_axis(held.cumsum(axis=1) - 1, best_two, axis=1)).T
    actions: Array = FIRST_PAIR + second * (second - 1) // 2 + first
    return actions
