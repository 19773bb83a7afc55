"""A partnership's chance of winning from the score, between equal players.

The lead is taken for a random walk over the hands that are left. The constants are fitted to the games of
`learner` against itself: see benchmarks/README.md.
"""

from collections.abc import Sequence
from math import exp, pi, sin, sqrt, tanh

from arena.rules.game import ending_after, share_of_the_win
from arena.rules.ruleset import Rules

_POINTS_A_HAND, _FEWEST_HANDS_LEFT = 58.0, 0.65
_BAGS_A_HAND, _VARIANCE_OF_BAGS = 1.5, 1.6
# The swing is the spread of what one hand does to the lead. Nils make most of it.
_LEAST_SWING, _SWING_BY_NIL_POINT, _SWING_BY_BLIND_NIL_POINT = 45.0, 0.87, 0.65


def win_chance(rules: Rules, scores: Sequence[int], bags: Sequence[int] = (0, 0)) -> float:
    """Partnership 0's chance before a hand. It is 1 or 0 if these scores end the game."""
    return chance_after(rules, scores, bags, 0)


def chance_after(rules: Rules, scores: Sequence[int], bags: Sequence[int], hands_played: int) -> float:
    """`win_chance`, for a game that may have reached its last hand."""
    if ended := ending_after(rules, (scores[0], scores[1]), hands_played):
        return share_of_the_win(ended[1])
    return chance_in_play(rules, scores, bags)


def chance_in_play(rules: Rules, scores: Sequence[int], bags: Sequence[int]) -> float:
    """`win_chance`, for a game that is known not to be over."""
    ours, theirs = scores
    hands = min(rules.max_hands, _FEWEST_HANDS_LEFT + max(0, rules.target - max(scores)) / _POINTS_A_HAND)
    swing = max(_LEAST_SWING, _SWING_BY_NIL_POINT * rules.nil_bonus * rules.nil)
    if rules.offers_blind_nil and abs(ours - theirs) > rules.blind_nil_deficit:
        swing += _SWING_BY_BLIND_NIL_POINT * rules.blind_nil_bonus
    if rules.losing_score is not None:
        hands = min(hands, _FEWEST_HANDS_LEFT + (4 * (min(scores) - rules.losing_score) / swing) ** 2)
    lead = ours - theirs + _cost_of_bags(rules, bags[1], hands) - _cost_of_bags(rules, bags[0], hands)
    # The logistic of 1.7x is near the normal distribution's Φ(x).
    return 0.5 + tanh(0.85 * lead / (swing * sqrt(hands))) / 2


def _cost_of_bags(rules: Rules, bags: int, hands: float) -> float:
    """The penalties to come, give or take a constant. They are steps, which more hands blur into a slope."""
    if not rules.bag_limit:
        return 0.0
    penalties = (bags + 0.5 + _BAGS_A_HAND * hands) / rules.bag_limit
    sharpness = min(0.5, exp(-2 * pi**2 * _VARIANCE_OF_BAGS * hands / rules.bag_limit**2))
    return rules.bag_penalty * (penalties + sharpness * sin(2 * pi * penalties) / pi)
