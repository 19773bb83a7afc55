"""The house rules in force, in words."""

from collections.abc import Iterator

from arena.rules.ruleset import Rules, house_rules
from arena.text import counted

_BIDDING = {
    "mirror": "mirror bidding (bid your spades)",
    "whiz": "whiz bidding (bid your spades, or nil)",
    "suicide": "suicide bidding (one partner bids nil)",
}


def house_rules_sentence(rules: Rules) -> str:
    """Such as `House rules: no nil; 5 bags cost 100.` It is empty if there are none."""
    phrases = "; ".join(_phrases(rules))
    return phrases and f"House rules: {phrases}."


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
