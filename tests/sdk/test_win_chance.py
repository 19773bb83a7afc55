import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena.sdk import CLASSIC, LOW_CLUB, win_chance
from tests.support.playouts import short_rules

scores = st.tuples(st.integers(-(2**31), 2**31) | st.integers(-300, 600), st.integers(-300, 600))


@given(short_rules, scores, st.tuples(st.integers(0, 9), st.integers(0, 9)))
def test_the_two_partnerships_chances_add_up_to_one(rules, scores, bags):
    ours, theirs = win_chance(rules, scores, bags), win_chance(rules, scores[::-1], bags[::-1])
    assert 0 <= ours <= 1
    assert ours + theirs == pytest.approx(1)


def test_a_game_that_is_over_is_certain_and_a_level_one_is_even():
    assert [win_chance(CLASSIC, each, (0, 0)) for each in [(500, 490), (510, 520), (510, 510)]] == [1, 0, 0.5]
    assert win_chance(CLASSIC.adjusted(losing_score=-200), (-200, -190), (0, 0)) == 0


def test_a_lead_is_worth_more_as_the_end_comes_nearer():
    early, late = (win_chance(CLASSIC, (score + 50, score), (0, 0)) for score in (0, 400))
    assert 0.55 < early < 0.6 < 0.65 < late < 0.75


def test_bags_cost_most_when_there_is_time_to_reach_the_limit():
    assert (
        win_chance(CLASSIC, (460, 460), (9, 0)) < 0.25 < 0.45 < win_chance(CLASSIC, (460, 460), (2, 0)) < 0.5
    )
    assert win_chance(CLASSIC.adjusted(bag_limit=0), (460, 460), (9, 0)) == 0.5


def test_the_offer_of_a_blind_nil_helps_the_side_that_is_behind():
    assert win_chance(LOW_CLUB, (-60, 60), (0, 0)) > win_chance(
        LOW_CLUB.adjusted(blind_nil=False), (-60, 60), (0, 0)
    )
