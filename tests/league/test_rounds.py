"""Named rounds, which are kept for good with the versions that played."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from arena.league.course.retiring import retire
from arena.league.folder import Folder
from arena.league.rounds import ClosedRound, close_round
from arena.league.seasons import reveal
from arena.league.standings_documents import leaderboard_json
from arena.publishing.site import publish
from arena.report.site.plots import rank_plot
from arena.store.rounds import RoundPlace
from arena.user_messages.errors import InputError
from tests.support.filled_league import SEED, fill_league, plan_run
from tests.support.reading import (
    export,
    exported_games,
    opened,
    published,
    table,
    verified,
    verified_by_a_stranger,
)

pytestmark = pytest.mark.xdist_group("rounds")


@pytest.fixture(scope="module")
def after_one_round(tmp_path_factory):
    path = tmp_path_factory.mktemp("rounds")
    fill_league(path, ["ada", "bob", "faulty"], 2, {"rules.max_hands": 2}, round_name="week1")
    return path


@pytest.fixture(scope="module")
def after_two_rounds(after_one_round, tmp_path_factory):
    """The second has a new version of ada, a newcomer, no bob, and more boards."""
    path = shutil.copytree(after_one_round, tmp_path_factory.mktemp("rounds") / "league")
    with opened(path) as league:
        retire(league, "bob")
    fill_league(path, ["ada", "wild"], 3, round_name="week2")
    return path


@pytest.fixture
def league(after_one_round, tmp_path):
    return shutil.copytree(after_one_round, tmp_path / "league")


@pytest.fixture
def stranger(after_two_rounds, tmp_path):
    """A folder with the revealed site and the whole export."""
    path = shutil.copytree(after_two_rounds, tmp_path / "league")
    with opened(path) as league:
        reveal(league)
        publish(league)
    site = shutil.copytree(path / "leaderboards/local", tmp_path / "stranger")
    (site / "games.jsonl").write_text(export(path))
    return site


def begin(path, round_name, boards=2):
    with opened(path) as league, league.database.writing() as session:
        return plan_run(session, league.settings, boards, SEED, round_name)


def test_a_closed_round_stays_as_it_was_whatever_comes_later(after_one_round, after_two_rounds):
    then = leaderboard_json(table(after_one_round), crosstable=True).json_fields() | {"round": "week1"}
    assert leaderboard_json(table(after_two_rounds, "week1"), crosstable=True).json_fields() == then
    assert export(after_two_rounds, round_name="week1") == export(after_one_round)
    assert published(after_two_rounds, "week1") == published(after_one_round, "week1")
    assert sorted(table(after_two_rounds, "week2").entries) == ["ada@2", "faulty@1", "wild@1"]


def test_more_boards_and_another_schedule_leave_a_round_alone(league):
    games, standings = export(league), published(league, "week1")
    settings = Folder(league).settings_file
    settings.write_text('gauntlet = ["bob"]\n' + settings.read_text())
    shutil.rmtree(league / "leaderboards")
    fill_league(league, [], 4)
    assert (export(league, round_name="week1"), published(league, "week1")) == (games, standings)
    assert verified(league).problems == []


def test_a_round_keeps_a_forfeited_board_that_the_league_no_longer_has(league):
    games = export(league)
    with closing(sqlite3.connect(Folder(league).database)) as database, database:
        forfeited = "(match_id, board) IN (SELECT match_id, board FROM fault)"
        assert database.execute(f"DELETE FROM game WHERE {forfeited}").rowcount == 4
    assert export(league, round_name="week1") == games
    assert verified(league, "week1").problems == []


def test_a_bots_export_has_its_games_and_no_others(after_two_rounds):
    everything = exported_games(after_two_rounds)
    for typed, label, round_name in (
        ("ada", "ada@2", None),
        ("ada@1", "ada@1", None),
        ("ada", "ada@1", "week1"),
    ):
        own = [game for game in everything if label in game["players"]]
        assert own
        assert exported_games(after_two_rounds, typed, round_name) == own
    with pytest.raises(InputError, match="wild did not play in round week1"):
        export(after_two_rounds, "wild", "week1")


def test_an_interrupted_round_goes_on_with_the_versions_that_it_fixed(league):
    begin(league, "week2", boards=3)
    fill_league(league, ["ada", "wild"], 1, published=False)
    assert "round week2 is unfinished" in begin(league, None, boards=1).warnings[0]
    with pytest.raises(InputError, match="round week2 is unfinished"):
        table(league, "week2")

    plan = begin(league, "week2", boards=3)
    assert sorted(plan.entries) == ["ada@1", "bob@1", "faulty@1"]
    assert "ada@2 was entered after round week2 began" in plan.warnings[0]
    with opened(league) as each, pytest.raises(InputError, match="has games to play"):
        close_round(each, "week2")

    with opened(league) as each:
        retire(each, "faulty")
    fill_league(league, [], 3, round_name="week2")
    assert sorted(table(league, "week2").entries) == ["ada@1", "bob@1"]
    assert verified(league).problems == []


def test_starting_another_round_is_refused_while_one_is_unfinished(league):
    begin(league, "wek2")
    with pytest.raises(InputError, match="arena cancel-round wek2"):
        begin(league, "week2")


@pytest.mark.parametrize(
    ("name", "words"), [("week1", "is closed"), ("WEEK1", "is closed"), ("../x", "not a valid name")]
)
def test_a_rounds_name_must_be_new_and_plain(after_one_round, name, words):
    with pytest.raises(InputError, match=words):
        begin(after_one_round, name)


def test_a_misspelt_round_gets_a_suggestion(after_one_round):
    with pytest.raises(InputError, match="did you mean 'week1'"):
        table(after_one_round, "week-1")


def test_the_organiser_verifies_a_round_at_once(after_two_rounds):
    verdict = verified(after_two_rounds, "week1")
    assert (verdict.problems, verdict.caveats, verdict.games) == ([], [], 12)
    assert published(after_two_rounds, "week1")["secret"] is None


def test_an_altered_round_is_named_with_the_league_or_alone(league):
    path = league / "leaderboards/local/rounds/week1/leaderboard.json"
    standings = json.loads(path.read_text())
    standings["standings"][0]["wins"] += 1
    path.write_text(json.dumps(standings))
    for round_name in (None, "week1"):
        [problem] = verified(league, round_name).problems
        assert "week1/leaderboard.json gives" in problem.message


def test_anyone_verifies_every_round_after_the_reveal(stranger):
    verdict = verified_by_a_stranger(stranger)
    assert (verdict.problems, verdict.caveats, len(verdict.checked_against)) == ([], [], 3)
    assert verified_by_a_stranger(stranger, "week1").problems == []

    shutil.copy(stranger / "rounds/week2/leaderboard.json", stranger / "rounds/week1")
    for round_name in (None, "week1"):
        messages = [problem.message for problem in verified_by_a_stranger(stranger, round_name).problems]
        assert any("week1/leaderboard" in message for message in messages)


def test_one_rounds_export_verifies_against_that_round(stranger, after_one_round):
    (stranger / "games.jsonl").write_text(export(after_one_round))
    assert verified_by_a_stranger(stranger, "week1").problems == []
    assert (
        verified_by_a_stranger(stranger, standings=stranger / "rounds/week1/leaderboard.json").problems == []
    )
    assert "add --round and its name: week1, week2" in verified_by_a_stranger(stranger).caveats[-1]
    assert {problem.kind for problem in verified_by_a_stranger(stranger, "week2").problems} == {"left-out"}


def test_the_site_plots_rank_by_round(after_two_rounds):
    ranks = [
        {row["name"]: row["rank"] for row in published(after_two_rounds, name)["standings"]}
        for name in ("week1", "week2")
    ]
    front = (after_two_rounds / "leaderboards/local/index.html").read_text("utf-8")
    assert f"<title>ada: {ranks[0]['ada']} in week1, {ranks[1]['ada']} in week2</title>" in front
    assert f"<title>wild: {ranks[1]['wild']} in week2</title>" in front


def test_the_plot_of_a_large_class_has_the_best_twenty_and_one_row_for_all_below():
    def result(name, order):
        places = {f"b{n}": RoundPlace(f"b{n}@1", at, 2, 0.5, 25, 1) for at, n in enumerate(order, 1)}
        return ClosedRound(1, name, [], {}, 1, 0, places)

    plot = rank_plot([result("one", range(200)), result("two", reversed(range(200)))])
    assert (len(plot.lines), plot.left_out, plot.rows) == (20, 180, 21)
    assert [(stop.rank, stop.y) for stop in plot.lines["b199@1"]] == [(200, "97.62%"), (1, "2.38%")]
