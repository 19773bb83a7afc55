"""Coverage is summed exactly over every result, or else simulated from a fixed seed."""

import math
import random
from functools import cache
from statistics import fmean

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena.ratings.intervals import interval, lower_bound
from arena.ratings.likelihood import misfit, tilt
from arena.ratings.outcomes import BOARD_SCORES, Outcomes

GAMES_OF_A_BOARD = ([0, 0], [0, 1], [0, 2], [1, 2], [2, 2])
any_counts = st.lists(st.sampled_from([0, 0, 0, 1, 2, 7, 300, 10**7]), min_size=5, max_size=5).filter(any)


def outcomes(counts):
    total = Outcomes()
    for games, count in zip(GAMES_OF_A_BOARD, counts, strict=True):
        total.add_board(games, count)
    return total


@cache
def bounds(lost, split, won):
    return interval(outcomes([lost, 0, split, 0, won]))


def coverage_and_width(boards, lose, win):
    """For bots that lose a whole board with one chance, win it with another, and else split it."""
    split = max(0.0, 1 - lose - win)
    rate, coverage, width = win + split / 2, 0.0, 0.0
    for lost in range(boards + 1 if lose else 1):
        for won in range(boards + 1 - lost):
            ways = math.comb(boards, lost) * math.comb(boards - lost, won)
            if (chance := ways * lose**lost * win**won * split ** (boards - lost - won)) > 1e-7:
                low, high = bounds(lost, boards - lost - won, won)
                coverage += chance * (low <= rate <= high)
                width += chance * (high - low)
    return coverage, width


PAIRS = {
    "unrelated games": lambda share: ((1 - share) ** 2, share**2),
    "both games alike": lambda share: (1 - share, share),
    "near 0%": lambda share: (1 - share / 8, 0),
    "near 100%": lambda share: (0, 1 - share / 8),
    "near-identical and equal": lambda share: (share / 16, share / 16),
    "near-identical and better": lambda share: (0, share / 8),
    "near-identical and mostly better": lambda share: (share / 32, share / 8),
}


@pytest.mark.parametrize("boards", [1, 2, 5, 20, 100])
@pytest.mark.parametrize("pair", PAIRS)
def test_an_interval_holds_the_true_rate_at_least_93_times_in_100(pair, boards):
    shares = [(step / 24) ** 2 for step in range(25)]
    assert min(coverage_and_width(boards, *PAIRS[pair](share))[0] for share in shares) >= 0.93


@pytest.mark.parametrize("games_won", [1, 2, 3, 4])
def test_coverage_does_not_dip_just_below_the_bound_for_a_few_wins(games_won):
    rate = 0.999 * bounds(100 - games_won, games_won, 0)[0]
    assert coverage_and_width(100, 1 - 2 * rate, 0)[0] >= 0.93


@pytest.mark.parametrize(("lose", "win"), [(0.25, 0.25), (0.5, 0.5), (0.07, 0.13), (0.04, 0.64)])
def test_an_interval_is_within_a_tenth_of_the_width_that_the_true_variance_gives(lose, win):
    variance = (lose + win) / 4 - ((win - lose) / 2) ** 2
    assert coverage_and_width(100, lose, win)[1] == pytest.approx(3.92 * math.sqrt(variance / 100), rel=0.1)


def test_boards_that_are_all_split_do_not_look_like_certainty():
    assert bounds(0, 100, 0) == pytest.approx((0.4813, 0.5187), abs=1e-4)


def test_a_clean_sweep_gives_about_wilsons_interval_over_the_boards():
    assert bounds(0, 0, 100) == (pytest.approx(100 / 103.84, abs=1e-3), 1)


def test_no_boards_rule_nothing_out():
    assert interval(Outcomes()) == interval() == (0, 1)


def test_the_gap_between_opponents_is_not_counted_as_luck():
    matches = [outcomes([0, 0, 0, 0, 100]), outcomes([0, 0, 2, 0, 98]), outcomes([98, 0, 2, 0, 0])]
    assert interval(*matches) == pytest.approx((0.654, 0.679), abs=1e-3)
    assert interval(sum(matches, Outcomes())) == pytest.approx((0.611, 0.717), abs=2e-3)


def draw(chance, boards, rate):
    scores = chance.choices((0, 2, 4), ((1 - rate) ** 2, 2 * rate * (1 - rate), rate**2), k=boards)
    return outcomes([scores.count(score) for score in range(5)])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("boards", "rates", "widest"),
    [
        (100, [1, 0.5, 0], 1.05),
        (30, [0.97, 0.97, 0.01, 0.5], 1.1),
        (5, [0.1, 0.3, 0.5, 0.7, 0.9], 1.2),
        (1, [0.5] * 12, 1.1),
        (100, [0.999, 0.998, 0.997], 2.2),
    ],
)
def test_an_interval_over_many_matches_is_sound_and_narrow(boards, rates, widest):
    chance = random.Random(1)
    found = [interval(*(draw(chance, boards, rate) for rate in rates)) for _ in range(1000)]
    ideal = 3.92 * math.sqrt(sum(rate * (1 - rate) / 2 / boards for rate in rates)) / len(rates)
    assert fmean(low <= fmean(rates) <= high for low, high in found) >= 0.93
    assert fmean(high - low for low, high in found) <= widest * ideal


def test_two_equal_matches_are_seldom_called_apart():
    chance = random.Random(1)
    differences = [
        lower_bound([(1, draw(chance, 50, 0.7)), (-1, draw(chance, 50, 0.7))]) for _ in range(2000)
    ]
    assert 0.01 <= fmean(bound > 0 for bound in differences) <= 0.035


@given(st.lists(any_counts, min_size=1, max_size=4))
def test_an_interval_holds_the_win_rate_and_mirrors_the_opponents(matches):
    low, high = interval(*map(outcomes, matches))
    assert 0 <= low <= sum(map(outcomes, matches), Outcomes()).win_rate <= high <= 1
    assert low < high
    assert interval(*(outcomes(counts[::-1]) for counts in matches)) == pytest.approx((1 - high, 1 - low))


@given(any_counts.filter(lambda counts: any(counts[1:]) and sum(counts) < 10**6))
def test_the_lower_bound_is_where_the_weaker_of_the_two_tests_rejects(counts):
    match, boards = outcomes(counts), sum(counts)
    low, _ = interval(match)
    statistics = boards * tilt(counts, low) * (match.win_rate - low), 2 * misfit(counts, low)
    assert min(statistics) * boards / (boards + 1) == pytest.approx(1.96**2, rel=1e-3)


@given(any_counts, st.floats(0.01, 0.99))
def test_the_tilted_scores_have_the_mean_that_was_asked_for(counts, mean):
    lean = tilt(counts, mean)
    shares = [
        count and count / sum(counts) / (1 + lean * (score - mean))
        for count, score in zip(counts, BOARD_SCORES, strict=True)
    ]
    left_over = 1 - sum(shares)
    assert left_over > -1e-4
    tilted = sum(share * score for share, score in zip(shares, BOARD_SCORES, strict=True))
    assert tilted + left_over * (lean < 0) == pytest.approx(mean, abs=1e-4)
