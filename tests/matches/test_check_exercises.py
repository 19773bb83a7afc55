"""The check's exercises under house rules."""

import pytest
from hypothesis import given

from arena.bots.sandbox.limits import Sandbox
from arena.bots.sources.manifest import local_program
from arena.matches.check import check_bot
from arena.matches.check_exercises import exercises
from arena.report.text.matches.check import describe_problem
from arena.rules.hand import Question
from arena.rules.ruleset import CLASSIC, LOW_CLUB, MAX_SCORE
from tests.support.playouts import house_mixtures
from tests.support.real_bots import PATIENT
from tests.support.small_bots import stdio_bot


@given(house_mixtures)
def test_every_exercise_starts_from_a_position_that_the_rules_allow(rules):
    for exercise in exercises(rules):
        game = exercise.start(rules)
        assert (rules.losing_score or -MAX_SCORE) < min(game.scores) <= max(game.scores) < rules.target
        assert max(game.bags) < max(1, rules.bag_limit)
        while game.hand.question is not Question.PLAY:
            game.make(exercise.stand_in(game.hand))
        assert exercise.blind_nil_seat in (None, game.hand.blind_nil_seat)


@pytest.mark.parametrize(("deficit", "count"), [(0, 3), (5000, 3), (MAX_SCORE, 0)])
def test_the_blind_nil_is_exercised_at_any_deficit_that_a_game_can_reach(deficit, count):
    rules = LOW_CLUB.adjusted(blind_nil_deficit=deficit)
    assert sum(exercise.blind_nil_seat is not None for exercise in exercises(rules)) == count


@pytest.mark.parametrize(
    ("change", "bid", "reason"),
    [
        ({"minimum_contract": 4}, "3", "the contract must be at least 4"),
        ({"nil": False}, "3 * any(card[5] in 'JQKA' for card in view['hand'])", "there is no nil"),
    ],
)
def test_check_finds_a_bot_that_ignores_its_legal_bids_only_now_and_then(tmp_path, change, bid, reason):
    bot = stdio_bot(tmp_path / "bot", revision=2, before_move=f"if 'bid' in turn: return {{'bid': {bid}}}")
    problem = check_bot(local_program(bot), {"house": CLASSIC.adjusted(**change)}, PATIENT, Sandbox()).problem
    assert reason in describe_problem("bot", problem)
    assert " to 13\n  bids" in describe_problem("bot", problem)
