"""Bots that were written before the house rules: they play on where they can, and are refused elsewhere."""

import shutil

import pytest

from arena.bots.sandbox.limits import Sandbox
from arena.bots.sources.manifest import local_program
from arena.matches.check import check_bot
from arena.protocol.revisions import beyond_revision_1
from arena.rules.ruleset import CLASSIC, LOW_CLUB
from tests.support.command import REPOSITORY
from tests.support.real_bots import PATIENT
from tests.support.small_bots import sdk_bot, stdio_bot

WHIZ = CLASSIC.adjusted(bidding="whiz", max_hands=1)
TOO_OLD = "speaks revision 1 of the protocol, which cannot express bidding=whiz; build it again"
ONE_HAND = ("--max-hands", 1, "--boards", 1, "--jobs", 1)


@pytest.mark.parametrize(
    "change",
    [
        {"bag_limit": 5},
        {"bag_penalty": 50},
        {"spades_broken_by": "nothing"},
        {"losing_score": -200},
        {"nil": False},
        {"blind_nil_deficit": 50},
        {"minimum_contract": 4},
        {"ten_for_two_hundred": True},
        {"bidding": "mirror"},
    ],
    ids=lambda change: next(iter(change)),
)
def test_revision_1_can_express_no_house_rule(change):
    assert beyond_revision_1(LOW_CLUB.adjusted(**change)) == change


def test_a_revision_1_bot_plays_where_a_house_rule_changes_nothing(tmp_path):
    rules = CLASSIC.adjusted(blind_nil_deficit=5, bag_limit=10, nil_bonus=70)
    program = local_program(stdio_bot(tmp_path / "old"))
    assert check_bot(program, {"house": rules}, PATIENT, Sandbox()).problem is None


@pytest.mark.parametrize("revision", [0, 1])
def test_check_refuses_a_revision_1_bot_with_the_reason(tmp_path, revision):
    program = local_program(stdio_bot(tmp_path / "old", revision=revision))
    assert check_bot(program, {"whiz": WHIZ}, PATIENT, Sandbox()).problem.failure.reason.startswith(TOO_OLD)


def test_a_released_grpc_client_is_refused_with_the_reason(tmp_path):
    folder = shutil.copytree(REPOSITORY / "tests/promises/releases/0.1.0/bots/wire", tmp_path / "wire")
    report = check_bot(local_program(folder), {"whiz": WHIZ}, PATIENT, Sandbox())
    assert report.problem.failure.reason.startswith(TOO_OLD)


@pytest.mark.slow
def test_last_years_bots_are_refused_by_a_league_with_a_twist_and_forfeit_nothing(arena, tmp_path):
    arena("init", "--no-reference-bots")
    old = stdio_bot(tmp_path / "old")
    for bot in old, sdk_bot(tmp_path / "unaware.py"), stdio_bot(tmp_path / "new", revision=2):
        arena("submit", bot, "--trusted")
    arena("submit", "random")

    complaint = arena("run-league", "--rule", "bidding=whiz", *ONE_HAND, status=2).stderr
    assert f"old@1 {TOO_OLD}" in complaint
    assert "unaware@1 bid 3, but a whiz bid is nil or the number of spades held" in complaint
    assert "`arena retire old unaware`" in complaint
    assert arena.games() == []
    assert TOO_OLD in arena("submit", old, "--name", "again", "--trusted", status=1).stdout

    arena("retire", "old", "unaware")
    arena("run-league", *ONE_HAND)
    assert [(game["rules"]["bidding"], game["fault"]) for game in arena.games()] == [("whiz", None)] * 2
