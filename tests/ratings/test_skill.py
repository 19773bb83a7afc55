import random
from itertools import pairwise

import pytest

from arena.ratings.skill import ENVIRONMENT, Contest, Skills
from arena.records.line_up import LineUp

RANKS = {2: (0, 1), 1: (0, 0), 0: (1, 0)}


@pytest.mark.parametrize("size", [1, 2], ids=["twins", "two against two"])
def test_ratings_are_those_of_the_trueskill_library(size):
    chance, bots = random.Random(1), list("abcdef")
    ours, theirs = Skills(bots), {bot: ENVIRONMENT.create_rating() for bot in bots}
    for half_points in chance.choices((0, 1, 2), (3, 1, 6), k=300):
        players = chance.sample(bots, 2 * size)
        a, b = players[:size], players[size:]
        ours.rate(Contest.of(LineUp((a[0], a[-1]), (b[0], b[-1]))), half_points)
        teams = [{bot: theirs[bot] for bot in team} for team in (a, b)]
        for team in ENVIRONMENT.rate(teams, ranks=RANKS[half_points]):
            theirs |= team
    for bot in bots:
        assert ours[bot] == pytest.approx((theirs[bot].mu, theirs[bot].sigma), rel=1e-9)
        assert ours[bot].sigma < 2


def test_a_partner_on_both_sides_is_not_rated():
    skills = Skills("abp")
    before = skills["p"]
    skills.rate(Contest.of(LineUp(("a", "p"), ("b", "p"))), 2)
    assert skills["a"].mu > skills["p"].mu > skills["b"].mu
    assert skills["p"] == before


def test_twins_against_two_different_bots_move_twice_as_far():
    skills = Skills("abc")
    skills.rate(Contest.of(LineUp(("a", "a"), ("b", "c"))), 2)
    assert skills["a"].mu - 25 == pytest.approx(2 * (25 - skills["b"].mu))
    assert skills["b"] == skills["c"]


@pytest.mark.parametrize("half_points", [0, 1])
def test_an_upset_after_a_long_run_of_wins_costs_the_favourite(half_points):
    bots = [str(number) for number in range(12)]
    skills = Skills(bots)
    ladder = [Contest.of(LineUp((a, a), (b, b))) for a, b in pairwise(bots)]
    for contest in ladder * 2000:
        skills.rate(contest, 2)
    before = skills["0"]
    skills.rate(Contest.of(LineUp(("0", "0"), ("11", "11"))), half_points)
    assert before.mu - 20 < skills["0"].mu < before.mu
    assert 0 < skills["0"].sigma < before.sigma
