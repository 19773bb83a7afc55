"""Bots that were written before the house rules: they play on where they can, and are refused elsewhere."""

import json
import shutil

import pytest

from arena.bots.sandbox.limits import Sandbox
from arena.bots.sources.manifest import local_program
from arena.errors import InputError
from arena.execution.units import Terms
from arena.matches.admission import admit_to_match, refusals
from arena.matches.check import check_bot
from arena.protocol.json_line import json_line
from arena.protocol.revisions import beyond_revision_1
from arena.protocol.rules_message import rules_to_message
from arena.protocol.turns import request_message
from arena.protocol.wire import pb
from arena.rules.ruleset import CLASSIC, LOW_CLUB, ORIGINAL_RULES
from tests.support.command import REPOSITORY
from tests.support.playouts import game_with, writer_for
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


def test_a_revision_1_bot_on_stdio_is_sent_no_key_that_it_does_not_know():
    welcome = pb.RefereeMessage(welcome=pb.Welcome(rules=rules_to_message(LOW_CLUB)))
    request = pb.RefereeMessage.FromString(request_message(pb.Request(), [writer_for(game_with()).turn()]))
    assert tuple(sorted(json.loads(json_line(welcome, 1))["welcome"]["rules"])) == tuple(
        sorted(ORIGINAL_RULES)
    )
    assert json.loads(json_line(request, 1))["request"]["turns"][0]["bid"] == {}
    assert json.loads(json_line(welcome, 2))["welcome"]["rules"]["bag_limit"] == 10
    assert json.loads(json_line(request, 2))["request"]["turns"][0]["bid"] == {"legal_bids": list(range(14))}


@pytest.mark.parametrize("revision", [0, 1])
def test_check_refuses_a_revision_1_bot_with_the_reason(tmp_path, revision):
    program = local_program(stdio_bot(tmp_path / "old", revision=revision))
    assert check_bot(program, {"whiz": WHIZ}, PATIENT, Sandbox()).problem.failure.reason.startswith(TOO_OLD)


def test_a_released_grpc_client_is_refused_before_a_match(tmp_path):
    folder = shutil.copytree(REPOSITORY / "tests/promises/releases/0.1.0/bots/wire", tmp_path / "wire")
    with pytest.raises(InputError, match=f"wire cannot play these rules: it {TOO_OLD}"):
        admit_to_match({"wire": local_program(folder)}, Terms(WHIZ, PATIENT))


def test_a_bot_that_fails_in_another_way_is_left_to_its_games(tmp_path):
    programs = {
        "dead": local_program(stdio_bot(tmp_path / "dead", at_start="sys.exit(1)")),
        "crashes": local_program(stdio_bot(tmp_path / "crashes", revision=2, before_move="sys.exit(1)")),
        "new": local_program(stdio_bot(tmp_path / "new", revision=2)),
    }
    assert refusals(programs, Terms(WHIZ, PATIENT), try_bids=True) == {}


@pytest.mark.slow
@pytest.mark.parametrize("command", [("match", "./old", "./old"), ("play", "./old")], ids=["match", "play"])
def test_a_match_with_a_revision_1_bot_does_not_begin(arena, command):
    stdio_bot(arena.folder / "old")
    assert TOO_OLD in arena.error(*command, "--rule", "bidding=whiz", "--record", "games.jsonl")
    assert not (arena.folder / "games.jsonl").exists()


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
