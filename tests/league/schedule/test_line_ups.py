from collections import Counter
from itertools import combinations, product

import pytest

from arena.execution.splitting import MAX_LIVE_BOTS, blocks, processes, rounds
from arena.execution.units import Fixture
from arena.league.schedule.line_ups import schedule
from arena.league.settings import Settings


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


def test_rounds_cover_each_board_once_and_grow():
    assert list(rounds(100, matches=435, tables=2048)) == [range(100)]
    assert list(rounds(12_000, matches=435, tables=2048)) == [
        range(200),
        range(200, 1000),
        range(1000, 5000),
        range(5000, 10_000),
        range(10_000, 12_000),
    ]


def test_the_first_round_of_a_few_matches_fills_every_table():
    assert list(rounds(20_000, matches=2, tables=4000)) == [
        range(2000),
        range(2000, 10_000),
        range(10_000, 20_000),
    ]


@pytest.mark.parametrize("partnerships", ["twins", "mixed"])
@pytest.mark.parametrize(
    ("count", "boards", "jobs"), [(4, 1, 8), (4, 100, 2), (4, 100, 3), (5, 7, 64), (30, 100, 2)]
)
def test_units_hold_each_game_once_within_the_bound_on_processes(partnerships, count, boards, jobs):
    line_ups = schedule(Settings(partnerships=partnerships), labels(count))
    made = blocks([Fixture(line_up, b"", range(boards)) for line_up in line_ups], jobs)

    played = [
        game for block in made for each in block for game in product([each.line_up], each.boards, each.legs)
    ]
    assert sorted(played) == sorted(product(line_ups, range(boards), (0, 1)))
    assert len(made) >= min(jobs, len(played))
    assert all(0 < len(processes(block)) <= MAX_LIVE_BOTS for block in made)


def test_thirty_twins_start_fewer_than_two_processes_a_match():
    line_ups = schedule(Settings(), labels(30))
    made = blocks([Fixture(line_up, b"", range(100)) for line_up in line_ups], jobs=2)
    assert sum(len(processes(block)) for block in made) < 2 * len(line_ups)


def test_two_jobs_take_a_leg_each_and_so_start_no_more_bots_than_one():
    fixtures = [Fixture(line_up, b"", range(100)) for line_up in schedule(Settings(), labels(4))]
    assert [len(processes(block)) for block in blocks(fixtures, jobs=1)] == [16]
    assert [len(processes(block)) for block in blocks(fixtures, jobs=2)] == [8, 8]
