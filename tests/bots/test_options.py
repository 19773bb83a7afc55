"""Options in bot.toml, and how a bot is given them."""

import json

import pytest

from arena.bots.options import environment, read_settings
from arena.bots.program import LocalProgram, options_in_label, with_options
from arena.bots.sources.manifest import read_manifest
from arena.sdk import option
from arena.user_messages.errors import InputError
from tests.support.small_bots import sdk_bot

DECLARED = {"depth": 3, "caution": 0.6, "bold": False, "style": "calm"}


def manifest_with(folder, lines):
    (folder / "bot.toml").write_text(f'command = ["python", "bot.py"]\n{lines}\n')
    return read_manifest(folder)


def test_the_sdk_reads_back_each_kind_of_value(tmp_path, monkeypatch):
    manifest = manifest_with(tmp_path, '[options]\ndepth = 4\ncaution = 1e-7\nbold = true\nstyle = "a b"')
    for variable, value in environment(manifest.options).items():
        monkeypatch.setenv(variable, value)
    assert [option(name, default) for name, default in DECLARED.items()] == [4, 1e-7, True, "a b"]
    assert option("undeclared", 7) == 7
    with pytest.raises(ValueError, match="'caution' is '1e-07', which is no int"):
        option("caution", 1)


@pytest.mark.parametrize(
    ("lines", "complaint"),
    [
        ("options = 3", r"a heading, \[options\]"),
        ("[options]\nnil-risk = 1", "'nil-risk' is not a name"),
        ("[options]\ndepth = 1\nDepth = 2", "differ only in case"),
        ("[options]\ndepth = [1]", "'depth' must be a finite number"),
        ("[options]\ndepth = nan", "'depth' must be a finite number"),
        ('[options]\nstyle = "a\\u0000"', "'style' must be"),
        ('[options]\ntransport = "stdio"', r"'transport' is under \[options\]"),
    ],
)
def test_an_option_that_no_bot_could_be_given_is_refused(tmp_path, lines, complaint):
    with pytest.raises(InputError, match=complaint):
        manifest_with(tmp_path, lines)


def test_a_typed_value_takes_the_kind_of_its_default():
    typed = ["DEPTH=5", "caution=1", "bold=True", "style=x=y"]
    assert environment(read_settings(DECLARED, typed, "mine")) == {
        "ARENA_OPTION_DEPTH": "5",
        "ARENA_OPTION_CAUTION": "1.0",
        "ARENA_OPTION_BOLD": "true",
        "ARENA_OPTION_STYLE": "x=y",
    }


@pytest.mark.parametrize(
    ("typed", "complaint"),
    [
        ("depth", "NAME=VALUE"),
        ("dept=1", "did you mean 'depth'"),
        ("depth=1.5", "a whole number, not '1.5'; to allow fractions, write its default as 3.0"),
        ("caution=inf", "takes a number"),
        ("bold=1", "true or false"),
    ],
)
def test_a_wrong_setting_names_the_fix(typed, complaint):
    with pytest.raises(InputError, match=complaint):
        read_settings(DECLARED, [typed], "mine")


def test_an_image_keeps_its_defaults_and_takes_other_values(one_engine, arena):
    (folder := arena.folder / "boxed").mkdir()
    sdk_bot(folder / "bot.py", before_bid="return option('bid', 1)")
    manifest_with(folder, "[options]\nbid = 4")
    flags = "--sandbox", "--option-a", "bid=5", "--boards", 1, "--max-hands", 1, "--jobs", 1
    arena("match", "./boxed", "./boxed", *flags, "--record", "games.jsonl")
    game = json.loads((arena.folder / "games.jsonl").read_text().splitlines()[0])
    assert game["hands"][0]["bids"] == [5, 4, 5, 4]


def test_options_are_read_back_from_a_label_even_with_commas_in_a_text():
    declared = {"depth": 1, "weights": "a=1"}
    label, _ = with_options(
        "./[old]/bot", LocalProgram(("bot",), options=declared), ["weights=a=2,b=]", "depth=3"]
    )
    assert options_in_label(label, declared) == ["depth=3", "weights=a=2,b=]"]
    assert options_in_label("./bot[caution=0.5,depth=3]", declared) == ["depth=3"]
    assert options_in_label("./[old]/bot", declared) == []
