"""The search for good values, on made-up win rates."""

import random
from itertools import combinations

import pytest

from arena.matches.tuning.ranges import OptionRange, read_ranges
from arena.matches.tuning.spsa import Spsa
from arena.user_messages.errors import InputError

DECLARED = {"depth": 3, "caution": 0.6, "bold": False, "style": "a..b"}


def tuned(ranges, strength, seed, steps=40):
    spsa, chance = Spsa(ranges, seed), random.Random(seed)
    for _ in range(steps):
        one, other = spsa.next_pair()
        for each in ranges:
            assert each.low <= one[each.name] <= each.high
            assert type(one[each.name]) is type(each.low)
        spsa.step(strength(one) - strength(other) + chance.gauss(0, 0.02))
    return spsa.best()


@pytest.mark.parametrize("seed", "abcde")
def test_five_bad_values_come_back_to_within_two_points_through_the_noise(seed):
    peaks = dict(zip("vwxyz", (30, 45, 50, 60, 70), strict=True))

    def strength(values):
        return -sum(0.25 * ((values[name] - peak) / 100) ** 2 for name, peak in peaks.items())

    ranges = [OptionRange(name, 0.0, 100.0, 95.0 if peak < 50 else 5.0) for name, peak in peaks.items()]
    assert strength({each.name: each.start for each in ranges}) < -0.3
    assert strength(tuned(ranges, strength, seed)) > -0.02


@pytest.mark.parametrize(("high", "start", "peak"), [(1, 0, 1), (1, 1, 0), (4, 9, 1)])
def test_a_whole_number_with_few_values_finds_its_best(high, start, peak):
    ranges = [OptionRange("n", 0, high, start)]
    assert tuned(ranges, lambda values: -0.05 * abs(values["n"] - peak), "s") == {"n": peak}


def test_over_a_block_of_steps_any_two_options_are_nudged_alike_half_of_the_time():
    spsa, nudges = Spsa([OptionRange(name, 0.0, 1.0, 0.5) for name in "vwxyz"], "s"), []
    for _ in range(8):
        nudges.append([value > 0.5 for value in spsa.next_pair()[0].values()])
        spsa.step(0.0)
    assert {sum(row[a] == row[b] for row in nudges) for a, b in combinations(range(5), 2)} == {4}


def test_a_flag_is_a_range_or_a_fixed_value():
    ranges, fixed = read_ranges(DECLARED, ["caution=-1..1.5", "depth=4", "style=c..d"], "mine")
    assert (ranges, fixed) == ([OptionRange("caution", -1.0, 1.5, 0.6)], ["depth=4", "style=c..d"])


@pytest.mark.parametrize(
    ("typed", "complaint"),
    [
        ([], "as in --option depth=LOW..HIGH"),
        (["depth=5..1"], "from a lower number to a higher"),
        (["depth=1..2.5"], "write its default as 3.0"),
        (["caution=0...5"], "two dots"),
        (["caution=0.."], "takes a number"),
        (["bold=0..1"], "only a number can be tuned"),
        (["depth=1..2", "DEPTH=3"], "given twice"),
    ],
)
def test_a_wrong_range_names_the_fix(typed, complaint):
    with pytest.raises(InputError, match=complaint):
        read_ranges(DECLARED, typed, "mine")
