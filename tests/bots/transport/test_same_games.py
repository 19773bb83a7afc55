"""How a bot is reached makes no difference to its games."""

import json
import types
from operator import attrgetter

import pytest

from arena.bots.running.cleanup import Owner
from arena.bots.sandbox.limits import Sandbox
from arena.bots.sources.manifest import local_program
from arena.bots.sources.resolver import program_from_code
from arena.execution.play_unit import play_unit
from arena.execution.units import Fixture, Terms, Unit
from arena.records.json_lines import game_line
from arena.records.line_up import LineUp
from arena.referee.clock import Clock
from arena.rules.deals import ONE_OFF_LABEL, match_key, secret_from_seed
from arena.sdk import CLASSIC, SelfPlay, decisions
from tests.support.small_bots import stdio_bot

pytestmark = pytest.mark.xdist_group("same-games")

RULES = CLASSIC.adjusted(max_hands=2)
BOARDS = range(4)

BATCH_BOT = """\
import os
from arena.sdk import BatchBot, Question, run

class Batches(BatchBot):
    def decide(self, views):
        if len(views) > 1:
            print("a batch over", os.environ["ARENA_ADDRESS"])
        return [3 if view.question is Question.BID else view.legal[-1] for view in views]

run(Batches)
"""


def played(program, opponent):
    """The games as they are exported, and what the bot printed."""
    match = Fixture(
        LineUp(("a", "a"), ("b", "b")), match_key(secret_from_seed("same"), ONE_OFF_LABEL), BOARDS
    )
    unit = Unit([match], {"a": program, "b": opponent}, Terms(RULES, Clock(reserve_ms=60_000)))
    results = list(play_unit(unit, Owner.one_off().new_worker()))
    games = sorted((game for each in results for game in each.played), key=attrgetter("board", "leg"))
    return [json.loads(game_line(game)) for game in games], results[-1].outputs["a"]


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    return local_program(stdio_bot(tmp_path_factory.mktemp("bots") / "small"))


@pytest.fixture(scope="module")
def over_stdio(small):
    games, _ = played(small, small)
    assert [game["fault"] for game in games] == [None] * 8
    return games


@pytest.mark.slow
def test_a_batch_bot_with_no_unix_sockets_plays_the_same_games(small, over_stdio, tmp_path, monkeypatch):
    monkeypatch.setattr(
        "arena.bots.running.launcher.socket", types.SimpleNamespace()
    )  # No AF_UNIX, as on Windows.
    (tmp_path / "bot.py").write_text(BATCH_BOT)
    games, output = played(local_program(tmp_path / "bot.py"), small)
    assert games == over_stdio
    assert "a batch over 127.0.0.1:" in output


def test_a_stdio_bot_in_a_container_plays_the_same_games(one_engine, small, over_stdio, tmp_path):
    folder = stdio_bot(tmp_path / "small", at_start="print('user', os.getuid(), file=sys.stderr)")
    games, output = played(program_from_code(str(folder), Sandbox()), small)
    assert games == over_stdio
    assert "user 65534" in output


def test_self_play_shows_the_views_that_the_decisions_of_a_real_match_do(over_stdio):
    for exported in over_stdio[::2]:
        game = SelfPlay("same", board=exported["board"], rules=RULES)
        for view, move in decisions(exported):
            assert repr(game.view()) == repr(view)
            game.make(move)
        assert game.over
        assert list(game.scores) == exported["hands"][-1]["scores"]
