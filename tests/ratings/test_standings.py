import random
from collections import Counter
from itertools import combinations
from statistics import fmean

import pytest

from arena.league.schedule.whist_movement import whist_movement
from arena.ratings.standings import rank, rate
from arena.records.line_up import LineUp
from arena.records.result import GameResult

WON = GameResult(0, None), GameResult(1, None)
LOST = WON[::-1]
SPLIT = GameResult(0, None), GameResult(0, None)
DRAWN = GameResult(None, None), GameResult(None, None)
# The first bot of side `a` sits North, and then East.
FORFEITED = GameResult(1, 0), GameResult(0, 1)


def twins(a, b):
    return LineUp((a, a), (b, b))


def standings(matches, idle=()):
    """By bot, best first. `matches` has each line-up's boards, as side `a` sees them."""
    games = [
        (line_up, leg, result)
        for number in range(max(map(len, matches.values())))
        for line_up, boards in matches.items()
        for board in boards[number : number + 1]
        for leg, result in enumerate(board)
    ]
    bots = {*idle, *(bot for line_up in matches for bot in line_up.bots)}
    totals = {line_up: Counter(boards) for line_up, boards in matches.items()}
    return {each.bot: each for each in rank(rate(bots, games), totals)}


def simulated(line_ups, strengths, boards, chance):
    def game(line_up, leg):
        lead = sum(map(strengths.get, line_up.a)) - sum(map(strengths.get, line_up.b))
        return GameResult(leg if chance.gauss(lead, 1) > 0 else 1 - leg, None)

    return {each: [(game(each, 0), game(each, 1)) for _ in range(boards)] for each in line_ups}


def mixed(bots):
    return [LineUp((bots[a], bots[b]), (bots[c], bots[d])) for (a, b), (c, d) in whist_movement(len(bots))]


def round_robin(bots):
    return [twins(a, b) for a, b in combinations(bots, 2)]


def test_each_bot_has_its_own_side_of_every_result():
    table = standings({twins("a", "b"): [DRAWN, LOST] + [SPLIT] * 2 + [WON] * 6})
    assert [(each.rank, each.bot) for each in table.values()] == [(1, "a"), (2, "b")]
    a, b = table["a"].outcomes, table["b"].outcomes
    assert (a.wins, a.draws, a.losses, a.win_rate) == (14, 2, 4, 0.75)
    assert (b.wins, b.draws, b.losses, b.win_rate) == (4, 2, 14, 0.25)
    assert table["a"].against("b") == a
    assert table["a"].interval_against("b") == table["a"].interval


@pytest.mark.parametrize("schedule", [round_robin, mixed])
def test_a_league_finds_the_true_order_and_says_that_it_is_clear(schedule):
    strengths = {"e": 1.2, "c": 0.9, "a": 0.6, "d": 0.3, "b": 0.0}
    table = standings(simulated(schedule("abcde"), strengths, 150, random.Random(1)))
    assert list(table) == list(strengths)
    assert not any(each.too_close_to_next for each in table.values())


@pytest.mark.parametrize("schedule", [round_robin, mixed])
@pytest.mark.slow
def test_equal_bots_are_called_apart_about_one_time_in_twenty(schedule):
    chance, strengths = random.Random(1), {"a": 1.0, "b": 1.0, "c": 0.0, "d": -0.5}
    tables = [standings(simulated(schedule("abcd"), strengths, 20, chance)) for _ in range(300)]
    assert 0.01 <= fmean(not next(iter(table.values())).too_close_to_next for table in tables) <= 0.08


def test_identical_bots_are_too_close_however_small_sigma_gets():
    first, second = standings({twins("a", "b"): [SPLIT] * 5000}).values()
    assert first.skill.sigma < 0.1
    assert (first.too_close_to_next, second.too_close_to_next) == (True, False)


def test_a_small_lead_is_clear_when_the_other_boards_are_split_and_not_when_they_swing():
    steady = standings({twins("a", "b"): [WON, *[SPLIT] * 9] * 10})
    swinging = standings({twins("a", "b"): [WON, SPLIT, *[WON, LOST] * 4] * 10})
    assert steady["a"].outcomes.win_rate == swinging["a"].outcomes.win_rate == 0.55
    assert not steady["a"].too_close_to_next
    assert next(iter(swinging.values())).too_close_to_next


def test_partners_in_one_team_cannot_be_told_apart():
    table = standings({LineUp(("a", "b"), ("c", "d")): [WON] * 30})
    assert [(bot, each.too_close_to_next) for bot, each in table.items()] == [
        ("a", True),
        ("b", False),
        ("c", True),
        ("d", False),
    ]
    assert table["a"].skill == table["b"].skill
    assert (table["a"].against("b").games, table["a"].against("d").games) == (0, 60)


def test_a_bot_in_both_teams_of_a_match_neither_wins_nor_loses_it():
    table = standings({LineUp(("a", "p"), ("b", "p")): [WON] * 10})
    assert [each.outcomes.games for each in table.values()] == [20, 20, 0]


def test_the_innocent_partner_of_a_forfeit_is_excused():
    table = standings({LineUp(("crasher", "partner"), ("c", "d")): [FORFEITED] * 10})
    assert (table["crasher"].faults, table["crasher"].outcomes.losses) == (20, 20)
    assert (table["partner"].faults, table["partner"].outcomes.games) == (0, 0)
    assert table["crasher"].skill.mu < table["partner"].skill.mu == 25
    assert table["c"].outcomes.wins == 20


def test_a_twin_is_not_excused():
    crasher = standings({twins("crasher", "b"): [FORFEITED] * 10})["crasher"]
    assert (crasher.rank, crasher.faults, crasher.outcomes.losses) == (2, 20, 20)


def test_a_bot_with_no_games_comes_last_and_blurs_no_one_else():
    matches = {twins("a", "b"): [WON] * 30, twins("a", "c"): [WON] * 30, twins("b", "c"): [WON] * 30}
    table = standings(matches | {twins(bot, "new"): [] for bot in "abc"})
    assert list(table) == ["a", "b", "c", "new"]
    assert (table["a"].too_close_to_next, table["b"].too_close_to_next) == (False, False)
    assert table["new"].interval == (0, 1)
