"""The organiser, in the league's folder."""

import json
import sqlite3
import zlib
from contextlib import closing

import pytest

from arena.league.course.retiring import retire
from arena.league.folder import Folder
from arena.league.opening import init_league, open_league
from arena.league.verify.verification import verify_league
from arena.records.line_up import LineUp
from tests.support.random_league import no_progress, play

FIRST_MATCH = LineUp.parse("careful@1+careful@1 vs greedy@1+greedy@1")
ITS_GAMES = f"match_id = (SELECT id FROM match WHERE line_up = '{FIRST_MATCH}')"


def verify(path):
    return verify_league(Folder(path), None, None, no_progress)


def tamper(path, statement, *values):
    with closing(sqlite3.connect(Folder(path).database)) as database, database:
        assert database.execute(statement, values).rowcount


def test_a_copied_league_verifies(league):
    verdict = verify(league)
    assert (verdict.problems, verdict.caveats, verdict.games) == ([], [], 36)


@pytest.mark.parametrize(
    ("statement", "values", "kind"),
    [
        ("UPDATE game SET winner = 1 - winner", (), "altered"),
        ("UPDATE game SET fault_kind = 'crash'", (), "altered"),
        ("UPDATE game SET record = ?", (b"junk",), "altered"),
        ("UPDATE game SET record = ?", (zlib.compress(b"short"),), "altered"),
        ("UPDATE game SET record = ?", (zlib.compress(bytes(range(100, 178))),), "altered"),
        ("DELETE FROM game", (), "left-out"),
    ],
)
def test_a_game_tampered_with_in_the_database_is_named(league, statement, values, kind):
    tamper(league, f"{statement} WHERE {ITS_GAMES} AND board = 1 AND leg = 1", *values)
    assert [(each.kind, each.game) for each in verify(league).problems] == [(kind, f"{FIRST_MATCH.id}-1-1")]


def test_publishing_again_does_not_bless_an_altered_game(league):
    tamper(league, f"UPDATE game SET fault_kind = 'crash' WHERE {ITS_GAMES} AND board = 1 AND leg = 1")
    play(league, boards=4)
    assert [each.game for each in verify(league).problems] == [f"{FIRST_MATCH.id}-1-1"]


def test_a_stored_rating_that_was_raised_is_caught(league):
    tamper(league, "UPDATE rating SET mu = mu + 0.001 WHERE bot = 'random@1'")
    assert any("the database gives random@1 rating" in each.message for each in verify(league).problems)


def test_the_published_file_is_checked_too(league):
    path = league / "leaderboards/local/leaderboard.json"
    table = json.loads(path.read_text())
    table["standings"][0]["losses"] += 1
    path.write_text(json.dumps(table))
    [problem] = verify(league).problems
    assert "leaderboard.json gives" in problem.message


def test_an_interrupted_league_with_gaps_and_older_standings_verifies(league):
    play(league, boards=6, only=range(4, 6), publishing=False)
    verdict = verify(league)
    assert (verdict.problems, verdict.games) == ([], 60)
    assert "lists other games than the database" in verdict.caveats[0]
    assert "it lacks 12 games" in verdict.caveats[1]


def test_a_retired_bots_games_are_checked_and_not_rated(league):
    with open_league(Folder(league)) as opened:
        retire(opened, "greedy")
    play(league, boards=4)
    verdict = verify(league)
    assert (verdict.problems, verdict.games, len(verdict.standings)) == ([], 42, 3)


@pytest.mark.parametrize(
    "changes",
    [
        {"partnerships": "mixed"},
        {
            "partnerships": "teams",
            "teams": [["random", "greedy"], ["careful", "greedy"], ["random", "random"]],
        },
    ],
    ids=["mixed", "teams"],
)
def test_other_partnerships_verify(tmp_path, changes):
    init_league(Folder(tmp_path), changes | {"rules.max_hands": 1})
    play(tmp_path, boards=2)
    verdict = verify(tmp_path)
    assert (verdict.problems, verdict.games) == ([], 12)
