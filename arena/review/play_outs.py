"""Trying several moves on the same deals, with `learner` in all four seats until the hand ends."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from arena.learn import Tables
from arena.learn.card_sets import Array
from arena.reference_bots.learner import choose
from arena.review.likely_deals import Deals
from arena.review.verdicts import Outcomes
from arena.rules.ruleset import Rules
from arena.rules.scoring import NIL
from arena.sdk.view import View
from arena.sdk.win_chance import win_chance


class Trial(NamedTuple):
    """What came of some moves at one position."""

    chances: Array
    """The mover's chance of winning when the hand is over: a row for each move, a column for each deal."""
    weights: Array
    outcomes: list[Outcomes]


def play_out(views: Sequence[View], actions: Sequence[Sequence[int]], deals: Sequence[Deals]) -> list[Trial]:
    """Try each view's actions on each of its deals. All are played side by side, which is much quicker."""
    hands = [np.tile(each.hands, (len(own), 1)) for own, each in zip(actions, deals, strict=True)]
    tables = Tables.from_views(views, hands)
    movers, playing = tables.seat, np.arange(tables.count)
    chosen = np.concatenate(
        [np.repeat(own, len(each.hands)) for own, each in zip(actions, deals, strict=True)]
    )
    rewards, points = np.zeros((2, tables.count, 2))
    bids, tricks = np.zeros((2, tables.count, 4), int)
    while True:
        step = tables.step(chosen)
        ended, playing = playing[step.hand_ended[playing]], playing[~step.hand_ended[playing]]
        rewards[ended], points[ended] = step.rewards[ended], tables.points[ended]
        bids[ended], tricks[ended] = tables.last_bids[ended], tables.last_tricks[ended]
        if not len(playing):
            break
        features, mask = tables.observe()
        chosen = mask.argmax(axis=1)  # A table whose hand is over goes on, with any move.
        chosen[playing] = choose(features[playing], mask[playing])

    rows, around = np.arange(tables.count)[:, None], (movers[:, None] + np.arange(4)) % 4
    facts = _outcomes(tables.rules, bids[rows, around], tricks[rows, around], points[rows, around[:, :2] % 2])
    ends = np.cumsum([len(each) for each in hands])[:-1]
    gains = np.split(rewards[rows[:, 0], movers % 2], ends)
    return [_trial(*each) for each in zip(views, deals, gains, np.split(facts, ends), strict=True)]


def _trial(view: View, deals: Deals, gains: Array, facts: Array) -> Trial:
    before, count = win_chance(view.rules, view.scores, view.bags), len(deals.weights)
    chances = (1 - before if view.partnership else before) + gains.reshape(-1, count)
    means = np.average(facts.reshape(len(chances), count, -1), axis=1, weights=deals.weights)
    return Trial(chances, deals.weights, [Outcomes(*each) for each in means.tolist()])


def _outcomes(rules: Rules, bids: Array, tricks: Array, points: Array) -> Array:
    """A row of `Outcomes` for each table. Seats and partnerships count from the mover's."""
    counted = tricks * ((bids != NIL) | rules.nil_tricks_count)
    spare = (counted - bids).reshape(-1, 2, 2).sum(axis=1)
    nil_fails = (bids == NIL) & (tricks > 0)
    bags = np.maximum(0, spare[:, 0]) + (tricks - counted)[:, ::2].sum(axis=1)
    nils = nil_fails[:, 0], nil_fails[:, 2], nil_fails[:, 1::2].any(axis=1)
    return np.column_stack([spare < 0, *nils, bags * bool(rules.bag_limit), points[:, 0] - points[:, 1]])
