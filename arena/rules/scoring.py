"""What a hand is worth to one partnership."""

from collections.abc import Sequence
from typing import NamedTuple

from arena.rules.ruleset import Rules

NIL = 0
POINTS_PER_TRICK = 10
BAG_LIMIT = 10
BAG_PENALTY = 100


class Tally(NamedTuple):
    points: int = 0
    bags: int = 0


def score_hand(
    rules: Rules,
    before: Tally,
    bids: Sequence[int],
    tricks: Sequence[int],
    blind: Sequence[bool] = (False, False),
) -> Tally:
    """The tally after a hand. `bids`, `tricks` and `blind` each hold the two partners' values."""
    points, bags = before
    contract = sum(bids)
    toward_contract = 0
    for bid, taken, is_blind in zip(bids, tricks, blind, strict=True):
        if bid == NIL:
            bonus = rules.blind_nil_bonus if is_blind else rules.nil_bonus
            points += -bonus if taken else bonus
        if bid != NIL or rules.nil_tricks_count:
            toward_contract += taken
        else:
            bags += taken

    if toward_contract >= contract:
        extra = toward_contract - contract
        points += POINTS_PER_TRICK * contract + extra
        bags += extra
    else:
        points -= POINTS_PER_TRICK * contract

    penalties, bags = divmod(bags, BAG_LIMIT)
    return Tally(points - BAG_PENALTY * penalties, bags)
