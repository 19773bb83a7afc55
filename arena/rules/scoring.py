"""What a hand is worth to one partnership."""

from collections.abc import Sequence
from typing import NamedTuple

from arena.rules.ruleset import Rules

NIL = 0
POINTS_PER_TRICK = 10


class Tally(NamedTuple):
    """A partnership's running score, and the bags that it carries."""

    points: int = 0
    bags: int = 0


class HandScore(NamedTuple):
    """What one hand gives a partnership, item by item. Points that are lost are negative."""

    contract: int
    made: bool
    """True if the partnership took its contract. A contract of 0 is always made."""
    contract_points: int
    """The points for a made contract and its extra tricks, or for a failed one."""
    nil_points: int
    new_bags: int
    bag_penalty_points: int
    bags_carried: int
    """The bags that go on to the next hand, once the penalty has removed its own."""

    @property
    def points(self) -> int:
        return self.contract_points + self.nil_points + self.bag_penalty_points


def score_breakdown(
    rules: Rules,
    bids: Sequence[int],
    tricks: Sequence[int],
    blind: Sequence[bool] = (False, False),
    bags_before: int = 0,
) -> HandScore:
    """Score one partnership's hand. `bids`, `tricks` and `blind` each hold the two partners' values."""
    contract = sum(bids)
    toward_contract = nil_points = new_bags = 0
    for bid, taken, is_blind in zip(bids, tricks, blind, strict=True):
        if bid == NIL:
            bonus = rules.blind_nil_bonus if is_blind else rules.nil_bonus
            nil_points += -bonus if taken else bonus
        if bid != NIL or rules.nil_tricks_count:
            toward_contract += taken
        else:
            new_bags += taken

    worth = 200 if rules.ten_for_two_hundred and contract >= 10 else POINTS_PER_TRICK * contract
    if made := toward_contract >= contract:
        extra = toward_contract - contract
        contract_points = worth + extra
        new_bags += extra
    else:
        contract_points = -worth

    if rules.bag_limit:
        penalties, bags_carried = divmod(bags_before + new_bags, rules.bag_limit)
    else:
        new_bags = penalties = bags_carried = 0
    return HandScore(
        contract, made, contract_points, nil_points, new_bags, -rules.bag_penalty * penalties, bags_carried
    )


def score_hand(
    rules: Rules,
    before: Tally,
    bids: Sequence[int],
    tricks: Sequence[int],
    blind: Sequence[bool] = (False, False),
) -> Tally:
    """The partnership's tally once the hand's `score_breakdown` is added to it."""
    score = score_breakdown(rules, bids, tricks, blind, before.bags)
    return Tally(before.points + score.points, score.bags_carried)
