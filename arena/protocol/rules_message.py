"""`Rules` to and from its message."""

from typing import TypeVar

from arena.protocol.wire import pb
from arena.rules.ruleset import BiddingOrder, FirstTrick, Rules, SpadesBrokenBy

_Name = TypeVar("_Name")
_Number = TypeVar("_Number")

_BIDDING_ORDERS: dict[BiddingOrder, pb.BiddingOrder.ValueType] = {
    "clockwise": pb.BIDDING_ORDER_CLOCKWISE,
    "partnerships": pb.BIDDING_ORDER_PARTNERSHIPS,
}
_FIRST_TRICKS: dict[FirstTrick, pb.FirstTrick.ValueType] = {
    "lead": pb.FIRST_TRICK_LEAD,
    "lowest-club": pb.FIRST_TRICK_LOWEST_CLUB,
}
_SPADES_BROKEN_BY: dict[SpadesBrokenBy, pb.SpadesBrokenBy.ValueType] = {
    "ruff": pb.SPADES_BROKEN_BY_RUFF,
    "any-spade": pb.SPADES_BROKEN_BY_ANY_SPADE,
}


def rules_to_message(rules: Rules) -> pb.Rules:
    return pb.Rules(
        target=rules.target,
        max_hands=rules.max_hands,
        bidding_order=_BIDDING_ORDERS[rules.bidding_order],
        nil_bonus=rules.nil_bonus,
        nil_tricks_count=rules.nil_tricks_count,
        blind_nil=rules.blind_nil,
        blind_nil_bonus=rules.blind_nil_bonus,
        first_trick=_FIRST_TRICKS[rules.first_trick],
        spades_broken_by=_SPADES_BROKEN_BY[rules.spades_broken_by],
    )


def rules_from_message(message: pb.Rules) -> Rules:
    return Rules(
        target=message.target,
        max_hands=message.max_hands,
        bidding_order=_name(_BIDDING_ORDERS, message.bidding_order),
        nil_bonus=message.nil_bonus,
        nil_tricks_count=message.nil_tricks_count,
        blind_nil=message.blind_nil,
        blind_nil_bonus=message.blind_nil_bonus,
        first_trick=_name(_FIRST_TRICKS, message.first_trick),
        spades_broken_by=_name(_SPADES_BROKEN_BY, message.spades_broken_by),
    )


def _name(numbers: dict[_Name, _Number], number: _Number) -> _Name:
    return next(name for name, known in numbers.items() if known == number)
