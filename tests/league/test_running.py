"""The organiser's path, through the real command, with real bot processes."""

import csv
import io
import itertools
import json
import shutil
from collections import Counter

import pytest

from tests.support.command import Arena
from tests.support.small_bots import stdio_bot

pytestmark = pytest.mark.xdist_group("league")

RUN = ("run-league", "--jobs", "1", "--boards")


def test_a_league_plays_rates_and_publishes(league):
    printed = league(*RUN, 3).stdout
    table = league.json("leaderboard")
    standings = table["standings"]

    assert [each["rank"] for each in standings] == [1, 2, 3, 4]
    assert standings[-1]["bot"] == "dee@1", "it bids 14 with its twin"
    assert [each["rating"] for each in standings] == sorted(
        (each["rating"] for each in standings), reverse=True
    )
    for each in standings:
        assert each["games"] == each["wins"] + each["draws"] + each["losses"] == 18
        assert each["rating"] == pytest.approx(each["mu"] - 3 * each["sigma"], abs=1e-5)
        assert each["interval"][0] <= each["win_rate"] <= each["interval"][1]
        assert each["bot"] in printed

    published = league.folder / "leaderboards" / "local"
    assert json.loads((published / "leaderboard.json").read_text())["standings"] == standings
    as_csv = league("leaderboard", "--format", "csv").stdout
    assert as_csv == (published / "leaderboard.csv").read_text()
    assert [row["bot"] for row in csv.DictReader(io.StringIO(as_csv))] == [each["bot"] for each in standings]
    assert (
        league("leaderboard", "--crosstable", "--format", "markdown").stdout
        == (published / "crosstable.md").read_text()
    )

    games = league.games()
    assert len(games) == len({game["id"] for game in games}) == 36
    for first, second in zip(games[::2], games[1::2], strict=True):
        assert (first["leg"], second["leg"], first["board"]) == (0, 1, second["board"])
        assert first["players"] == second["players"][1:] + second["players"][:1]
        assert first["hands"][0]["deal"] == second["hands"][0]["deal"]
    assert len({json.dumps(game["hands"][0]["deal"]) for game in games}) == 18, "each match has its own deals"


@pytest.mark.slow
def test_jobs_tables_and_extending_change_no_byte(league, tmp_path):
    other = Arena(shutil.copytree(league.folder, tmp_path / "other"))
    league("run-league", "--seed", "s", "--boards", 4, "--jobs", 2, "--tables", 256)
    other(*RUN, 1, "--seed", "s")
    assert "Playing 36 games" in other(*RUN, 4, "--tables", 1).stderr
    assert other("export").stdout == league("export").stdout
    assert other.json("leaderboard") == league.json("leaderboard")


@pytest.mark.slow
def test_a_run_plays_only_what_is_missing_as_bots_come_and_go(league, tmp_path):
    league("retire", "dee")
    assert "Playing 12 games in 3 matches" in league(*RUN, 2).stderr
    assert "Nothing to play" in league(*RUN, 2).stderr

    assert "Entered ada@2" in league("submit", stdio_bot(tmp_path / "ada", bid=1), "--trusted").stdout
    assert "Playing 8 games in 2 matches" in league(*RUN, 2).stderr

    league("retire", "bob")
    assert "no new version" in league("submit", "dee").stdout
    dry_run = league.json(*RUN, 2, "--dry-run")
    assert (dry_run["missing_games"], dry_run["unfinished_matches"]) == (8, 2)
    assert dry_run["estimated_seconds"] > 0

    table = league.json(*RUN, 2)
    assert {each["bot"]: each["games"] for each in table["standings"]} == {"ada@2": 8, "cy@1": 8, "dee@1": 8}
    assert len(league.games()) == 28, "older games are kept"
    assert {each["bot"]: each["status"] for each in league.json("bots")["entries"]} == {
        "ada@1": "replaced",
        "ada@2": "playing",
        "bob@1": "retired",
        "cy@1": "playing",
        "dee@1": "playing",
    }


@pytest.mark.slow
def test_in_mixed_each_bot_partners_each_other(league):
    table = league.json(*RUN, 2, "--partnerships", "mixed")
    partners = Counter(frozenset(game["players"][::2]) for game in league.games())
    assert len(partners) == 6
    assert set(partners.values()) == {2}
    assert [each["games"] for each in table["standings"]] == [12] * 4
    assert 'partnerships = "mixed"' in (league.folder / "league.toml").read_text()


@pytest.mark.slow
def test_teams_play_as_the_organiser_names_them(league):
    settings = league.folder / "league.toml"
    text = settings.read_text().replace('partnerships = "twins"', 'partnerships = "teams"\nteams = TEAMS')
    settings.write_text(text.replace("TEAMS", '[["ada", "dee"], ["bob", "cyy"]]'))
    assert "'cyy', which is not entered; did you mean 'cy'?" in league.error(*RUN, 1)

    settings.write_text(text.replace("TEAMS", '[["ada", "dee"], ["bob", "cy"]]'))
    league(*RUN, 1)
    assert [game["players"] for game in league.games()] == [
        ["ada@1", "bob@1", "dee@1", "cy@1"],
        ["bob@1", "ada@1", "cy@1", "dee@1"],
    ]


@pytest.mark.slow
def test_a_dry_run_in_an_empty_folder_makes_nothing(arena):
    assert "1,200 games in 6 matches to play: about" in arena("run-league", "--dry-run").stdout
    assert list(arena.folder.iterdir()) == []


@pytest.mark.slow
@pytest.mark.parametrize(("rules", "boards"), [("classic", 12), ("low-club", 60)])
def test_each_reference_bot_clearly_beats_the_next(arena, rules, boards):
    arena("run-league", "--rules", rules, "--boards", boards, "--seed", "ladder", "--jobs", 1)
    table = arena.json("leaderboard", "--crosstable")
    ladder = [each["bot"] for each in table["standings"]]
    assert ladder == ["tactician@1", "careful@1", "greedy@1", "random@1"]
    low = {(cell["bot"], cell["opponent"]): cell["interval"][0] for cell in table["crosstable"]}
    assert all(low[pair] > 0.5 for pair in itertools.pairwise(ladder))
    assert [each["faults"] for each in table["standings"]] == [0] * 4
