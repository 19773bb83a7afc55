"""Intervals and verdicts from one number a board."""

import math
import random
from statistics import fmean

import pytest

from arena.ratings.differences import Differences
from arena.ratings.sequential import SequentialTest

TEST = SequentialTest()
DRAWS = {
    "bell": lambda chance: round(chance.gauss(0, 0.1), 2),
    "rare gains": lambda chance: 0.49 if chance.random() < 0.02 else -0.01,
    "rare losses": lambda chance: -0.49 if chance.random() < 0.02 else 0.01,
}


def differences_of(values, limit=0.5):
    differences = Differences(limit)
    for value in values:
        differences.add(value)
    return differences


def test_many_boards_give_the_interval_of_a_bell_curve():
    differences = differences_of([0.13, -0.07] * 5000)
    assert differences.interval() == pytest.approx((0.03 - 0.00196, 0.03 + 0.00196), abs=1e-5)


def test_an_error_that_all_boards_share_does_not_shrink_with_their_number():
    differences = differences_of([0.2, 0.0] * 5000)
    differences.model_error = 0.05
    margin = 1.96 * math.hypot(0.001, 0.05 * 0.1)
    assert differences.interval() == pytest.approx((0.1 - margin, 0.1 + margin), abs=1e-5)


def test_boards_that_are_all_alike_are_not_taken_for_certainty():
    # The score's bound d solves 20 * d / (0.5 - d) * 20 / 21 = 1.96 ** 2.
    assert differences_of([0.0] * 20).interval() == pytest.approx((-0.0839, 0.0839), abs=0.0001)
    assert [TEST.verdict(TEST.evidence_from(differences_of([0.0] * count))) for count in (50, 51)] == [
        "undecided",
        "not-better",
    ]


def test_the_evidence_is_that_of_whole_games_when_the_values_are():
    differences = differences_of([-0.5] * 10 + [0.0] * 70 + [0.5] * 20)
    assert TEST.evidence_from(differences) == pytest.approx(TEST.evidence([10, 0, 70, 0, 20]))


@pytest.mark.parametrize("values", [[], [0.5], [-0.5] * 9, [0.7, 0.9], [-2.0, 0.1, 0.1], [0.0001]])
def test_the_interval_holds_the_mean_and_stays_within_reach(values):
    differences = differences_of(values)
    low, high = differences.interval()
    assert -0.5 <= low <= differences.mean <= high <= 0.5
    assert low < high


@pytest.mark.parametrize("kind", DRAWS)
def test_intervals_cover_the_truth(kind):
    chance = random.Random(kind)
    intervals = [differences_of(DRAWS[kind](chance) for _ in range(100)).interval() for _ in range(200)]
    assert fmean(low <= 0 <= high for low, high in intervals) >= 0.93


@pytest.mark.slow
@pytest.mark.parametrize("kind", DRAWS)
@pytest.mark.parametrize(("lead", "right"), [(0.0, "not-better"), (0.03, "better")])
def test_wrong_verdicts_are_rare(kind, lead, right):
    chance, verdicts = random.Random(kind), []
    for _ in range(1000):
        differences = Differences(0.5)
        while (verdict := TEST.verdict(TEST.evidence_from(differences))) == "undecided":
            differences.add(lead + DRAWS[kind](chance))
        verdicts.append(verdict)
    assert verdicts.count(right) >= 940
