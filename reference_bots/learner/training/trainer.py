"""Policy gradient in self-play. A critic, which sees all four hands, tells a move's merit from its luck.

Source: Schulman and others, "High-Dimensional Continuous Control Using Generalized Advantage
Estimation" (2015).
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from arena.learn import ACCEPT, FEATURE_COUNT, FIRST_BID, FIRST_PAIR, HIDDEN_COUNT, LAYOUT, Network, Tables

from ..policy import Array, candidates
from . import settings
from .layers import Layers

_STEPS_IN_A_HAND = 56
_REWARD_SCALE = 5


class _Turn(NamedTuple):
    """One step of every table."""

    choosers: Array
    """The tables that had a choice."""
    signs: Array
    """For each chooser, 1 if it is in partnership 0, and otherwise -1."""
    rewards: Array
    """For partnership 0, at every table."""
    hand_ended: Array


class Trainer:
    def __init__(self) -> None:
        torch.manual_seed(settings.SEED)
        self.updates = 0
        self._policy = Layers([FEATURE_COUNT, *settings.POLICY_LAYERS, FIRST_PAIR])
        self._critic = Layers([FEATURE_COUNT + HIDDEN_COUNT, *settings.CRITIC_LAYERS, 1])
        self._policy.matrices[-1][-1, FIRST_BID : FIRST_BID + 14] = -0.8 * (torch.arange(14) - 2.5).abs()

    def open_tables(self) -> None:
        """Make what a checkpoint leaves out."""
        rows = settings.TABLES * (_STEPS_IN_A_HAND + 1)
        self._policy_rows, self._critic_rows = self._policy.buffers(rows), self._critic.buffers(rows)
        self._tables = {
            rules: Tables(settings.TABLES, rules, settings.SEED + self.updates + number)
            for number, rules in enumerate(dict.fromkeys(settings.RULES))
        }

    def __getstate__(self) -> dict[str, object]:
        return {name: vars(self)[name] for name in ("updates", "_policy", "_critic")}

    def network(self) -> Network:
        return Network([(matrix[:-1].numpy(), matrix[-1].numpy()) for matrix in self._policy.matrices])

    def update(self) -> dict[str, float]:
        """Play a hand at each table, and learn from it. Return some figures to watch."""
        turns, chances, actions = self._play(self._tables[settings.RULES[self.updates % len(settings.RULES)]])
        count, seen = len(actions), self._policy_rows[0]
        self._critic_rows[0][:count, :FEATURE_COUNT] = seen[:count]
        starts = range(0, count, 2048)
        values = torch.cat([self._critic.forward(self._critic_rows, n, min(2048, count - n)) for n in starts])
        errors = torch.from_numpy(_advantages(turns, values[:, 0].numpy()))[:, None]

        advantages = errors / errors.std()
        uphill = self._exploring(chances, seen[:count]).addcmul_(chances, -advantages)
        uphill.scatter_add_(1, actions, advantages)

        rate = self._now(settings.RATE)
        self._policy.learn(self._policy_rows, uphill, rate, settings.WEIGHT_DECAY)
        self._critic.learn(
            self._critic_rows, errors, rate * settings.CRITIC_RATE_FACTOR, settings.WEIGHT_DECAY
        )
        self.updates += 1
        return {
            "chance of the move": float(chances.gather(1, actions).mean()),
            "critic's error": float(errors.std()),
            "nil": float((actions == FIRST_BID).sum()) / settings.TABLES,
            "blind nil": float((actions == ACCEPT).sum()) / settings.TABLES,
        }

    def _exploring(self, chances: Tensor, features: Tensor) -> Tensor:
        """The gradient that keeps the policy trying things."""
        logs, allowed = chances.clamp_min(1e-20).log_(), chances.sign()
        entropy = -(chances * logs).sum(dim=1, keepdim=True)
        no_card = allowed[:, FIRST_BID:].amax(dim=1, keepdim=True)
        weight = torch.where(no_card > 0, self._now(settings.BID_ENTROPY), self._now(settings.CARD_ENTROPY))
        uphill = logs.add_(entropy).mul_(chances).mul_(-weight)
        even = allowed / allowed.sum(dim=1, keepdim=True)
        uphill.add_(even.sub_(chances), alpha=self._now(settings.PULL_TO_EVERY_MOVE))

        bidding, offered = allowed[:, FIRST_BID].nonzero()[:, 0], allowed[:, ACCEPT].nonzero()[:, 0]
        for rows, action, share in (
            (bidding[_is_weak(features[bidding])], FIRST_BID, 1),
            (offered, ACCEPT, 0.2),
        ):
            wanted = torch.eye(FIRST_PAIR)[action]
            uphill[rows] += share * self._now(settings.PULL_TO_NIL) * (wanted - chances[rows])
        return uphill

    def _play(self, tables: Tables) -> tuple[list[_Turn], Tensor, Tensor]:
        """Also return, for each choice in order, every action's chance and the one that was drawn."""
        turns, all_chances, all_drawn, row = [], [], [], 0
        worth_of_a_point = self._now(settings.WORTH_OF_A_POINT)
        for _ in range(_STEPS_IN_A_HAND):
            features, mask = tables.observe()
            allowed, actions, choosers = candidates(features, mask)
            if count := len(choosers):
                self._policy_rows[0][row : row + count] = torch.from_numpy(features[choosers])
                hidden = torch.from_numpy(tables.observe_hidden()[choosers])
                self._critic_rows[0][row : row + count, FEATURE_COUNT:] = hidden
                ruled_out = torch.from_numpy((allowed[choosers] - np.float32(1)) * np.float32(1e9))
                chances = (self._policy.forward(self._policy_rows, row, count) + ruled_out).softmax(dim=1)
                totals = chances.cumsum(dim=1)
                drawn = torch.searchsorted(totals, (1 - torch.rand(count, 1)) * totals[:, -1:])
                actions[choosers] = drawn[:, 0].numpy()
                all_chances.append(chances)
                all_drawn.append(drawn)
                row += count
            signs = 1 - 2 * (tables.seat[choosers] % 2)
            rewards, hand_ended, _ = tables.step(actions)
            lead = tables.points[:, 0] - tables.points[:, 1]
            turns.append(
                _Turn(choosers, signs, _REWARD_SCALE * (rewards[:, 0] + worth_of_a_point * lead), hand_ended)
            )
        return turns, torch.cat(all_chances), torch.cat(all_drawn)

    def _now(self, schedule: Sequence[tuple[float, float]]) -> float:
        shares, values = zip(*schedule, strict=True)
        return float(np.interp(self.updates / settings.UPDATES, shares, values))


def _advantages(turns: Sequence[_Turn], values: Array) -> Array:
    """How much better each choice turned out for its seat than the critic expected."""
    advantages, end = np.empty_like(values), len(values)
    outcome = np.full(settings.TABLES, np.nan)
    for choosers, signs, rewards, hand_ended in reversed(turns):
        outcome = np.where(hand_ended, rewards, outcome)
        rows = slice(end := end - len(choosers), end + len(choosers))
        expected = signs * values[rows]
        surprise = np.nan_to_num(outcome[choosers] - expected)
        advantages[rows] = signs * surprise
        outcome[choosers] = expected + settings.LAMBDA * surprise
    return advantages


def _is_weak(features: Tensor) -> Tensor:
    """Whether a hand may suit a nil: few and low spades, and at most one side card above a jack."""
    hand = features[:, LAYOUT["hand"]].float().reshape(-1, 4, 13)
    few_spades = (hand[:, 0].sum(dim=1) <= 3) & (hand[:, 0, :3].sum(dim=1) == 0)
    partner_has_no_nil = features[:, LAYOUT["nil"].start + 2] == 0
    return few_spades & (hand[:, 1:, :3].sum(dim=(1, 2)) <= 1) & partner_has_no_nil
