"""When a folder's `build` runs."""

import logging
import shutil

import pytest

from arena.bots.sources import build_runner
from arena.bots.sources.manifest import build
from arena.user_messages.errors import InputError

SCRIPT = """\
import pathlib, sys
with open("../builds", "a") as log:
    log.write("x")
pathlib.Path("out").mkdir(exist_ok=True)
pathlib.Path("out/bot").write_text(source := pathlib.Path("src/source").read_text())
sys.exit("\\x1b[31mline 1:\\x1b[0m nonsense" if source == "nonsense" else 0)
"""


def bot(tmp_path, settings='build_stamp = "out/arena.stamp"'):
    folder = tmp_path / "bot"
    (folder / "src").mkdir(parents=True)
    (folder / "src" / "source").write_text("first")
    (folder / "src" / "spare").write_text("")
    (folder / "build.py").write_text(SCRIPT)
    (folder / "bot.toml").write_text(
        f'command = ["out/bot"]\nbuild = ["python", "-S", "build.py"]\nignore = ["out"]\n{settings}\n'
    )
    return folder


def builds_after_another(folder):
    build(folder, "./bot")
    return len((folder.parent / "builds").read_text())


def test_with_no_stamp_the_build_runs_every_time(tmp_path):
    folder = bot(tmp_path, "")
    assert [builds_after_another(folder) for _ in range(2)] == [1, 2]


@pytest.mark.parametrize(
    "change",
    [
        lambda folder: (folder / "src" / "source").write_text("second"),
        lambda folder: (folder / "src" / "new").touch(),
        lambda folder: (folder / "src" / "spare").unlink(),
        lambda folder: shutil.rmtree(folder / "out"),
    ],
    ids=["an edit", "a new file", "a deleted file", "a clean"],
)
def test_a_stamp_skips_the_build_until_something_changes(tmp_path, change):
    folder = bot(tmp_path)
    assert [builds_after_another(folder) for _ in range(2)] == [1, 1]
    change(folder)
    assert [builds_after_another(folder) for _ in range(2)] == [2, 2]


def test_a_failed_build_shows_its_output_and_is_never_taken_as_done(tmp_path):
    folder = bot(tmp_path)
    (folder / "src" / "source").write_text("nonsense")
    for _ in range(2):
        with pytest.raises(InputError, match=r"cannot build \./bot") as raised:
            build(folder, "./bot")
        assert raised.value.details == "line 1: nonsense\n"


def test_a_stamp_cannot_be_one_of_the_bots_own_files(tmp_path):
    with pytest.raises(InputError, match="build_stamp"):
        build(bot(tmp_path, 'build_stamp = "src/source"'), "./bot")


def test_a_missing_toolchain_is_named(tmp_path):
    (tmp_path / "bot.toml").write_text('command = ["bot"]\nbuild = ["no-such-compiler"]\n')
    with pytest.raises(InputError, match=r"cannot run `no-such-compiler` .* is it installed\?"):
        build(tmp_path, "./bot")


def test_a_long_build_shows_its_latest_line_while_it_runs(tmp_path, monkeypatch, caplog):
    folder, seen = bot(tmp_path), tmp_path / "seen"
    (folder / "build.py").write_text(
        "import os, time\n"
        "print('first\\n\\x1b[32mCompiling\\x1b[0m cards\\n', flush=True)\n"
        "deadline = time.monotonic() + 60\n"
        "while not os.path.exists('../seen') and time.monotonic() < deadline: time.sleep(0.01)\n"
    )

    def let_it_end(record):
        if record.getMessage().endswith(" s  Compiling cards"):
            seen.touch()
        return True

    monkeypatch.setattr(build_runner, "_SECONDS_BETWEEN_NOTES", 0.02)
    monkeypatch.setattr(caplog.handler, "filters", [let_it_end])
    with caplog.at_level(logging.INFO, "arena"):
        build(folder, "./bot")
    assert caplog.messages[0] == "Building ./bot ..."
    assert seen.exists()
