import json

import pytest

from arena.analysis import sample
from arena.analysis.bot_report import read_report
from arena.cli.terminal import show
from arena.league.folder import Folder
from arena.league.opening import open_league
from arena.report.json.bot_report import report_json
from arena.report.text.bot_report import report_text
from arena.user_messages.errors import InputError
from tests.support.command import Arena
from tests.support.filled_league import fill_league

pytestmark = pytest.mark.xdist_group("bot-report")

RULES = {"rules.preset": "low-club", "rules.max_hands": 4}


@pytest.fixture(scope="module")
def league(tmp_path_factory):
    """Mixed partnerships, in which ada@2 has replaced ada@1."""
    path = tmp_path_factory.mktemp("league")
    fill_league(path, ["ada", "bob", "faulty", "wild"], 5, RULES | {"partnerships": "mixed"}, published=False)
    fill_league(path, ["ada"], 5, seconds_a_move=0.004)
    return path


@pytest.fixture(scope="module")
def games(league):
    return Arena(league).games()


def read(path, bot):
    with open_league(Folder(path)) as opened:
        return read_report(opened, bot)


def report(path, bot):
    return json.loads(report_json(*read(path, bot)).json_text())


def test_a_reports_results_are_the_leaderboards(league):
    published = json.loads((league / "leaderboards/local/leaderboard.json").read_text())
    results = ("games", "wins", "draws", "losses", "win_rate", "interval")
    assert len(published["standings"]) == 4
    for standing in published["standings"]:
        its = report(league, standing["name"])
        assert all(its[key] == standing[key] for key in ("bot", "rank", "rating", "faults", *results))
        assert {row["opponent"]: [row[key] for key in results] for row in its["by_opponent"]} == {
            cell["opponent"]: [cell[key] for key in results]
            for cell in published["crosstable"]
            if cell["bot"] == standing["bot"]
        }


def test_the_bids_and_the_leagues_average_are_those_of_the_exported_games(league, games):
    bids = [
        (bot, bid)
        for game in games
        if "ada@1" not in game["players"]
        for hand in game["hands"]
        if len(hand["plays"]) == 52
        for bot, bid in zip(game["players"], hand["bids"], strict=True)
    ]
    own = [bid for bot, bid in bids if bot == "wild@1"]
    printed = Arena(league).json("report", "wild")
    assert (printed["format_version"], printed["sample"]["complete"]) == (1, True)
    assert printed["figures"]["nils_tried"] == {
        "value": round(own.count(0) / len(own), 6),
        "league_average": round(sum(bid == 0 for _, bid in bids) / len(bids), 6),
        "out_of": len(own),
    }
    assert {row["bid"]: row["mean_tricks"]["out_of"] for row in printed["by_bid"]} == {
        bid: own.count(bid) for bid in own
    }


def test_results_are_split_by_partner_and_by_version(league):
    ada = report(league, "ada")
    assert {row["partner"] for row in ada["by_partner"]} == {"bob@1", "faulty@1", "wild@1"}
    assert sum(row["wins"] for row in ada["by_partner"]) == ada["wins"]
    assert [row["bot"] for row in ada["by_version"]] == ["ada@2", "ada@1"]


def test_a_replaced_version_has_a_report_and_no_rank(league):
    old, as_listed = report(league, "ada@1"), report(league, "ada")["by_version"][1]
    assert old["rank"] is None
    assert old["games"] == as_listed["games"] > 0
    assert old["sample"]["hands_played"] > 0


def test_faults_are_counted_by_kind_in_the_games_that_are_rated(league, games):
    rated = sum(bool(game["fault"]) for game in games if "ada@1" not in game["players"])
    assert 0 < rated < sum(bool(game["fault"]) for game in games)
    assert report(league, "faulty")["faults_by_kind"] == {"timeout": rated}
    assert report(league, "bob")["faults_by_kind"] == {}


def test_time_a_move_stands_beside_the_leagues(league):
    time = report(league, "ada")["figures"]["seconds_a_move"]
    assert time["value"] == 0.004
    assert time["league_average"] == pytest.approx((0.004 + 3 * 0.0025) / 4)


def test_the_tables_name_every_part_and_keep_a_bots_output_out(league, capsys):
    show(report_text(*read(league, "faulty")))
    printed = capsys.readouterr().out
    for words in (
        "Contracts made",
        "Tricks taken",
        "Bags a hand",
        "nils covered",
        "nils broken",
        "Against",
        "With",
    ):
        assert words in printed
    assert "arena logs faulty@1" in printed
    assert "private" not in printed


def test_past_the_bound_play_comes_from_a_stated_sample_and_results_stay_exact(league, monkeypatch, capsys):
    whole = report(league, "faulty")
    monkeypatch.setattr(sample, "SAMPLE_HANDS", 45)
    part = report(league, "faulty")
    assert not part["sample"]["complete"]
    assert 0 < part["sample"]["hands_played"] < whole["sample"]["hands_played"]
    assert all(
        part[key] == whole[key] for key in ("games", "wins", "faults", "faults_by_kind", "by_opponent")
    )
    show(report_text(*read(league, "faulty")))
    assert f"the first {part['sample']['boards']} boards of each match" in capsys.readouterr().out


@pytest.mark.slow
def test_a_bot_with_no_games_is_told_how_to_get_some(arena):
    arena("init")
    assert "arena run-league" in arena("report", "careful").stdout
    assert report(arena.folder, "careful")["figures"]["contracts_made"]["value"] is None


@pytest.mark.parametrize(
    ("typed", "fix"), [("adda", "did you mean 'ada'"), ("ada@3", "ada@2"), ("./bot.py", "arena submit")]
)
def test_what_is_not_an_entry_is_refused_with_a_fix(league, typed, fix):
    with pytest.raises(InputError, match=fix):
        read(league, typed)
