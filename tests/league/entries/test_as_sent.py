"""Bots as people send them, entered with no sandbox."""

import json
import subprocess
import sys

import pytest

from arena.bots.program import runnable
from arena.bots.sources.entry_files import entry_program
from arena.bots.sources.resolver import program_from_code
from arena.league.course.retiring import reinstate, retire
from arena.league.entries.prune import prune
from arena.league.entries.submission import Submission
from arena.league.entries.submit import submit
from arena.league.folder import Folder
from arena.league.opening import open_league
from arena.store.submissions import all_receipts
from arena.user_messages.errors import InputError
from tests.support.command import REPOSITORY
from tests.support.packed import contents, git, publish_wheel, written, zipped
from tests.support.small_bots import sdk_bot, stdio_bot


@pytest.fixture
def league(tmp_path):
    return Folder(tmp_path / "league")


def trust(league, source, name=None, **more):
    return submit(league, Submission(str(source), name, trusted=True), **more)


def test_a_zip_a_wrapper_and_a_repository_of_one_bot_are_the_same_entry(league, tmp_path):
    bot = stdio_bot(tmp_path / "wrapper" / "ada")
    written(tmp_path, {"sent.zip": zipped(contents(bot, "ada-main/"))})
    first = trust(league, tmp_path / "sent.zip").entry
    assert (first.label, trust(league, bot.parent).entry) == ("ada@1", first)

    for arguments in ["init"], ["add", "."], ["commit", "-m", "first"]:
        git(bot, *arguments)
    copied = trust(league, f"git+{bot.as_uri()}", "bob")
    assert (copied.commit, copied.identical_to) == (git(bot, "rev-parse", "HEAD"), ["ada"])
    with open_league(league) as opened, opened.database.reading() as session:
        assert all_receipts(session)[-1].commit == copied.commit


def test_an_error_names_what_was_sent_and_not_the_arenas_copy(league, tmp_path):
    sent = written(tmp_path, {"ada.zip": zipped({"in/bot.toml": "comand = []"})}) / "ada.zip"
    with pytest.raises(InputError) as raised:
        trust(league, sent)
    assert str(raised.value).startswith(f"{sent}/in/bot.toml: unknown key 'comand'")


@pytest.mark.parametrize(
    ("command", "files", "advice"),
    [
        (["./run.sh"], {"run.sh": "#!/bin/sh\r\n"}, "run.sh has Windows line ends (CRLF); save it with LF"),
        (["run.sh"], {"run.sh": "#!/bin/sh\n"}, 'in bot.toml write ["./run.sh"]'),
        (["./bot"], {}, "could not run ./bot: No such file or directory; install what is missing, or mend"),
        (["sh", "-c", "no-such-tool"], {}, "install what is missing, or mend the `command` in bot.toml"),
        (["python bot.py"], {"bot.py": ""}, 'write each word apart: ["python", "bot.py"]'),
        (
            ["python3", "bot.py"],
            {"bot.py": "from random import Random", "random.py": ""},
            "the bot's own random.py hides the Python module of the same name; rename it",
        ),
    ],
)
def test_a_common_mistake_gets_its_cause_and_its_fix(league, tmp_path, command, files, advice):
    bot = written(tmp_path / "ada", files | {"bot.toml": f"command = {json.dumps(command)}"})
    assert advice in trust(league, bot).reason


def test_a_random_py_beside_a_bot_of_the_sdk_is_named(league, tmp_path):
    sdk_bot(written(tmp_path / "ada", {"random.py": ""}) / "bot.py")
    assert "random.py hides the Python module" in trust(league, tmp_path / "ada").reason


def test_python3_means_what_python_does():
    assert (
        runnable(("python3", "bot.py"), None)
        == runnable(("python", "bot.py"), None)
        == (sys.executable, "bot.py")
    )


def test_on_windows_a_relative_command_is_looked_for_in_the_bots_folder(tmp_path, monkeypatch):
    monkeypatch.setattr("arena.bots.program.sys", type("Windows", (), {"platform": "win32"}))
    assert runnable(("out/bot", "-v"), tmp_path) == (str(tmp_path / "out" / "bot"), "-v")


@pytest.mark.slow
def test_a_retired_entry_comes_back_by_name_even_beside_a_folder_of_that_name(league, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    first = trust(league, stdio_bot(tmp_path / "mybot")).entry
    with open_league(league) as opened:
        retire(opened, "mybot")
    stdio_bot(tmp_path / "mybot", bid=4)
    assert submit(league, Submission("mybot")).entry == first


@pytest.mark.slow
def test_packages_are_installed_and_an_entry_keeps_the_versions_that_it_had(index, league, tmp_path):
    publish_wheel(index, "tally", "1.0", requires=["marks"])
    publish_wheel(index, "marks", "3.0")
    bot = stdio_bot(tmp_path / "ada", at_start="import marks, tally")
    written(bot, {"requirements.txt": "\ufeff# mine\r\nTally >= 1  # counts\r\nspades-arena==0.1.0\r\n"})
    submitted = trust(league, bot)
    assert submitted.packages == ["marks==3.0", "tally==1.0"]

    def version_seen(program):
        command = [sys.executable, "-S", "-c", "import tally; print(tally.VERSION, end='')"]
        return subprocess.run(command, env=program.env, capture_output=True, text=True, check=True).stdout

    publish_wheel(index, "tally", "2.0")
    (tmp_path / "cache").rename(tmp_path / "lost")
    assert version_seen(entry_program(league.bots_folder, submitted.entry)) == "1.0"
    assert version_seen(program_from_code(str(bot), None)) == "2.0"


@pytest.mark.slow
def test_an_arena_that_uv_tool_installed_has_no_pip_and_still_installs_packages(tmp_path, monkeypatch):
    from uv import find_uv_bin

    git(tmp_path, "clone", REPOSITORY, "clone")
    monkeypatch.setenv("UV_TOOL_DIR", str(tmp_path / "tools"))
    monkeypatch.setenv("UV_TOOL_BIN_DIR", str(tmp_path / "bin"))
    subprocess.run(
        [find_uv_bin(), "tool", "install", "--python", sys.executable, tmp_path / "clone"], check=True
    )
    assert not list((tmp_path / "tools").glob("*/lib/*/site-packages/pip"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    bot = written(stdio_bot(tmp_path / "ada", at_start="import iniconfig"), {"requirements.txt": "iniconfig"})
    subprocess.run([tmp_path / "bin" / "arena", "check", bot, "--rules", "classic"], cwd=tmp_path, check=True)


@pytest.mark.slow
def test_the_versions_of_a_trusted_bot_share_a_large_file(league, tmp_path):
    written(tmp_path / "ada", {"model": bytes(5 * 2**20)})
    entries = [trust(league, stdio_bot(tmp_path / "ada", bid=bid)).entry for bid in (1, 2)]
    first, second = (league.bots_folder / each.location / "source" / "model" for each in entries)
    assert first.samefile(second)
    with open_league(league) as opened:
        assert prune(opened).freed_bytes < 100_000
    assert (first.exists(), second.read_bytes()) == (False, bytes(5 * 2**20))


@pytest.mark.slow
def test_prune_frees_what_is_out_of_play_and_nothing_that_an_entry_in_play_shares(arena, tmp_path):
    league = Folder(arena.folder)
    entries = [trust(league, stdio_bot(tmp_path / "ada", bid=bid)).entry for bid in (1, 2, 3)]
    submit(league, Submission("ada@1", "copy"))
    assert arena.json("prune", "--dry-run")["pruned"] == ["ada@2"]
    with open_league(league) as opened:
        assert all((league.bots_folder / each.location).exists() for each in entries)
        retire(opened, "ada")
        assert prune(opened, dry_run=True).pruned == ["ada@2", "ada@3"]
        pruned = prune(opened)
        assert pruned.pruned == ["ada@2", "ada@3"]
        assert [(league.bots_folder / each.location).exists() for each in entries] == [True, False, False]
        with pytest.raises(InputError, match="freed by `arena prune`; submit its source again"):
            reinstate(opened, "ada")

        def meanwhile(stage):
            if stage == "checking":
                with pytest.raises(InputError, match="a bot is being submitted"):
                    prune(opened)

        assert trust(league, tmp_path / "ada", reached=meanwhile).entry.label == "ada@4"
