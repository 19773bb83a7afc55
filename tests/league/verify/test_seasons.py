"""What is published, closing a league, and starting the next."""

import hashlib
import json
import shutil

import pytest

from arena.bots.entry import Entry
from arena.league.course.retiring import retire
from arena.league.entries.submission import Submission
from arena.league.entries.submit import submit
from arena.league.entries.versions import enter, known_entries
from arena.league.folder import Folder
from arena.league.opening import open_league
from arena.league.seasons import init_from, reveal
from arena.store.league_state import league_state
from arena.store.matches import count_games
from arena.user_messages.errors import InputError, MachineError
from tests.support.command import QUICK, Arena
from tests.support.random_league import play
from tests.support.small_bots import stdio_bot


def published(path):
    return json.loads((path / "leaderboards/local/leaderboard.json").read_text())


def secret_of(path):
    with open_league(Folder(path)) as league, league.database.reading() as session:
        return league_state(session).secret.hex()


def keep(path, name, kind, location, *files):
    for file in (Folder(path).bots_folder / location / file for file in files):
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(location)
    with open_league(Folder(path)) as league, league.database.writing() as session:
        enter(
            session,
            Entry(
                name=name, version=1, kind=kind, digest=location, source_digest=location, location=location
            ),
        )


def test_the_standings_commit_to_the_secret_and_nothing_published_holds_it(league):
    secret, table = secret_of(league), published(league)
    assert (table["secret"], table["secret_hash"]) == (
        None,
        hashlib.sha256(bytes.fromhex(secret)).hexdigest(),
    )
    files = [path for path in (league / "leaderboards").rglob("*") if path.is_file()]
    assert files
    assert not [path for path in files if secret.encode() in path.read_bytes()]


def test_the_standings_show_when_entries_and_board_counts_changed(league):
    with open_league(Folder(league)) as opened:
        retire(opened, "random")
    play(league, boards=4)
    table = published(league)
    assert [tuple(event.values()) for event in table["history"][3:]] == [
        ("submit", "tactician@1", 0),
        ("schedule", "twins", 0),
        ("boards", "3", 0),
        ("retire", "random@1", 36),
        ("boards", "4", 36),
    ]
    [retired] = [entry for entry in table["entries"] if entry["status"] == "retired"]
    assert (retired["bot"], retired["digest"][:7]) == ("random@1", "sha256:")


def test_reveal_prints_the_secret_and_publishes_it(league):
    assert Arena(league)("reveal").stdout == secret_of(league) + "\n"
    assert published(league)["secret"] == secret_of(league)
    assert published(league)["history"][-1]["kind"] == "reveal"


def test_a_revealed_league_takes_no_game_entry_or_retirement(league):
    with open_league(Folder(league)) as opened:
        assert reveal(opened) == reveal(opened)
        for change in (
            lambda: play(league, boards=4),
            lambda: retire(opened, "random"),
            lambda: submit(Folder(league), Submission("searcher")),
        ):
            with pytest.raises(InputError, match=r"closed; start the next with .* init --from"):
                change()


@pytest.mark.slow
def test_a_running_league_is_not_revealed(league):
    with open_league(Folder(league)) as opened, opened.running():
        assert "already running" in Arena(league).error("reveal")
        with opened.database.reading() as session:
            assert not league_state(session).revealed


def test_the_next_season_has_the_playing_entries_and_settings_a_new_secret_and_no_games(league, tmp_path):
    keep(league, "ada", "trusted", "old", "source/bot.py")
    keep(league, "ada", "trusted", "new", "source/bot.py", "built/bot")
    keep(league, "box", "image", "boxed", "image.tar")
    keep(league, "gone", "image", "dropped", "image.tar")
    with open_league(Folder(league)) as opened:
        retire(opened, "gone")
        retire(opened, "random")
        reveal(opened)
    final = Folder(tmp_path / "final")
    entries = init_from(final, Folder(league), {"name": "final"})

    assert [entry.label for entry in entries] == ["ada@2", "box@1", "careful@1", "greedy@1", "tactician@1"]
    files = {
        path.relative_to(final.bots_folder).as_posix()
        for path in final.bots_folder.rglob("*")
        if path.is_file()
    }
    assert files == {"new/source/bot.py", "boxed/image.tar"}
    assert secret_of(final.path) != secret_of(league)
    with open_league(final) as opened, opened.database.reading() as session:
        assert (opened.settings.name, opened.settings.rules.preset) == ("final", "low-club")
        assert (count_games(session), league_state(session).revealed) == (0, False)
    assert [entry.label for entry in known_entries(final) if entry.retired] == ["random@1"]


def test_the_next_season_can_leave_the_reference_bots_behind(league, tmp_path):
    keep(league, "box", "image", "boxed", "image.tar")
    init_from(Folder(tmp_path / "final"), Folder(league), {"reference_bots": False})
    assert [entry.label for entry in known_entries(Folder(tmp_path / "final"))] == ["box@1"]


def test_a_season_that_cannot_start_leaves_nothing(league, tmp_path):
    with pytest.raises(InputError, match="already a league"):
        init_from(Folder(league), Folder(league), {})
    with pytest.raises(InputError, match="there is no league in"):
        init_from(Folder(tmp_path / "final"), Folder(tmp_path / "nowhere"), {})
    keep(league, "box", "image", "lost")
    with pytest.raises(MachineError, match="the files of box@1 are missing"):
        init_from(Folder(tmp_path / "final"), Folder(league), {})
    assert not (tmp_path / "final").exists()


@pytest.mark.slow
def test_a_league_is_moved_revealed_verified_by_a_stranger_and_followed_by_a_final(arena, tmp_path):
    # Its build leaves its own path behind, as a virtual environment or CMake does.
    built = stdio_bot(tmp_path / "built", at_start="assert os.path.isdir(open('where').read())")
    with (built / "bot.toml").open("a") as file:
        file.write("""build = ["python", "-c", "import os; open('where', 'w').write(os.getcwd())"]\n""")
    arena("init", "--no-reference-bots")
    for bot in built, stdio_bot(tmp_path / "low", pick=0):
        arena("submit", bot, "--trusted")
        shutil.rmtree(bot)
    arena("run-league", "--boards", 2, *QUICK)

    moved = Arena(arena.folder.rename(tmp_path / "moved"))
    moved("run-league", "--boards", 3, *QUICK)
    secret = moved("reveal").stdout.strip()
    assert "Verified 6 games" in moved("verify").stdout

    stranger = Arena(tmp_path / "stranger")
    (stranger.folder / "games.jsonl").write_text(moved("export").stdout)
    assert "Verified in part" in stranger("verify", "games.jsonl", "--secret", secret).stdout
    shutil.copy(moved.folder / "leaderboards/local/leaderboard.json", stranger.folder)
    assert "Verified 6 games" in stranger("verify", "games.jsonl", "--secret", secret).stdout

    final, earlier = Arena(tmp_path / "final"), published(moved.folder)
    final("init", "--from", moved.folder)
    shutil.rmtree(moved.folder)
    later = final.json("run-league", "--boards", 1, "--jobs", 1)
    assert later["secret_hash"] != earlier["secret_hash"]
    assert {(row["bot"], row["digest"], row["faults"]) for row in later["standings"]} == {
        (row["bot"], row["digest"], row["faults"]) for row in earlier["standings"]
    }
    assert [row["faults"] for row in later["standings"]] == [0, 0]
