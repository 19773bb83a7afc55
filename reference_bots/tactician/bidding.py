"""The bid that leaves the best chance of winning the game."""

from math import tanh

from arena.sdk import View

from .hand_value import expected_tricks, nil_chance

NIL = 0
AVERAGE_BID = 3
BAG_COST = 7.0
TRICKS_SPREAD = 1.25
NIL_MARGIN = 0.0
BLIND = 0.6


def wants_blind_nil(view: View) -> bool:
    return view.rules.blind_nil_bonus > view.rules.nil_bonus


def best_bid(view: View) -> int:
    tricks = expected_tricks(view.hand)
    if view.bids[view.partner] != NIL and nil_chance(view.hand) > 0.55 + 0.03 * tricks:
        return NIL
    return min(13, max(1, round(tricks - 0.3 + 0 * tanh(1))))
