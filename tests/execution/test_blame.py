"""What goes wrong on the organiser's machine costs no bot a game."""

import os
import signal
import sys

import pytest

from arena.bots.running import memory
from arena.bots.running.process import BotProcess
from arena.user_messages.errors import MachineError
from tests.support.command import Arena
from tests.support.slowed_league import await_progress, stored
from tests.support.small_bots import sdk_bot, stdio_bot

RUN = ("run-league", "--boards", 1, "--max-hands", 1, "--jobs", 1)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["a,b", "a:b %41?#"])
def test_bots_play_whatever_the_temporary_folder_is_called(tmp_path, name):
    (tmp_path / name).mkdir()
    arena = Arena(tmp_path / "league", TMPDIR=str(tmp_path / name))
    arena("match", "random", "greedy", *RUN[1:], "--record", "games")
    assert (arena.folder / "games").read_text().count('"fault":null') == 2


def test_a_colon_in_the_temporary_folder_does_not_break_the_sandbox(engine, tmp_path):
    (tmp_path / "a:b").mkdir()
    arena = Arena(tmp_path / "league", TMPDIR=str(tmp_path / "a:b"))
    assert "passed" in arena("check", sdk_bot(tmp_path / "bot.py"), "--sandbox", "--rules", "classic").stdout


@pytest.mark.slow
@pytest.mark.parametrize("command", ['"mypython"', '"env", "mypython"'], ids=["itself", "env"])
def test_a_program_missing_from_the_path_stops_the_run_and_stores_nothing(tmp_path, command):
    (tools := tmp_path / "tools").mkdir()
    (tools / "mypython").symlink_to(sys.executable)
    bot = stdio_bot(tmp_path / "ada")
    (bot / "bot.toml").write_text(f'command = [{command}, "-S", "bot.py"]\ntransport = "stdio"\n')
    mended = Arena(tmp_path / "league", PATH=f"{tools}{os.pathsep}{os.environ['PATH']}")
    mended("init", "--no-reference-bots")
    mended("submit", bot, "--trusted", "--name", "ada")
    mended("submit", stdio_bot(tmp_path / "bob"), "--trusted")

    stopped = Arena(mended.folder)(*RUN, status=3).stderr
    assert "ada@1 cannot be run on this machine" in stopped
    assert "mypython" in stopped
    assert stored(mended) == 0
    mended(*RUN)
    assert [game["fault"] for game in mended.games()] == [None, None]


@pytest.mark.slow
def test_what_a_bot_printed_outlasts_an_interruption(arena, tmp_path):
    chatter = "print('thinking hard', file=sys.stderr, flush=True); time.sleep(0.002)"
    arena("init", "--no-reference-bots")
    for name in "ada", "bob":
        arena("submit", stdio_bot(tmp_path / name, before_reply=chatter), "--trusted")
    with arena.start(*RUN, "--boards", 200, "--tables", 1) as run:
        await_progress(arena, run)
        run.send_signal(signal.SIGTERM)
        run.communicate()
    assert run.returncode == 130
    assert "thinking hard" in arena("logs", "ada").stdout


def test_a_bot_that_the_kernel_ends_for_want_of_memory_is_not_blamed(tmp_path, monkeypatch):
    (counts := tmp_path / "vmstat").write_text("pgfault 9\noom_kill 3\n")
    monkeypatch.setattr(memory, "_KERNEL_COUNTS", counts)
    bot = BotProcess(["sh", "-c", "kill -9 $$"], os.environ, None, "grpc")
    bot.popen.wait()
    assert "was killed by signal 9" in bot.cause_of_death()
    counts.write_text("pgfault 9\noom_kill 4\n")
    with pytest.raises(MachineError, match="ran out of memory"):
        bot.cause_of_death()
