from collections import Counter
from itertools import combinations, product

import pytest

from arena.league.schedule.pairing import pairing_of
from arena.league.settings import Settings


def schedule(settings, labels_by_name):
    return list(pairing_of(settings).schedule(labels_by_name.values(), 1))


def labels(count):
    return {f"bot{number:02}": f"bot{number:02}@1" for number in range(count)}


def test_twins_meet_once_each():
    assert list(map(str, schedule(Settings(), {"cy": "cy@1", "ada": "ada@2", "bob": "bob@1"}))) == [
        "ada@2+ada@2 vs bob@1+bob@1",
        "ada@2+ada@2 vs cy@1+cy@1",
        "bob@1+bob@1 vs cy@1+cy@1",
    ]


def test_a_teams_matches_do_not_depend_on_the_order_it_was_written_in():
    bots = {name: f"{name}@1" for name in "abcd"}
    one = schedule(Settings(partnerships="teams", teams=[["b", "a"], ["d", "c"], ["a", "a"]]), bots)
    other = schedule(Settings(partnerships="teams", teams=[["a", "a"], ["c", "d"], ["a", "b"]]), bots)
    assert one == other
    assert list(map(str, one)) == ["a@1+a@1 vs a@1+b@1", "a@1+a@1 vs c@1+d@1", "a@1+b@1 vs c@1+d@1"]


@pytest.mark.parametrize("count", [*range(4, 18), 30])
def test_in_mixed_everyone_partners_and_faces_everyone_evenly(count):
    line_ups = schedule(Settings(partnerships="mixed"), labels(count))
    partnered = Counter(frozenset(side) for line_up in line_ups for side in line_up)
    faced = Counter(frozenset(pair) for line_up in line_ups for pair in product(*line_up))

    assert len(set(line_ups)) == len(line_ups) <= count**2 / 2
    assert all(len(line_up.bots) == 4 for line_up in line_ups)
    assert set(partnered) == set(faced) == set(map(frozenset, combinations(labels(count).values(), 2)))
    assert len(set(partnered.values())) == 1
    assert len(set(faced.values())) == 1


def test_the_mixed_movement_never_changes():
    """A stored league's games count only while they are in its schedule."""
    line_ups = schedule(Settings(partnerships="mixed"), {name: name for name in "abcdefgh"})
    assert [str(line_up) for line_up in line_ups if "a" in line_up.a][:4] == [
        "a+b vs d+f",
        "a+b vs g+h",
        "a+c vs d+g",
        "a+c vs e+f",
    ]
