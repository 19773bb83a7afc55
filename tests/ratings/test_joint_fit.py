"""The joint fit, against the model written out plainly."""

import math
import random
from statistics import NormalDist

import pytest
import trueskill

from arena.ratings.joint_fit import JointFit
from arena.ratings.skill import DRAW_PROBABILITY, ENVIRONMENT

NOISE = math.sqrt(2) * ENVIRONMENT.beta
MARGIN = trueskill.calc_draw_margin(DRAW_PROBABILITY, 2, ENVIRONMENT)
BELOW = NormalDist().cdf
SCORES = {("a", "b"): (30, 2, 8), ("b", "c"): (11, 0, 9), ("a", "c"): (5, 1, 0), ("c", "d"): (40, 0, 0)}


def log_posterior(mus):
    total = sum(-(((mu - ENVIRONMENT.mu) / ENVIRONMENT.sigma) ** 2) / 2 for mu in mus.values())
    for (a, b), counts in SCORES.items():
        win, loss = (BELOW((sign * (mus[a] - mus[b]) - MARGIN) / NOISE) for sign in (1, -1))
        total += sum(n * math.log(p) for n, p in zip(counts, (win, 1 - win - loss, loss), strict=True))
    return total


def test_the_fit_is_the_likeliest_skills_under_trueskills_model_in_any_order():
    fitted = JointFit(SCORES).quick_skills()
    mus = {bot: skill.mu for bot, skill in fitted.items()}
    for bot, mu in mus.items():
        lower, middle, upper = (log_posterior(mus | {bot: mu + step}) for step in (-0.01, 0, 0.01))
        assert upper - lower == pytest.approx(0, abs=1e-6)
        assert (2 * middle - lower - upper) / 0.01**2 == pytest.approx(fitted[bot].sigma ** -2, rel=1e-3)
    assert JointFit(dict(reversed(SCORES.items()))).quick_skills() == fitted


def test_between_two_bots_the_rate_against_the_field_is_their_own_with_the_usual_interval():
    first, second = JointFit({("a", "b"): (700, 0, 300)}).places(["a", "b"])
    assert (first.win_rate, second.win_rate) == pytest.approx((0.7, 0.3), abs=0.001)
    assert first.interval == pytest.approx((0.671, 0.728), abs=0.002)


def test_an_old_version_links_the_bots_that_it_met_and_has_a_rate_against_them():
    fit = JointFit({("a", "old"): (900, 0, 100), ("b", "old"): (500, 0, 500)})
    first, second = fit.places(["a", "b"])
    assert first.win_rate == pytest.approx(0.9, abs=0.003)
    assert (list(first.is_clearly_above), second.clearly_below) == ([False, True], 1)
    assert fit.outsider_win_rate("old", ["a", "b"])[0] == pytest.approx(0.3, abs=0.003)


def test_a_cycle_widens_the_intervals_that_more_games_would_narrow():
    level, cycle = (
        JointFit({("a", "b"): score, ("b", "c"): score, ("a", "c"): score[::-1]}).places("abc")[0]
        for score in ((500, 0, 500), (700, 0, 300))
    )
    assert level.skill.mu == pytest.approx(cycle.skill.mu)
    assert cycle.skill.sigma > 5 * level.skill.sigma


def test_a_long_chain_of_clean_sweeps_has_finite_ratings_in_its_order():
    bots = [f"{number:03}" for number in range(200)]
    rng = random.Random(1)
    scores = {(bots[at], bots[at + 1]): (rng.choice([2, 100_000]), 0, 0) for at in range(199)}
    places = JointFit(scores).places(bots)
    assert all(math.isfinite(each.skill.rating) and 0 <= each.win_rate <= 1 for each in places)
    assert places[0].skill.mu > places[100].skill.mu > places[-1].skill.mu
