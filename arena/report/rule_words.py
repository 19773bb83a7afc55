"""The rules in force, in words."""

from collections.abc import Iterator

from arena.rules.ruleset import Rules, house_rules
from arena.user_messages.text import counted

_BIDDING = {
    "mirror": "mirror bidding (bid your spades)",
    "whiz": "whiz bidding (bid your spades, or nil)",
    "suicide": "suicide bidding (one partner bids nil)",
}


def house_rules_sentence(rules: Rules) -> str:
    """Such as `House rules: no nil; 5 bags cost 100.` It is empty if there are none."""
    phrases = "; ".join(_phrases(rules))
    return phrases and f"House rules: {phrases}."


def rules_in_words(rules: Rules) -> Iterator[str]:
    """A sentence for each rule on which the presets differ or that has a number, without the house rules."""
    yield f"A game is played to {rules.target:,} points, and stops after {counted(rules.max_hands, 'hand')}."
    if rules.bidding_order == "clockwise":
        yield "Bidding goes clockwise, from the dealer's left."
    else:
        yield "Both seats of one partnership bid, and then both of the other."
    if rules.nil:
        tricks = "count towards the contract" if rules.nil_tricks_count else "are no help to the contract"
        yield f"A nil wins or loses {rules.nil_bonus:,}. A nil bidder's tricks {tricks}."
    if rules.offers_blind_nil:
        yield (
            f"A partnership more than {rules.blind_nil_deficit:,} behind may bid a blind nil, for "
            f"{rules.blind_nil_bonus:,}, and exchange two cards."
        )
    if rules.first_trick == "lead":
        yield "The seat on the dealer's left leads to the first trick."
    else:
        yield "In the first trick, every seat plays its lowest club."
    if rules.spades_broken_by != "nothing":
        how = "on a trick of another suit" if rules.spades_broken_by == "ruff" else "in any trick"
        yield f"A seat that holds another suit cannot lead a spade until one has been played {how}."
    if rules.bag_limit:
        yield f"A partnership loses {rules.bag_penalty:,} for every {counted(rules.bag_limit, 'bag')}."


def _phrases(rules: Rules) -> Iterator[str]:
    changed = house_rules(rules)
    if "bidding" in changed:
        yield _BIDDING[rules.bidding]
    if "nil" in changed:
        yield "no nil"
    if "blind_nil_deficit" in changed and rules.offers_blind_nil:
        yield f"a blind nil when more than {rules.blind_nil_deficit:,} behind"
    if "minimum_contract" in changed:
        yield f"a contract is at least {rules.minimum_contract}"
    if "ten_for_two_hundred" in changed:
        yield "a contract of 10 or more is worth 200"
    if "spades_broken_by" in changed:
        yield "spades may be led at any time"
    if not rules.bag_limit:
        yield "bags are not counted"
    elif "bag_limit" in changed or "bag_penalty" in changed:
        yield f"a penalty of {rules.bag_penalty:,} for {counted(rules.bag_limit, 'bag')}"
    if "losing_score" in changed:
        yield f"a score of {rules.losing_score:,} or below loses"
