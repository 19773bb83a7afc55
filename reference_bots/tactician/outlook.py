"""Estimates the chance of winning the game from the result of a hand."""

from math import sqrt, tanh

from arena.sdk import View

POINTS_A_HAND = 55
"""About what a partnership gains in a hand."""
SWING_A_HAND = 110
"""The scale of the luck in one hand: a lead is safe when it is large beside this."""
BAG_COST = 7


def after_contract(view: View, partnership: int, contract: int, tricks: int) -> tuple[int, int]:
    """A partnership's score and bags after this hand, nils aside."""
    score, bags = view.scores[partnership], view.bags[partnership]
    if tricks < contract:
        return score - 10 * contract, bags
    extra = tricks - contract
    penalties, bags = divmod(bags + extra, 10)
    return score + 10 * contract + extra - 100 * penalties, bags


def winning_chance(view: View, ours: int, theirs: int, extra_bags: int) -> float:
    """The chance of winning for a partnership that ends the hand on `ours`, with `extra_bags` more bags."""
    hands_to_target = (view.rules.target - max(ours, theirs)) / POINTS_A_HAND
    hands_left = min(hands_to_target, view.rules.max_hands - view.hands_played - 1)
    if hands_left <= 0:
        return 0.5 if ours == theirs else float(ours > theirs)
    # A bag costs nothing unless the game lasts until the tenth.
    lead = ours - theirs - extra_bags * min(BAG_COST, 2 * hands_left)
    return 0.5 + tanh(lead / (SWING_A_HAND * sqrt(hands_left + 0.5))) / 2
