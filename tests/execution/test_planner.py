"""Which games are handed out, in what order and with how much memory. No game is played here."""

import random
from collections import Counter
from itertools import product

import pytest

from arena.bots.cost import Cost
from arena.execution.costs import memory_mb
from arena.execution.planner import MAX_LIVE_BOTS, Capacity, Planner
from arena.execution.splitting import in_windows
from arena.execution.units import Fixture, Terms, Unit, bots_of, processes
from arena.league.schedule.pairing import pairing_of
from arena.league.settings import Settings
from arena.rules.ruleset import CLASSIC
from arena.user_messages.errors import InputError


def league(count, partnerships="twins"):
    return list(
        pairing_of(Settings(partnerships=partnerships)).schedule([f"b{n:02}" for n in range(count)], 1)
    )


def planner_of(line_ups, boards, capacity, costs=None, matches=None):
    fixtures = in_windows([Fixture(line_up, b"", range(boards)) for line_up in line_ups], 1024)
    return Planner(fixtures, boards, {}, Terms(CLASSIC), capacity, costs, matches)


def units_of(planner):
    while unit := planner.next_unit():
        yield unit
        planner.ended(unit)


def games_in(unit):
    return [game for each in unit.fixtures for game in product([each.line_up], each.boards, each.legs)]


def windows(boards, matches, tables):
    fixtures = [Fixture(league(2)[0], b"", range(boards))] * matches
    return [window[0].boards for window in in_windows(fixtures, tables) if window]


def test_windows_cover_each_board_once_and_grow():
    assert list(windows(100, matches=435, tables=2048)) == [range(100)]
    assert list(windows(12_000, matches=435, tables=2048)) == [
        range(200),
        range(200, 1000),
        range(1000, 5000),
        range(5000, 10_000),
        range(10_000, 12_000),
    ]


def test_the_first_window_of_a_few_matches_fills_every_table():
    assert list(windows(20_000, matches=2, tables=4000)) == [
        range(2000),
        range(2000, 10_000),
        range(10_000, 20_000),
    ]


@pytest.mark.parametrize("partnerships", ["twins", "mixed"])
@pytest.mark.parametrize(
    ("count", "boards", "jobs"), [(4, 1, 8), (4, 100, 2), (4, 100, 3), (5, 7, 64), (30, 100, 2)]
)
def test_units_hold_each_game_once_within_the_bound_on_processes(partnerships, count, boards, jobs):
    line_ups = league(count, partnerships)
    units = list(units_of(planner_of(line_ups, boards, Capacity(jobs))))
    played = [game for unit in units for game in games_in(unit)]
    assert sorted(played) == sorted(product(line_ups, range(boards), (0, 1)))
    assert len(units) >= min(jobs, len(played))
    assert all(0 < len(processes(unit.fixtures)) <= MAX_LIVE_BOTS for unit in units)


def test_thirty_twins_start_fewer_than_two_processes_a_match():
    units = units_of(planner_of(league(30), 100, Capacity(2)))
    assert sum(len(processes(unit.fixtures)) for unit in units) < 2 * 435


def test_two_jobs_take_a_leg_each_and_so_start_no_more_bots_than_one():
    for jobs, starts in (1, [16]), (2, [8, 8]):
        units = units_of(planner_of(league(4), 100, Capacity(jobs)))
        assert [len(processes(unit.fixtures)) for unit in units] == starts


@pytest.mark.parametrize("boards", [2, 4, 20, 100])
@pytest.mark.parametrize(
    ("count", "jobs", "memory"),
    [
        (11, 1, 10**6),
        (15, 1, 10**6),
        pytest.param(23, 2, 10**6, marks=pytest.mark.slow),
        pytest.param(30, 2, 10**6, marks=pytest.mark.slow),
        (12, 2, 5000),
        (12, 2, 12_000),
        (10, 1, 2500),
    ],
)
def test_from_a_quarter_of_the_way_on_no_bot_has_half_as_many_games_as_another(count, jobs, memory, boards):
    line_ups = league(count)
    costs = {f"b{n:02}": Cost(100 + 300 * n / count, 1.0, 0.1) for n in range(count)}
    played = Counter(dict.fromkeys(costs, 0))
    for unit in units_of(planner_of(line_ups, boards, Capacity(jobs, memory), costs)):
        played.update(bot for line_up, _, _ in games_in(unit) for bot in line_up.bots)
        done = played.total() / (4 * boards * len(line_ups))
        if done >= 0.25:
            assert min(played.values()) >= (0.8 if done >= 0.9 else 0.5) * max(played.values())


@pytest.mark.parametrize("seed", range(40))
def test_bots_of_unknown_size_and_speed_get_every_game_once_and_never_overrun_the_memory(seed):
    chance = random.Random(seed)
    partnerships = chance.choice(["twins", "mixed"])
    line_ups = league(chance.choice([2, 3, 7] if partnerships == "twins" else [4, 6]), partnerships)
    bots = {bot for line_up in line_ups for bot in line_up.bots}
    truth = {bot: Cost(chance.choice([10, 100, 400]), 1.0, 0.1) for bot in sorted(bots)}
    capacity, boards = (
        Capacity(chance.randint(1, 5), chance.choice([1600, 2000, 4000, 20_000])),
        chance.randint(1, 9),
    )
    planner, in_play, played = planner_of(line_ups, boards, capacity), [], []
    for _ in range(5000):
        while len(in_play) < capacity.jobs and (unit := planner.next_unit()):
            in_play.append(unit)
        if not in_play:
            break
        assert sum(unit.memory_mb for unit in in_play) <= capacity.memory_mb + 1e-6
        unit = in_play.pop(chance.randrange(len(in_play)))
        planner.learn({bot: truth[bot] for bot in bots_of(unit.fixtures)})
        games = games_in(unit) if memory_mb(unit.fixtures, truth) <= unit.memory_mb else []
        if games and unit.seconds < 1000:
            games = chance.sample(games, chance.randint(1, len(games)))
        played += games
        planner.ended(unit, set(games))
    assert sorted(played) == sorted(product(line_ups, range(boards), (0, 1)))


def test_with_room_for_one_game_the_second_leg_follows_the_first_at_once():
    costs = dict.fromkeys(("b00", "b01"), Cost(100, 1.0, 1.0))
    planner = planner_of(league(2), 100, Capacity(2, 450), costs)
    first = planner.next_unit()
    assert planner.next_unit() is None
    assert first.seconds <= 60
    planner.ended(first, set(games_in(first)[:3]))
    assert [(board, leg) for _, board, leg in games_in(planner.next_unit())] == [(0, 1), (1, 1), (2, 1)]


def test_a_game_that_cannot_fit_is_refused_before_any_unit():
    costs = {"b00": Cost(10, 1.0), "b01": Cost(20, 1.0), "b02": Cost(400, 1.0)}
    with pytest.raises(InputError, match=r"needs 840 MB.* 2 of b02 at 400 MB.*may use 839 MB.*--memory-mb"):
        planner_of(league(3), 10, Capacity(2, 839), costs).next_unit()


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_the_table_stays_even_when_units_end_early_and_the_rest_is_planned_again(seed):
    line_ups, chance = league(12), random.Random(seed)
    costs = {f"b{n:02}": Cost(100 + 25 * n, 2.0, 0.5) for n in range(12)}
    planner = planner_of(line_ups, 2, Capacity(1, 4000), costs, dict.fromkeys(costs, 11))
    played = Counter(dict.fromkeys(costs, 0))
    while unit := planner.next_unit():
        games = games_in(unit) if chance.random() < 0.7 else []
        planner.ended(unit, set(games))
        played.update(bot for line_up, _, _ in games for bot in line_up.bots)
        if played.total() >= 2 * len(line_ups):
            assert 2 * min(played.values()) >= max(played.values())
    assert set(played.values()) == {44}


@pytest.mark.parametrize("seed", range(20))
def test_voided_games_go_first_and_once_even_in_a_match_that_also_lacks_boards(seed):
    chance, line_ups = random.Random(seed), league(3)
    voided = [Fixture(line_ups[0], b"", [0, 2], (0,)), Fixture(line_ups[0], b"", [2], (1,))]
    fixtures = [*voided, *(Fixture(each, b"", [1, 3, 4]) for each in line_ups)]
    jobs = chance.randint(1, 4)
    planner, in_play, played = Planner(in_windows(fixtures, 8), 5, {}, Terms(CLASSIC), Capacity(jobs)), [], []
    while True:
        while len(in_play) < jobs and (unit := planner.next_unit()):
            assert played or in_play or {board for _, board, _ in games_in(unit)} <= {0, 2}
            in_play.append(unit)
        if not in_play:
            break
        unit = in_play.pop(chance.randrange(len(in_play)))
        games = chance.sample(games_in(unit), chance.randint(1, len(games_in(unit))))
        played += games
        planner.ended(unit, set(games))
    assert sorted(played) == sorted(games_in(Unit(fixtures, {}, Terms(CLASSIC))))
