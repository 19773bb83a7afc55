"""Which bids a seat may make."""

from arena.rules.cards import Cards, Suit, only
from arena.rules.ruleset import Rules
from arena.rules.scoring import NIL

ANY_BID = bytes(range(14))


def legal_bids(rules: Rules, held: Cards, partners_bid: int | None) -> bytes:
    """The bids that a seat may make, lowest first. `partners_bid` is `None` if the partner has yet to bid."""
    match rules.bidding:
        case "free":
            shortfall = 0 if partners_bid is None else rules.minimum_contract - partners_bid
            return ANY_BID[max(shortfall, NIL if rules.nil else 1) :]
        case "mirror":
            return bytes([len(only(held, Suit.SPADES))])
        case "whiz":
            return bytes(sorted({NIL, len(only(held, Suit.SPADES))}))
        case "suicide":
            return bytes([NIL]) if partners_bid else ANY_BID


def limits_bids(rules: Rules) -> bool:
    """True if a seat may ever have fewer than all fourteen bids."""
    return rules.bidding != "free" or not rules.nil or rules.minimum_contract > 0


def why_bids_are_limited(rules: Rules, partners_bid: int | None) -> str:
    """The rule that leaves a seat fewer than all fourteen bids, in words."""
    match rules.bidding:
        case "free" if partners_bid is not None and rules.minimum_contract > partners_bid:
            return f"the contract must be at least {rules.minimum_contract}"
        case "free":
            return "there is no nil in this game"
        case "mirror":
            return "a mirror bid is the number of spades held"
        case "whiz":
            return "a whiz bid is nil or the number of spades held"
        case "suicide":
            return "in suicide bidding one partner must bid nil"


def spelled_bids(bids: bytes | tuple[int, ...]) -> str:
    """Legal bids as a person would say them: `nil, or 1 to 13`, `4 to 13` or `nil or 3`."""
    if len(bids) <= 2:
        return " or ".join(str(bid or "nil") for bid in bids)
    return f"{bids[0] or 'nil, or 1'} to {bids[-1]}"
