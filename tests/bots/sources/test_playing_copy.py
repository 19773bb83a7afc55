"""`match`, `compare` and `tune` play the bot that they started with."""

import json
from pathlib import Path

import pytest

from arena.bots.sources.resolver import program_from_code
from tests.support.packed import written
from tests.support.small_bots import stdio_bot


def copy_of(path):
    return program_from_code(str(path), None, as_copy=True)


def test_an_edit_or_a_new_build_does_not_reach_the_copy_and_caches_are_not_copied(tmp_path):
    manifest = 'command = ["out/release/bot", "dist/main.js"]\nignore = ["out", "dist", "logs"]'
    own = ["src/bot.rs", "data/weights", "out/release/bot", "dist/main.js", "dist/cards.js"]
    others = ["out/release/deps/large", "logs/1", "../common/cards"]
    bot = written(tmp_path / "bot", {"bot.toml": manifest, **dict.fromkeys(own + others, "old")})
    program = copy_of(bot)
    written(bot, dict.fromkeys(own + others, "new"))
    assert [name for name in own + others if (program.folder / name).read_text() == "old"] == own


def test_all_that_was_built_is_copied_if_the_command_does_not_say_what_it_runs(tmp_path):
    manifest = 'command = ["sh", "run.sh"]\nbuild = ["true"]\nignore = ["out"]'
    program = copy_of(written(tmp_path, {"bot.toml": manifest, "out/bot": "old"}))
    written(tmp_path, {"out/bot": "new"})
    assert (program.folder / "out" / "bot").read_text() == "old"


def test_the_digest_changes_with_the_source_and_not_with_its_build(tmp_path):
    bot = written(
        tmp_path, {"bot.toml": 'command = ["out/bot"]\nignore = ["out"]', "out/bot": "1", "src": "1"}
    )
    first = copy_of(bot).digest
    assert copy_of(written(bot, {"out/bot": "2"})).digest == first
    assert copy_of(written(bot, {"src": "2"})).digest != first


def test_a_lone_file_takes_its_modules_and_the_files_that_it_names(tmp_path):
    own, others = ["cards.py", "lib/__init__.py", "weights.npz"], ["film.mp4", "photos/1.jpg"]
    written(tmp_path, {"bot.py": "load('weights.npz')", **dict.fromkeys(own + others, "old")})
    program = copy_of(tmp_path / "bot.py")
    written(tmp_path, dict.fromkeys(own + others, "new"))
    assert program.command == ("python", str(program.folder / "bot.py"))
    assert [name for name in own + others if (program.folder / name).read_text() == "old"] == own


@pytest.mark.slow
def test_a_match_ignores_an_edit_and_keeps_the_edit_and_what_the_bot_wrote(arena, tmp_path):
    bot = arena.folder / "bot"
    start = f"open({str(bot / 'bid')!r}, 'w').write('9'); open('profile', 'w').write(os.getcwd())"
    start += "; open('../beside', 'w')"
    written(stdio_bot(bot, bid="int(open('bid').read())", at_start=start), {"bid": "2"})
    arena("match", "./bot", "./bot", "--boards", 1, "--max-hands", 1, "--jobs", 1, "--record", "games.jsonl")
    games = map(json.loads, (arena.folder / "games.jsonl").read_text().splitlines())
    assert {bid for game in games for bid in game["hands"][0]["bids"]} == {2}
    assert (bot / "bid").read_text() == "9"
    assert (arena.folder / "beside").exists()
    assert not Path((bot / "profile").read_text()).exists()
