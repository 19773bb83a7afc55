"""What a bot of an older revision of the protocol can play."""

from arena.protocol.rules_message import rules_from_message
from arena.protocol.wire import pb
from arena.rules.ruleset import Rules, house_rules
from arena.rules.typed_rules import written_rules


def beyond_revision_1(rules: Rules) -> dict[str, object]:
    """The rules in force that revision 1 cannot express. A rule that changes nothing is not one of them."""
    beyond = house_rules(rules)
    if not rules.offers_blind_nil:
        beyond.pop("blind_nil_deficit", None)
    return beyond


def refusal(hello: pb.Hello, welcome: bytes) -> str | None:
    """Say why a bot with this hello cannot play under the serialised `Welcome`, or return `None`."""
    if hello.revision >= 2:
        return None
    beyond = beyond_revision_1(rules_from_message(pb.RefereeMessage.FromString(welcome).welcome.rules))
    if not beyond:
        return None
    return (
        f"speaks revision 1 of the protocol, which cannot express {written_rules(beyond)}; build it again "
        "with this arena's SDK or starter kit, or have it say revision 2 in its Hello and take each bid "
        "from legal_bids"
    )
