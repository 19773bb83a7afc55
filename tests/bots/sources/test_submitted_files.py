"""Folders from strangers."""

import os

import pytest

from arena.bots.sources import snapshot as snapshots
from arena.bots.sources.snapshot import snapshot
from arena.user_messages.errors import InputError
from tests.support.small_bots import stdio_bot


@pytest.fixture
def bot(tmp_path):
    return stdio_bot(tmp_path / "bot")


def files_in(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


def test_a_copy_leaves_out_a_leagues_files_and_what_is_ignored(bot, tmp_path):
    for name in (
        ".arena/league.db",
        "league.toml",
        "leaderboards/a",
        "deep/.git/HEAD",
        "target/out",
        "deep/kept",
    ):
        (bot / name).parent.mkdir(parents=True, exist_ok=True)
        (bot / name).touch()
    with (bot / "bot.toml").open("a") as file:
        file.write('ignore = ["./target/"]')
    snapshot(bot, tmp_path / "copy", 1)
    assert files_in(tmp_path / "copy") == {"bot.py", "bot.toml", "deep/kept"}


def test_the_digest_follows_the_content_and_not_the_times(bot, tmp_path):
    first = snapshot(bot, tmp_path / "1", 1)
    os.utime(bot / "bot.py", (0, 0))
    assert snapshot(bot, tmp_path / "2", 1) == first
    (bot / "bot.py").write_text("")
    assert snapshot(bot, tmp_path / "3", 1) != first


def test_the_sandboxs_user_can_read_a_copy_whatever_the_umask(bot, tmp_path):
    usual = os.umask(0o077)
    try:
        snapshot(bot / "bot.py", tmp_path / "copy", 1)
    finally:
        os.umask(usual)
    assert [path.stat().st_mode & 0o777 for path in (tmp_path / "copy").iterdir()] == [0o644, 0o644]


@pytest.mark.parametrize("target", ["../private", ".arena/league.db", ".", "nothing"])
def test_a_link_to_anything_but_the_bots_own_file_is_refused(bot, tmp_path, target):
    (bot / ".arena").mkdir()
    for file in tmp_path / "private", bot / ".arena/league.db":
        file.touch()
    (bot / "link").symlink_to(target)
    with pytest.raises(InputError, match="is a link"):
        snapshot(bot, tmp_path / "copy", 1)


def test_a_folder_past_a_limit_is_refused_before_anything_is_copied(bot, tmp_path, monkeypatch):
    with (bot / "weights").open("wb") as file:
        file.truncate(2**30)
    with pytest.raises(InputError, match="over the limit of 1 MB"):
        snapshot(bot, tmp_path / "copy", 1)
    bot.joinpath(*"d" * 65).mkdir(parents=True)
    with pytest.raises(InputError, match="nested over 64 deep"):
        snapshot(bot, tmp_path / "copy", 1)
    monkeypatch.setattr(snapshots, "MAX_FILES", 10)
    with pytest.raises(InputError, match="holds over 10 files"):
        snapshot(bot, tmp_path / "copy", 1)
    assert not (tmp_path / "copy").exists()


def test_an_empty_folder_is_kept_and_a_virtual_environment_is_left_out_and_named(bot, tmp_path):
    (bot / "data").mkdir()
    (bot / "venv" / "lib").mkdir(parents=True)
    (bot / "venv" / "pyvenv.cfg").touch()
    (bot / "venv" / "lib64").symlink_to("lib")
    notes = []
    with_data = snapshot(bot, tmp_path / "copy", 1, notes.append)
    assert {path.name for path in (tmp_path / "copy").iterdir()} == {"bot.py", "bot.toml", "data"}
    assert notes == ["venv/ is a virtual environment, and is left out. List packages in requirements.txt."]
    (bot / "data").rmdir()
    assert snapshot(bot, tmp_path / "again", 1) != with_data


def test_a_bot_toml_that_is_a_link_to_anothers_file_is_never_quoted(bot, tmp_path):
    (tmp_path / "private").write_text("swordfish swordfish")
    (bot / "bot.toml").unlink()
    (bot / "bot.toml").symlink_to("../private")
    with pytest.raises(InputError, match="is a link") as raised:
        snapshot(bot, tmp_path / "copy", 1)
    assert "swordfish" not in str(raised.value)
