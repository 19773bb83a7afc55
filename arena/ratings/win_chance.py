"""A partnership's chance of winning a game, from the score, the bags and the hands that are left.

Nothing here knows a particular rule set or bot. The bids and tricks of a few hundred real hands are drawn
at random, and scored by the rules in force, to make thousands of imaginary games. A logistic regression
summarises those games. Source: Nelder and Wedderburn, "Generalized Linear Models" (1972), for the fit.
"""

import math
import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from operator import mul
from statistics import fmean
from typing import NamedTuple, TypeAlias

from arena.rules.game import PlayedHand, ending_after, share_of_the_win
from arena.rules.ruleset import Rules
from arena.rules.scoring import NIL, Tally, score_hand

_IMAGINARY_HANDS_FOR_EACH_SEEN = 10
_MOST_IMAGINARY_HANDS = 30_000
_FEWEST_HANDS_OF_A_KIND = 40
# After this many hands each bag is sure to cost its share of a penalty, whatever the usual limit.
_HANDS_OF_BAGS_FORESEEN = 12
_LEAST_SWING = 10.0
_NEWTON_STEPS = 6
# With no evidence the lead is taken for a random walk. The logistic of 1.7x is near Φ(x).
_WEIGHT_OF_LEAD = 1.7
_PULL_TO_RANDOM_WALK = 2.0


class Position(NamedTuple):
    """A game between two hands, seen from one partnership, which comes first in each pair."""

    scores: tuple[int, int] = (0, 0)
    bags: tuple[int, int] = (0, 0)
    hands_played: int = 0

    @staticmethod
    def after(hand: PlayedHand, hands_played: int, partnership: int) -> "Position":
        position = Position(hand.scores, hand.bags, hands_played)
        return position.reversed() if partnership else position

    def reversed(self) -> "Position":
        return Position(self.scores[::-1], self.bags[::-1], self.hands_played)


class _Partners(NamedTuple):
    bids: tuple[int, ...]
    tricks: tuple[int, ...]
    blind: tuple[bool, bool]

    @staticmethod
    def of(hand: PlayedHand, partnership: int) -> "_Partners":
        bids = tuple(bid or NIL for bid in hand.bids[partnership::2])
        blind = hand.blind_nil_seat == partnership, hand.blind_nil_seat == partnership + 2
        return _Partners(bids, hand.tricks_won[partnership::2], blind)


_Result: TypeAlias = tuple[_Partners, _Partners]


class SeenHand(NamedTuple):
    """A finished hand, and the position from which one partnership played it."""

    before: Position
    result: _Result

    @staticmethod
    def of(before: Position, hand: PlayedHand, partnership: int) -> "SeenHand":
        return SeenHand(before, (_Partners.of(hand, partnership), _Partners.of(hand, 1 - partnership)))

    def reversed(self) -> "SeenHand":
        return SeenHand(self.before.reversed(), self.result[::-1])


class WinChance:
    """A function from a position to the chance of winning from it, with a draw as half a win.

    If `even`, the two partnerships are taken to be equally strong. `forfeits` has a result for each further
    hand that was forfeited: 0 if this partnership was at fault, and 1 if the other was.
    """

    def __init__(
        self, rules: Rules, seen: Sequence[SeenHand], even: bool, forfeits: Sequence[float] = ()
    ) -> None:
        self._rules, self._even = rules, even
        self._share_finished = len(seen) / (len(seen) + len(forfeits) or 1)
        self._chance_by_forfeit = fmean(forfeits or [0.5])
        self._seen = [*seen, *(hand.reversed() for hand in seen)] if even else seen
        self._score = cache(lambda partners, bags: score_hand(rules, Tally(0, bags), *partners))
        self._weights: list[float] = []
        if seen:
            self._fit()

    def __call__(self, position: Position) -> float:
        if (result := self._result(position)) is not None:
            return result
        if not self._weights:
            return self._chance_by_forfeit
        by_play = 0.5 + math.tanh(sum(map(mul, self._weights, self._features(position))) / 2) / 2
        no_forfeit: float = self._share_finished ** self._hands_left(position)
        return no_forfeit * by_play + (1 - no_forfeit) * self._chance_by_forfeit

    def _result(self, position: Position) -> float | None:
        if not (ended := ending_after(self._rules, position.scores, position.hands_played)):
            return None
        return share_of_the_win(ended[1])

    def _fit(self) -> None:
        self._gains = [self._expected_gains(side) for side in (0, 1)]
        self._pace = [gains[-1][0] / _HANDS_OF_BAGS_FORESEEN for gains in self._gains]
        leads = [
            self._score(ours, 0).points - self._score(theirs, 0).points for _, (ours, theirs) in self._seen
        ]
        mean_lead = fmean(leads)
        self._swing = max(_LEAST_SWING, math.sqrt(fmean((lead - mean_lead) ** 2 for lead in leads)))
        positions, results = zip(*self._imaginary_positions(), strict=True)
        self._weights = _logistic_regression(list(map(self._features, positions)), results)

    def _expected_gains(self, side: int) -> list[list[float]]:
        """The points that a partnership expects, by the number of hands to come and then by its bags."""
        moves: list[dict[Tally, float]] = []
        for bags in range(max(1, self._rules.bag_limit)):
            shares: defaultdict[Tally, float] = defaultdict(float)
            moves.append(shares)
            for hand in self._seen:
                shares[self._score(hand.result[side], bags)] += 1 / len(self._seen)
        gains = [[0.0] * len(moves)]
        for _ in range(_HANDS_OF_BAGS_FORESEEN):
            later = gains[-1]
            gains.append(
                [sum(share * (to.points + later[to.bags]) for to, share in each.items()) for each in moves]
            )
        return gains

    def _imaginary_positions(self) -> Iterator[tuple[Position, float]]:
        """Each position of many games, with how that game ended."""
        by_situation: defaultdict[tuple[int, bool], list[_Result]] = defaultdict(list)
        for hand in self._seen:
            by_situation[self._situation(hand.before)].append(hand.result)
        everything = [hand.result for hand in self._seen]
        pools = {key: pool for key, pool in by_situation.items() if len(pool) >= _FEWEST_HANDS_OF_A_KIND}
        chance, hands = random.Random(0), 0
        while hands < min(_MOST_IMAGINARY_HANDS, _IMAGINARY_HANDS_FOR_EACH_SEEN * len(self._seen)):
            game, position = [], Position()
            while (result := self._result(position)) is None:
                game.append(position)
                pool = pools.get(self._situation(position), everything)
                ours, theirs = map(self._score, pool[int(chance.random() * len(pool))], position.bags)
                scores = position.scores[0] + ours.points, position.scores[1] + theirs.points
                position = Position(scores, (ours.bags, theirs.bags), len(game))
            hands += len(game)
            yield from ((each, result) for each in game)

    def _situation(self, position: Position) -> tuple[int, bool]:
        """Who is far ahead, and whether the end is near. Bots take different risks in each case."""
        lead = position.scores[0] - position.scores[1]
        return (lead > self._swing) - (lead < -self._swing), self._hands_left(position) < 2

    def _hands_left(self, position: Position) -> float:
        rules, hands = self._rules, math.inf
        for score, pace in zip(position.scores, self._pace, strict=True):
            hands = min(hands, self._hands_to_cover(rules.target - score, pace))
            if rules.losing_score is not None:
                hands = min(hands, self._hands_to_cover(score - rules.losing_score, -pace))
        return min(hands + 0.75, rules.max_hands - position.hands_played)

    def _hands_to_cover(self, points: int, pace: float) -> float:
        """The n at which pace × n + luck × √n reaches this many points, with a little luck."""
        points, luck = max(0, points), self._swing / 4
        if (square := luck * luck + 4 * pace * points) < 0:
            return math.inf
        return (2 * points / (luck + math.sqrt(square))) ** 2

    def _features(self, position: Position) -> list[float]:
        (ours, theirs), hands = position.scores, self._hands_left(position)
        nearness = 1 / math.sqrt(hands)
        lead = (ours - theirs) / self._swing * nearness
        our_bags, their_bags = (self._cost_of_bags(side, position.bags[side], hands) for side in (0, 1))
        bags = (their_bags - our_bags) / self._swing * nearness
        features = [lead, lead * nearness, bags, bags * nearness, self._at_end(ours) - self._at_end(theirs)]
        return features if self._even else [*features, 1.0, 1 / nearness]

    def _cost_of_bags(self, side: int, bags: int, hands: float) -> float:
        whole, part = divmod(min(hands, _HANDS_OF_BAGS_FORESEEN - 1), 1)
        fewer, more = self._gains[side][int(whole) : int(whole) + 2]
        return (1 - part) * (fewer[0] - fewer[bags]) + part * (more[0] - more[bags])

    def _at_end(self, score: int) -> float:
        """How near a score is to ending the game: 1 at the target, -1 at the losing score, else about 0."""
        rules = self._rules
        winning = math.exp(min(0, score - rules.target) / self._swing)
        if rules.losing_score is None:
            return winning
        return winning - math.exp(min(0, rules.losing_score - score) / self._swing)


def _logistic_regression(rows: Sequence[Sequence[float]], results: Sequence[float]) -> list[float]:
    """The weights that best predict the results, by Newton's method, with a slight pull to a random walk."""
    # Only a comparison by hands needs numpy, and importing it would slow the start of every match.
    import numpy as np

    features = np.array(rows)
    weights, identity = np.zeros(features.shape[1]), np.eye(features.shape[1])
    for _ in range(_NEWTON_STEPS):
        # `@` would start BLAS threads on the cores that the bots are using, and `einsum` does not.
        chances = 0.5 + np.tanh(np.einsum("ij,j", features, weights) / 2) / 2
        gradient = np.einsum("ij,i", features, results - chances)
        hessian = np.einsum("ij,ik,i", features, features, chances * (1 - chances))
        pull = _PULL_TO_RANDOM_WALK * (_WEIGHT_OF_LEAD * identity[0] - weights)
        weights += np.linalg.solve(hessian + _PULL_TO_RANDOM_WALK * identity, gradient + pull)
    return list(map(float, weights))
