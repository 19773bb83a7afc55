"""Estimates the chance of winning the game from the result of a hand."""

from math import sqrt, tanh

from arena.sdk import Rules, View

POINTS_A_HAND = 55
"""About what a partnership gains in a hand."""
SWING_A_HAND = 110
"""The scale of the luck in one hand: a lead is safe when it is large beside this."""
BAG_COST = 7
"""What a bag costs in the long run, when ten of them cost 100 points."""


def after_contract(view: View, partnership: int, contract: int, tricks: int) -> tuple[int, int]:
    """A partnership's score and bags after this hand, nils aside."""
    rules, score, bags = view.rules, view.scores[partnership], view.bags[partnership]
    worth = 200 if rules.ten_for_two_hundred and contract >= 10 else 10 * contract
    if tricks < contract:
        return score - worth, bags
    extra = tricks - contract
    penalties, bags = divmod(bags + extra, rules.bag_limit) if rules.bag_limit else (0, 0)
    return score + worth + extra - rules.bag_penalty * penalties, bags


def bag_weight(rules: Rules) -> float:
    """How dear bags are under these rules: 1 is usual, and 0 is free."""
    return rules.bag_penalty / rules.bag_limit / 10 if rules.bag_limit else 0.0


def winning_chance(view: View, ours: int, theirs: int, extra_bags: int) -> float:
    """The chance of winning for a partnership that ends the hand on `ours`, with `extra_bags` more bags."""
    rules = view.rules
    hands_to_target = (rules.target - max(ours, theirs)) / POINTS_A_HAND
    hands_left = min(hands_to_target, rules.max_hands - view.hands_played - 1)
    if hands_left <= 0 or (rules.losing_score is not None and min(ours, theirs) <= rules.losing_score):
        return 0.5 if ours == theirs else float(ours > theirs)
    # A bag costs nothing unless the game lasts until the penalty.
    lead = ours - theirs - extra_bags * min(BAG_COST, 2 * hands_left) * bag_weight(rules)
    return 0.5 + tanh(lead / (SWING_A_HAND * sqrt(hands_left + 0.5))) / 2
