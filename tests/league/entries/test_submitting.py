import os
import subprocess
from datetime import UTC, datetime, timedelta

import pytest

from tests.support.command import REPOSITORY
from tests.support.filled_league import fill_league
from tests.support.small_bots import sdk_bot, stdio_bot

EXAMPLE = REPOSITORY / "docker" / "example-bot"


@pytest.mark.slow
def test_an_entry_is_pinned_to_what_was_submitted(arena, tmp_path):
    arena("init", "--no-reference-bots", "--max-hands", "1")
    folder = stdio_bot(tmp_path / "ada", bid=2)
    first = arena.json("submit", folder, "--trusted")
    assert arena.json("submit", folder, "--trusted") == {**first, "check": None}

    stdio_bot(folder, bid=5)
    arena("submit", folder, "--trusted", "--name", "bob")
    stdio_bot(folder, bid=9)
    arena("run-league", "--boards", 1, "--jobs", 1)
    assert arena.games()[0]["hands"][0]["bids"] == [2, 5, 2, 5]


@pytest.mark.slow
def test_a_note_is_listed_with_its_versions_date_and_is_never_published(arena, tmp_path):
    arena("init", "--no-reference-bots", "--max-hands", "1")
    arena("submit", stdio_bot(tmp_path / "ada"), "--trusted", "-m", "first thoughts")
    arena("submit", tmp_path / "ada", "--trusted", "-m", "secret\nplan \x1b[2J")
    arena("submit", tmp_path / "ada", "--trusted")
    assert "shorten it" in arena.error("submit", tmp_path / "ada", "--trusted", "-m", "x" * 201)
    [entry] = arena.json("bots")["entries"]
    assert entry["note"] == r"secret plan \x1b[2J"
    entered = datetime.fromisoformat(entry["entered_at"])
    assert abs(datetime.now(UTC) - entered) < timedelta(hours=1)
    assert f"{entered.astimezone():%Y-%m-%d %H:%M}  secret plan" in arena("bots").stdout
    site = fill_league(arena.folder, ["bob"], 1)
    assert [file for file in site.rglob("*.*") if "secret plan" in file.read_text("utf-8")] == []


def test_a_bot_that_fails_its_trial_leaves_no_trace(arena, tmp_path):
    done = arena("submit", sdk_bot(tmp_path / "ada.py", before_bid="return 14"), "--trusted", status=1)
    assert "bid 14, but a bid runs from 0 (nil) to 13" in done.stdout
    assert list(arena.folder.iterdir()) == []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["submit", "./missing.py"], "no file or folder ./missing.py"),
        (["submit", "greedy", "--name", "=cmd"], "'=cmd' is not a valid name"),
        (["submit", "greedy", "--name", "tactician"], "'tactician' is the arena's own"),
        (["submit", "attach", "--name", "ada"], "attached bot cannot be submitted"),
        (["submit", "docker://ada", "--trusted"], "an image always runs in the sandbox"),
        (["match", "tactitian", "greedy"], "'tactitian'; did you mean 'tactician'?"),
        (["match", "greedy", "random", "--record", "no/folder/games.jsonl"], "no/folder/games.jsonl"),
        (["run-league", "--boards", "0"], "--boards"),
        (["init", "--rules", "clasic"], "'clasic'"),
        (["leaderboard"], "there is no league in"),
    ],
)
def test_a_mistake_gets_one_line_that_names_it_and_changes_nothing(arena, arguments, named):
    assert named in arena.error(*arguments)
    assert list(arena.folder.iterdir()) == []


def test_the_example_bot_is_the_one_in_the_readme():
    assert (EXAMPLE / "bot.py").read_text() in (REPOSITORY / "README.md").read_text()


def test_every_kind_of_container_is_entered_and_ranked(engine, arena, tmp_path):
    def run(*arguments):
        subprocess.run([engine, *map(str, arguments)], check=True, capture_output=True)

    image = f"localhost/spades-arena-test-{os.getpid()}"
    arena("init", "--no-reference-bots", "--max-hands", "1")
    arena("base-image")
    run("build", "--tag", image, EXAMPLE)
    run("save", "--output", tmp_path / "bot.tar", image)
    try:
        by_name = arena.json("submit", image, "--name", "image")
    finally:
        run("rmi", image)
    saved = arena.json("submit", tmp_path / "bot.tar", "--name", "archive")
    assert saved["digest"] == by_name["digest"]
    assert f"has no image '{image}'" in arena.error("submit", image, "--name", "gone"), "loading sets no tag"

    arena("submit", EXAMPLE, "--name", "folder")
    assert "no new version" in arena("submit", EXAMPLE, "--name", "folder").stdout
    arena("submit", sdk_bot(tmp_path / "lone.py", at_start="assert os.getuid() == 65534"))

    standings = arena.json("run-league", "--boards", 2, "--jobs", 1)["standings"]
    assert {each["name"]: (each["games"], each["faults"]) for each in standings} == dict.fromkeys(
        ["image", "archive", "folder", "lone"], (12, 0)
    )
