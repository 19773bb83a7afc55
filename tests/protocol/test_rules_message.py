import pytest

from arena.protocol.rules_message import rules_from_message, rules_to_message
from arena.protocol.wire import pb
from arena.rules.ruleset import ALLOWED_BY_RULE, CLASSIC, LOW_CLUB


def test_the_message_has_a_field_for_each_rule_and_no_other():
    assert set(pb.Rules.DESCRIPTOR.fields_by_name) == set(ALLOWED_BY_RULE)


@pytest.mark.parametrize(
    ("rules", "released"),
    [(CLASSIC, "08f40310321801206438c80140014801"), (LOW_CLUB, "08960110321802203228013001386440024802")],
)
def test_a_preset_is_sent_as_the_bytes_that_released_bots_read_and_then_the_house_rules(rules, released):
    house_rules_at_their_defaults = "500a5864680170647800800100880101"
    assert rules_to_message(rules).SerializeToString().hex() == released + house_rules_at_their_defaults
    assert rules_from_message(pb.Rules.FromString(bytes.fromhex(released))) == rules


@pytest.mark.parametrize("number", [0, 9])
def test_a_choice_that_this_sdk_does_not_know_is_refused_by_name(number):
    message = rules_to_message(CLASSIC)
    message.first_trick = number
    with pytest.raises(ValueError, match=r"first_trick cannot be .*; choose from 'lead', 'lowest-club'"):
        rules_from_message(message)
