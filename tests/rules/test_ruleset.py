import pickle
import re
from dataclasses import asdict

import pytest

from arena.rules.ruleset import ALLOWED_BY_RULE, CLASSIC, LOW_CLUB, Rules


def test_the_defaults_are_the_classic_rules():
    assert Rules() == CLASSIC == Rules(500, 50, "clockwise", 100, False, False, 200, "lead", "ruff")


@pytest.mark.parametrize("make", [Rules, CLASSIC.adjusted], ids=["Rules", "adjusted"])
@pytest.mark.parametrize(
    ("changes", "message"),
    [
        (
            {"first_trick": "lowest_club"},
            "first_trick cannot be 'lowest_club'; choose from 'lead', 'lowest-club'",
        ),
        ({"bidding_order": None}, "bidding_order cannot be None; choose from 'clockwise', 'partnerships'"),
        ({"spades_broken_by": ["ruff"]}, "cannot be ['ruff']; choose from 'ruff', 'any-spade'"),
        ({"blind_nil": "no"}, "blind_nil cannot be 'no'; choose from True, False"),
        ({"bidding": "Whiz"}, "bidding cannot be 'Whiz'; choose from 'free', 'mirror', 'whiz', 'suicide'"),
        ({"bag_limit": -1}, "bag_limit cannot be -1; give a whole number from 0 to 100"),
        ({"minimum_contract": 14}, "minimum_contract cannot be 14; give a whole number from 0 to 13"),
        ({"losing_score": 200}, "losing_score cannot be 200; give a whole number from -2147483647 to -1"),
    ],
)
def test_an_unknown_choice_is_refused_with_the_choices(make, changes, message):
    with pytest.raises(ValueError, match=re.escape(message)):
        make(**changes)


def test_an_unknown_rule_is_still_a_type_error_and_adjusted_lists_the_rules():
    with pytest.raises(TypeError, match="goal"):
        Rules(goal=300)
    for kind in TypeError, ValueError:
        with pytest.raises(
            kind, match="there is no rule 'goal'; choose from target, max_hands, bidding_order"
        ):
            CLASSIC.adjusted(goal=300)


def test_a_script_may_go_beyond_the_range_of_a_setting():
    rules = CLASSIC.adjusted(target=10**9, max_hands=5)
    assert (rules.target, rules.max_hands) == (10**9, 5)


@pytest.mark.parametrize("preset", [CLASSIC, LOW_CLUB])
def test_each_rule_of_a_preset_is_within_its_range_or_among_its_choices(preset):
    for name, value in asdict(preset).items():
        assert value in ALLOWED_BY_RULE[name]


def test_rules_survive_being_pickled_or_stored():
    assert pickle.loads(pickle.dumps(LOW_CLUB)) == Rules(**asdict(LOW_CLUB)) == LOW_CLUB
