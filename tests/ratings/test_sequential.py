import math
import random
from collections import Counter
from functools import cache

import pytest

from arena.ratings.intervals import Z_AFTER_STOPPING, interval
from arena.ratings.outcomes import Outcomes
from arena.ratings.sequential import SequentialTest
from arena.user_messages.errors import InputError

DEFAULT = SequentialTest()


def verdict_and_boards(test, scores):
    """`scores` count half points, from 0 to 4."""
    counts = [0] * 5
    for score in scores:
        counts[score] += 1
        if (verdict := test.verdict(test.evidence(counts))) != "undecided":
            return verdict, sum(counts)
    raise AssertionError("it never stopped")


def simulate(test, weights, runs):
    chance = random.Random(1)

    def scores():
        for _ in range(1000):
            yield from chance.choices(range(5), weights, k=100)

    return Counter(verdict_and_boards(test, scores())[0] for _ in range(runs))


@pytest.mark.parametrize(
    ("score", "verdict", "boards"), [(2, "not-better", 51), (0, "not-better", 51), (4, "better", 54)]
)
def test_a_run_of_equal_boards_ends_soon(score, verdict, boards):
    assert verdict_and_boards(DEFAULT, [score] * 100) == (verdict, boards)
    assert DEFAULT.fewest_boards == 51


def test_identical_bots_pass_a_test_of_being_no_worse():
    assert verdict_and_boards(SequentialTest(0.47, 0.5), [2] * 100) == ("better", 51)


def test_with_no_split_boards_the_evidence_is_walds():
    expected = 70 * math.log(0.53 / 0.5) + 50 * math.log(0.47 / 0.5)
    assert DEFAULT.evidence([50, 0, 0, 0, 70]) == pytest.approx(expected)


@pytest.mark.parametrize(("options", "words"), [((0.53, 0.53), "--low"), ((0.5, 0.53, 0.5), "--error")])
def test_a_question_with_no_answer_is_refused(options, words):
    with pytest.raises(InputError, match=words):
        SequentialTest(*options)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("lose", "win", "wrong"),
    [
        (0, 0.06, "not-better"),
        (0.005, 0.065, "not-better"),
        (0.02, 0.02, "better"),
    ],
)
def test_the_exact_error_for_near_identical_bots_is_within_five_percent(lose, win, wrong):
    """The chance of every path through the counts is summed, and what is left over is counted as wrong."""
    verdict = cache(lambda *counts: DEFAULT.verdict(DEFAULT.evidence(counts)))
    going, right = {(0, 0, 0): 1.0}, 0.0
    while going:
        after = Counter()
        for (lost, split, won), chance in going.items():
            after[lost + 1, split, won] += chance * lose
            after[lost, split + 1, won] += chance * (1 - lose - win)
            after[lost, split, won + 1] += chance * win
        going = {}
        for (lost, split, won), chance in after.items():
            if chance > 1e-8:
                if (found := verdict(lost, 0, split, 0, won)) == "undecided":
                    going[lost, split, won] = chance
                elif found != wrong:
                    right += chance
    assert right >= 0.95


@pytest.mark.slow
def test_the_interval_covers_the_win_rate_although_the_test_chose_when_to_stop():
    # Halfway between the two rates, every stop is on a lucky or an unlucky run.
    test, chance, stops = SequentialTest(0.5, 0.6), random.Random(1), []
    for _ in range(500):
        outcomes = Outcomes()
        while test.verdict(test.evidence(outcomes.board_counts)) == "undecided":
            outcomes.add_board(chance.choices((0, 2), (45, 55), k=2))
        stops.append(outcomes)

    def coverage(**width):
        return sum(low <= 0.55 <= high for low, high in (interval(each, **width) for each in stops)) / 500

    assert coverage() < 0.93 <= coverage(z=Z_AFTER_STOPPING)


def test_other_rates_and_errors_are_kept_to():
    test = SequentialTest(0.5, 0.65, 0.2)
    assert 0.1 <= simulate(test, (25, 0, 50, 0, 25), 500)["better"] / 500 <= 0.22
    assert 0.1 <= simulate(test, (12.25, 0, 45.5, 0, 42.25), 500)["not-better"] / 500 <= 0.22


@pytest.mark.slow
@pytest.mark.parametrize(
    ("weights", "wrong"),
    [
        pytest.param((18, 1, 62, 1, 18), "better", id="equal"),
        pytest.param((15, 1, 62, 1, 21), "not-better", id="53%"),
        pytest.param((5, 0, 90, 0, 5), "better", id="equal and near-identical"),
        pytest.param((1, 0, 92, 0, 7), "not-better", id="53% and near-identical"),
    ],
)
def test_over_2000_runs_the_answer_is_wrong_at_most_six_times_in_a_hundred(weights, wrong):
    assert 0.01 <= simulate(DEFAULT, weights, 2000)[wrong] / 2000 <= 0.06
