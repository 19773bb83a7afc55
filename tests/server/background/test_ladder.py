"""The ladder plays by itself, and the commands keep working beside it."""

import csv
import json

import psutil
import pytest

from arena.bots.sandbox.limits import Sandbox
from arena.league.folder import Folder
from arena.league.opening import init_league
from arena.server.background.slots import Slots, divide
from tests.support.command import Arena
from tests.support.server import QUICK_LEAGUE, served
from tests.support.small_bots import stdio_bot, thinker
from tests.support.waiting import eventually


def says(boss, words):
    return eventually(lambda: words in boss.get("/organiser").text)


@pytest.mark.slow
def test_a_season_is_run_from_the_pages_and_the_commands_together(arena, tmp_path):
    with served(arena, "--trusted", "--jobs", 1) as server:
        boss, ada = server.entrant("boss", organiser=True), server.entrant("ada")
        says(boss, "league needs two bots, and this has 0")
        ada.submit(stdio_bot(tmp_path / "ada"))
        arena("submit", stdio_bot(tmp_path / "bob", bid=4), "--trusted")
        assert server.finished("ada@1", "bob@1")["games"] == 4
        eventually((arena.folder / "leaderboards/local/index.html").exists)

        boss.fill("/organiser/pause", paused="yes")
        says(boss, "Paused")
        assert ada.submit(stdio_bot(tmp_path / "ada", bid=2))["bot"] == "ada@2"
        assert boss.fill("/organiser/rounds", name="week-1").status_code == 303
        assert "still being played" in boss.fill("/organiser/rounds", name="week-2").text
        assert ada.submit(stdio_bot(tmp_path / "ada", bid=1))["bot"] == "ada@3"
        assert len(arena.games()) == 4
        boss.fill("/organiser/pause", paused="no")
        server.finished("ada@3", "bob@1")
        closed = arena.json("leaderboard", "--round", "week-1")
        assert sorted(each["bot"] for each in closed["standings"]) == ["ada@2", "bob@1"]
        assert boss.get("/organiser/grades.csv").text == arena("grades").stdout
        assert "week-1_rank" in next(csv.reader(arena("grades").stdout.splitlines()))
        eventually(lambda: ada.get("/api/v1/bots/ada@1").json()["rank"] is None)

        boss.fill("/organiser/entrants/bob/retire")
        eventually(lambda: "bob" not in ada.get("/api/v1/leaderboard").text)
        arena("reinstate", "bob")
        server.finished("ada@3", "bob@1")
        arena("prune")

        secret = arena("reveal", "--yes").stdout.strip()
        eventually(lambda: secret in ada.get("/").text)
        assert ada.upload(tmp_path / "ada").json()["reason"] == "this league is closed"
        (tmp_path / "leaderboard.json").write_bytes(ada.get("/leaderboard.json").content)
        (tmp_path / "games.jsonl").write_text(arena("export").stdout)
        assert Arena(tmp_path).json("verify", "games.jsonl")["verified"]


@pytest.mark.slow
def test_the_ladder_stores_the_games_that_run_league_does(arena, tmp_path):
    changes = {"partnerships": "mixed", "boards": 12}
    init_league(Folder(arena.folder), QUICK_LEAGUE | changes)
    for bid in range(1, 5):
        arena("submit", stdio_bot(tmp_path / f"bids{bid}", bid=bid), "--trusted")
    arena("backup", tmp_path / "twin")
    with served(arena, "--trusted", "--jobs", 3) as server:
        server.finished(*(f"bids{bid}@1" for bid in range(1, 5)))
    (twin := Arena(tmp_path / "twin"))("run-league")
    assert arena("export").stdout == twin("export").stdout


@pytest.mark.slow
def test_a_busy_ladder_gives_way_to_a_command_and_can_be_backed_up(arena, tmp_path):
    with served(arena, "--trusted", boards=100_000) as server:
        boss, ada = server.entrant("boss", organiser=True), server.entrant("ada")
        ada.submit(thinker(tmp_path / "ada", bid_ms=5))
        boss.submit(stdio_bot(tmp_path / "boss"))
        eventually(lambda: ada.get("/api/v1/me").json()["rank"])
        assert ada.get("/api/v1/me").json()["provisional"]
        eventually(lambda: 'class="provisional"' in ada.get("/").text)
        assert "already being served" in arena.error("serve", "--trusted", "--port", 0)

        before = ada.get("/api/v1/leaderboard").json()["games"]
        arena("backup", tmp_path / "copy")
        assert "already exists" in arena.error("backup", tmp_path / "copy")
        arena("run-league", "--boards", 1)
        after = len(arena.games())
        eventually(lambda: ada.get("/api/v1/leaderboard").json()["games"] > after)

    restored = Arena(tmp_path / "copy")
    assert restored.json("verify")["games"] >= before > 0
    arena.folder.rename(tmp_path / "lost")
    with served(restored, "--trusted") as server:
        again = server.stranger(cookies=ada.cookies)
        again.headers["Authorization"] = f"Bearer {ada.token}"
        assert again.get("/uploads/1/file").status_code == 200
        games = again.get("/api/v1/leaderboard").json()["games"]
        eventually(lambda: again.get("/api/v1/leaderboard").json()["games"] > games)
        assert again.get("/api/v1/bots/ada").json()["faults"] == 0


@pytest.mark.slow
def test_a_broken_entry_a_broken_file_or_a_dead_process_stops_nothing_else(arena, tmp_path):
    arena("init", "--no-reference-bots", "--max-hands", 1)
    arena("submit", stdio_bot(tmp_path / "lost"), "--trusted")
    (files,) = (arena.folder / ".arena/bots").glob("*/source")
    files.rename(tmp_path / "moved")
    with served(arena, "--trusted", afresh=True) as server:
        boss = server.entrant("boss", organiser=True)
        server.set(server__private=True)
        assert server.stranger().get("/").status_code == 303
        good = (settings := arena.folder / "league.toml").read_text()
        settings.write_text(good + "[oops")
        says(boss, "not valid TOML")
        assert server.stranger().get("/").status_code == 303
        settings.write_text(good)

        tasks = psutil.Process(server.process.pid).children()
        assert len(tasks) >= 3
        for child in tasks:
            child.kill()
        for bid, name in enumerate(("ada", "bob"), 1):
            server.entrant(name).submit(stdio_bot(tmp_path / name, bid=bid))
        eventually(lambda: boss.get("/api/v1/leaderboard").json()["games"] == 200)
        says(boss, "the files of lost@1 are missing")
        assert {player for game in arena.games() for player in game["players"]} == {"ada@1", "bob@1"}


@pytest.mark.cluster
def test_the_ladder_plays_on_dask(arena, tmp_path):
    from distributed import LocalCluster

    options = {"n_workers": 1, "threads_per_worker": 2, "host": "127.0.0.1", "dashboard_address": None}
    with (
        LocalCluster(**options) as cluster,
        served(arena, "--trusted", "--cluster", cluster.scheduler_address) as server,
    ):
        for bid, name in enumerate(("ada", "bob"), 2):
            server.entrant(name).submit(stdio_bot(tmp_path / name, bid=bid))
        table = server.finished("ada@1", "bob@1")
        assert cluster.scheduler.n_tasks > 0
    assert (table["games"], [each["faults"] for each in table["standings"]]) == (4, [0, 0])
    assert json.loads(arena("verify", "--format", "json").stdout)["verified"]


@pytest.mark.parametrize(
    ("jobs", "memory_mb", "slots"),
    [
        (8, 16_000, Slots(7, 12_928, False)),
        (1, 16_000, Slots(1, 16_000, True)),
        (2, 5000, Slots(1, 5000, True)),
    ],
)
def test_a_build_takes_one_of_the_jobs_and_its_share_of_the_memory(jobs, memory_mb, slots):
    assert divide(jobs, memory_mb, Sandbox(), None) == slots
