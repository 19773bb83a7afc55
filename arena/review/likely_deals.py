"""Deals of the hidden cards that fit a view, and that make the other seats' bids likely.

More deals are drawn than are wanted, and weighed by the bids. The wanted number is then kept, with no deal
twice. Source: Fearnhead and Clifford, "On-line Inference for Hidden Markov Models via Particle Filters"
(2003).
"""

import random
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from arena.learn import DECLINE, FIRST_BID, Tables
from arena.learn.card_sets import Array, card_set
from arena.reference_bots.learner import logits
from arena.rules.scoring import NIL
from arena.rules.seats import SEATS
from arena.sdk.view import View

_DRAWN_FOR_EACH_KEPT, _DRAWN_WITH_A_NIL = 3, 8


def _likelihoods() -> Array:
    """How likely anybody is to make each bid (a row), with a hand on which `learner` would make each bid."""
    made, learners = np.indices((14, 14), float)
    tricks_off = abs(made - learners)
    # Nobody bids nil with a sure trick, but many bid 1 where nil was better.
    tricks_off[NIL, 1:] += 1
    tricks_off[1:, NIL] -= 0.5
    likelihoods: Array = np.exp(-(tricks_off**2) / 1.6) + np.where(made == NIL, 0.003, 0.03)
    return likelihoods


_LIKELIHOODS = _likelihoods()


class Deals(NamedTuple):
    hands: Array
    """A row for each deal, with each seat's cards as a set."""
    weights: Array
    """Their mean is 1."""


def likely_deals(views: Sequence[View], rngs: Sequence[random.Random], count: int) -> list[Deals]:
    """This many deals for each view, which depend on that view and its generator alone."""
    drawn = [
        np.array([[*map(card_set, view.sample_hands(rng))] for _ in range(count * _spare(view))], np.uint64)
        for view, rng in zip(views, rngs, strict=True)
    ]
    weights = np.split(_weights(views, drawn), np.cumsum([len(hands) for hands in drawn])[:-1])
    return [_thinned(*each, count) for each in zip(drawn, weights, rngs, strict=True)]


def _told_by(view: View) -> list[int]:
    """The seats whose bids say something about hidden cards."""
    return [
        seat for seat in SEATS if view.bids[seat] is not None and seat not in (view.seat, view.blind_nil_seat)
    ]


def _spare(view: View) -> int:
    bids = [view.bids[seat] for seat in _told_by(view)]
    return _DRAWN_WITH_A_NIL if NIL in bids else _DRAWN_FOR_EACH_KEPT if bids else 1


def _weights(views: Sequence[View], drawn: Sequence[Array]) -> Array:
    """Bid each deal again as it was bid, and multiply the likelihoods of the other seats' bids."""
    tables, sizes = Tables.from_views(views, drawn), [len(hands) for hands in drawn]
    tables.return_to_bidding()
    bids = np.repeat([[-1 if bid is None else bid for bid in view.bids] for view in views], sizes, axis=0)
    telling = np.repeat([[seat in _told_by(view) for seat in SEATS] for view in views], sizes, axis=0)
    weights, rows = np.ones(tables.count), np.arange(tables.count)
    for _ in SEATS:
        features, mask = tables.observe()
        bid, legal = bids[rows, tables.seat], mask[:, FIRST_BID:DECLINE]
        is_known = legal.any(axis=1) & (bid >= 0)
        told = np.flatnonzero(is_known & telling[rows, tables.seat])
        log_odds = np.where(legal[told], logits(features[told])[:, FIRST_BID:DECLINE], -np.inf)
        odds = np.exp(log_odds - log_odds.max(axis=1, keepdims=True), dtype=float)
        weights[told] *= (odds * _LIKELIHOODS[bid[told]]).sum(axis=1) / odds.sum(axis=1)
        tables.step(np.where(is_known, FIRST_BID + bid, mask.argmax(axis=1)))
    return weights


def _thinned(hands: Array, weights: Array, rng: random.Random, count: int) -> Deals:
    """Keep each deal with a chance in proportion to its weight, up to 1, and weigh it to undo that."""
    falling = np.sort(weights)[::-1]
    bar = (falling[::-1].cumsum()[::-1][:count] / np.arange(count, 0, -1)).min()
    chances = np.minimum(1.0, weights / bar)
    kept = np.minimum(len(hands) - 1, np.searchsorted(chances.cumsum(), rng.random() + np.arange(count)))
    new_weights = np.maximum(weights[kept], bar)
    return Deals(hands[kept], new_weights / new_weights.mean())
