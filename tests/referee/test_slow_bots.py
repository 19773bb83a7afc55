"""The clock, batching and progress with slow bots, on a simulated clock."""

import random
from collections import Counter
from itertools import combinations, pairwise

import pytest

from arena.referee.clock import Clock
from arena.referee.room import SECONDS_IN_PLAY
from arena.rules.ruleset import CLASSIC
from tests.support.simulated_bots import HANG, Simulation, Thinker, thinking

ONE_HAND = CLASSIC.adjusted(max_hands=1)
THREE_HANDS = CLASSIC.adjusted(max_hands=3)
MATCH = [("a", "b")]
BATCHINGS = [(1024, 1024), (1024, 1), (3, 1024), (1024, 7)]
"""The user's tables, and the opponent's."""


@pytest.fixture
def simulation(monkeypatch):
    return Simulation(monkeypatch)


def forfeits(simulation, bot, rules, boards, tables=1024, opponents_tables=1024, clock=Clock()):  # noqa: B008
    bots = {"a": bot, "b": Thinker(max_tables=opponents_tables)}
    games = list(simulation.games(bots, MATCH, rules, boards, tables, clock))
    assert len(games) == 2 * boards
    return {game.id for game in games if game.fault}


def random_thinker(chance, clock):
    """A bot that keeps the clock with ease or barely, or is plainly too slow; and may stall on some turns."""
    move, reserve = clock.move_seconds, clock.reserve_seconds
    usual = thinking(
        bid=chance.choice([0, 0.5 * move, 4 * move, 0.3 * reserve]),
        play=chance.choice([0, 0.01 * move, 0.3 * move, 0.95 * move, move + reserve / 3]),
        from_trick=chance.choice([1, 1, 6]),
        from_hand=chance.choice([1, 1, 2]),
    )
    stall = chance.choice([0, 0, 1.2 * (move + reserve), HANG])
    return Thinker(lambda turn: usual(turn) + (stall if turn.seed % 97 == 0 else 0))


@pytest.mark.slow
@pytest.mark.parametrize(
    "seed", [*range(6), *(pytest.param(n, marks=pytest.mark.slow) for n in range(6, 50))]
)
def test_no_batching_changes_who_forfeits(simulation, seed):
    chance = random.Random(seed)
    clock = Clock(move_ms=chance.choice([20, 100, 500]), reserve_ms=chance.choice([1000, 5000]))
    bot = random_thinker(chance, clock)
    singly = forfeits(simulation, bot, THREE_HANDS, 5, tables=1, clock=clock)
    for tables, opponents_tables in BATCHINGS:
        assert forfeits(simulation, bot, THREE_HANDS, 5, tables, opponents_tables, clock) == singly


@pytest.mark.parametrize("seed", range(4))
def test_a_bot_that_spends_every_reserve_to_the_last_drop_never_forfeits(simulation, seed):
    clock, left, decided = Clock(), {}, {}

    def spendthrift(turn):
        """It keeps each seat's clock by itself, and now and then uses nearly all of it."""
        key = turn.table, turn.seed
        if key not in decided:
            allowed = left.get(turn.table, clock.reserve_seconds) + clock.move_seconds - 0.001
            decided[key] = allowed * random.Random(turn.seed + seed).choice([0] * 5 * seed + [0, 0.1, 1])
            left[turn.table] = min(clock.reserve_seconds, allowed - decided[key])
        return decided[key]

    assert forfeits(simulation, Thinker(spendthrift), THREE_HANDS, 10) == set()


@pytest.mark.parametrize(("tables", "opponents_tables"), BATCHINGS)
@pytest.mark.parametrize("bot", [Thinker(thinking(bid=0.4)), Thinker(a_request=0.12)], ids=["bid", "request"])
def test_slow_bids_and_slow_requests_forfeit_nothing(simulation, bot, tables, opponents_tables):
    assert forfeits(simulation, bot, ONE_HAND, 40, tables, opponents_tables) == set()


@pytest.mark.parametrize(("tables", "opponents_tables"), BATCHINGS)
def test_batches_do_not_hide_a_bot_that_is_too_slow(simulation, tables, opponents_tables):
    bot = Thinker(thinking(bid=0.4, play=0.4))
    assert len(forfeits(simulation, bot, THREE_HANDS, 10, tables, opponents_tables)) == 20


def test_a_restart_does_not_charge_the_warming_up_to_a_drained_seat(simulation):
    cursed = {}

    def seconds(turn):
        if turn.HasField("bid"):
            return 4
        return (
            HANG if len(turn.view.played) > 8 and cursed.setdefault("table", turn.table) == turn.table else 0
        )

    assert len(forfeits(simulation, Thinker(seconds, first_request=1), ONE_HAND, 10)) == 1


def test_a_bot_whose_time_goes_on_each_request_gets_large_ones(simulation):
    assert forfeits(simulation, Thinker(a_request=0.12), THREE_HANDS, 100) == set()
    sizes = [len(request.turns) for bot, _, request, _ in simulation.requests if bot == "a"]
    assert sum(sizes) / len(sizes) > 10


def test_a_bot_cannot_win_more_time_by_posing_as_one_that_gains_from_batches(simulation):
    posing = Thinker(lambda turn: 0.04, a_request=1.0)
    assert len(forfeits(simulation, posing, THREE_HANDS, 6)) == 12


@pytest.mark.parametrize("thinks", [thinking(), thinking(bid=2.0)], ids=["quick", "slow"])
@pytest.mark.parametrize("silent_from", [0, 3000])
def test_a_bot_that_goes_silent_is_settled_in_under_half_a_minute(simulation, thinks, silent_from):
    turns, silence = iter(range(silent_from)), []

    def seconds(turn):
        if next(turns, None) is not None:
            return thinks(turn)
        silence.append(simulation.now)
        return HANG

    assert len(forfeits(simulation, Thinker(seconds, start=0.25), THREE_HANDS, 150)) > 200
    assert simulation.now - silence[0] < 30


@pytest.mark.parametrize(
    ("thinks", "rules"),
    [
        pytest.param(thinking(play=0.03), CLASSIC, marks=pytest.mark.slow),
        (thinking(play=0.08, from_trick=8), THREE_HANDS),
        pytest.param(thinking(play=0.09, from_hand=2), THREE_HANDS, marks=pytest.mark.slow),
        (thinking(bid=0.9, play=0.02), THREE_HANDS),
    ],
)
def test_games_end_all_along_however_late_the_bots_turn_slow(simulation, thinks, rules):
    bots = {name: Thinker(thinks, start=3) for name in "abcd"}
    ends = [0.0]
    for _ in simulation.games(bots, combinations(bots, 2), rules, boards=1000):
        ends.append(simulation.now)
        if len(ends) > 12:
            break
    assert max(after - before for before, after in pairwise(ends)) < 3 * SECONDS_IN_PLAY


@pytest.mark.slow
def test_a_bot_that_takes_one_table_is_not_left_behind(simulation):
    bots = {"a": Thinker(max_tables=1), "b": Thinker(), "c": Thinker(), "d": Thinker()}
    played = Counter()
    for number, game in enumerate(simulation.games(bots, combinations(bots, 2), ONE_HAND, 40, legs=[0])):
        played.update(game.line_up.bots)
        if number >= 6 * 40 / 4:
            assert 2 * min(played[bot] for bot in bots) >= max(played.values())


def test_a_forced_card_takes_as_long_as_a_chosen_one(simulation):
    bots = {"a": Thinker(max_tables=1), "b": Thinker(thinking(play=0.09, from_trick=4))}
    list(simulation.games(bots, MATCH, THREE_HANDS, boards=1, legs=[0]))
    asked = [request for bot, _, request, _ in simulation.requests if bot == "b"]
    assert sum(request.turns[0].view.hands_played == 2 for request in asked) < 2 + 24, "none was forced"

    # Between two of its turns, the time that passes follows from the cards that it saw played.
    own = [
        (at, request.turns[0].view, until)
        for bot, at, request, until in simulation.requests
        if bot == "a" and request.turns[0].view.hands_played == 2 and len(request.turns[0].view.played) >= 12
    ]
    assert len(own) > 10
    for (_, before, answered), (at, view, _) in pairwise(own):
        opponents_cards = sum(seat % 2 for seat in view.played_by[len(before.played) :])
        assert at - answered == pytest.approx(0.09 * opponents_cards, abs=0.01)
