"""Learning by self-play: make the moves that turned out better than expected more likely.

The policy plays all four seats. A critic, which sees every hand, says what was to be expected.
"""

import numpy as np
from layers import Layers

from arena.learn import ACTION_COUNT, FEATURE_COUNT, FIRST_BID, HIDDEN_COUNT, LAYOUT, Tables

TABLES = 320
POLICY_LAYERS, CRITIC_LAYERS = (256, 128), (128, 64)
RATE = 0.002
LAMBDA = 0.85  # How much a move is judged by what followed it, and not by the critic's view of the next turn.


class Trainer:
    def __init__(self, rules, seed):
        self.rules, self.hands, self.rng = rules, 0, np.random.default_rng(seed)
        self.tables = Tables(TABLES, rules, seed)
        self.policy = Layers([FEATURE_COUNT, *POLICY_LAYERS, ACTION_COUNT], self.rng)
        self.critic = Layers([FEATURE_COUNT + HIDDEN_COUNT, *CRITIC_LAYERS, 1], self.rng)
        self.policy.matrices[-1][-1, FIRST_BID : FIRST_BID + 14] = -abs(np.arange(14) - 3)  # Bid about 3.

    def update(self, share_left):
        """Play a hand at each table, and learn from it. `share_left` falls from 1 to 0 during training."""
        turns = [self.turn(share_left) for _ in range(56)]
        self.hands += TABLES

        # Go backwards, and carry each table's outcome for partnership 0 to the moves that led to it.
        outcome, for_policy, for_critic = np.full(TABLES, np.nan, np.float32), [], []
        for rows, sign, (inputs, towards_move, exploring), (seen, values), reward, ended in reversed(turns):
            outcome[ended] = reward[ended]
            expected = sign * values[:, 0]
            surprise = np.nan_to_num(outcome[rows] - expected)
            outcome[rows] = expected + LAMBDA * surprise
            advantage = (sign * surprise)[:, None]
            for_policy.append((inputs, 3 * advantage * towards_move + exploring))
            for_critic.append((seen, advantage))
        self.policy.learn(for_policy, RATE * share_left)
        self.critic.learn(for_critic, RATE * share_left)

    def turn(self, share_left):
        """Make a move at every table. Return what `update` needs for the tables that had a choice."""
        features, mask = self.tables.observe()
        actions, rows = mask.argmax(axis=1), np.flatnonzero(mask.sum(axis=1) > 1)
        features, mask, sign = features[rows], mask[rows], np.float32(1 - 2 * (self.tables.seat[rows] % 2))
        judged = self.critic.forward(np.hstack([features, self.tables.observe_hidden()[rows]]))

        inputs, logits = self.policy.forward(features)
        logits -= np.float32(1000) * ~mask
        logits -= logits.max(axis=1, keepdims=True)
        chances = np.exp(logits.clip(-30)) * mask
        totals = chances.cumsum(axis=1)
        actions[rows] = (totals > self.rng.random((len(rows), 1)) * totals[:, -1:]).argmax(axis=1)
        chances /= totals[:, -1:]
        towards_move = -chances
        towards_move[np.arange(len(rows)), actions[rows]] += 1

        rewards, hand_ended, _ = self.tables.step(actions)
        # The points give a reason to play well in a game that is as good as over.
        reward = 5 * (rewards[:, 0] + self.tables.points @ [1, -1] / 3000)
        moved = inputs, towards_move, self.exploring(features, mask, logits, chances, share_left)
        return rows, sign, moved, judged, reward, hand_ended

    def exploring(self, features, mask, logits, chances, share_left):
        """A push that keeps the policy trying things: bids more than cards, and less as training goes on."""
        bidding = features[:, LAYOUT["question"]][:, 3:4]
        push = chances * ((chances * logits).sum(axis=1, keepdims=True) - logits)
        push *= (0.03 + 0.12 * bidding) * (0.25 + 0.75 * share_left)
        push += 0.005 * (mask / mask.sum(axis=1, keepdims=True, dtype=np.float32) - chances)

        # Left alone, it gives up nil before it has learned to play one. So at first, push weak hands to nil.
        if self.hands < 400_000:
            cards = features[:, LAYOUT["hand"]].reshape(
                -1, 4, 13
            )  # Spades first, and each suit from the top.
            weak = (cards[:, :, :3].sum(axis=2) @ [2, 1, 1, 1] <= 1) & (cards[:, 0].sum(axis=1) <= 3)
            weak &= mask[:, FIRST_BID]
            push[weak] += (1 - self.hands / 400_000) * (
                (np.arange(ACTION_COUNT) == FIRST_BID) - chances[weak]
            )
        return push
