"""league.toml and bot.toml as people save them."""

import os
import re

import pytest

from arena.bots.sources.manifest import read_manifest
from arena.league.folder import Folder
from arena.league.locked_settings import lock_settings
from arena.league.names import checked_name
from arena.league.opening import init_league, open_league
from arena.league.settings import TEMPLATE, Settings, changed
from arena.user_messages.errors import InputError
from tests.support.random_league import play


def settings_from(tmp_path, content):
    (tmp_path / "league.toml").write_bytes(content if isinstance(content, bytes) else content.encode())
    return Folder(tmp_path).read_settings()[1]


def test_the_template_gives_the_defaults(tmp_path):
    assert settings_from(tmp_path, TEMPLATE) == Settings()


def test_a_file_from_notepad_is_read(tmp_path):
    text = "\ufeff# Zoë's league\r\nboards = 1_000\r\n\t[ rules ]\r\ntarget = 300  \r\n[sandbox]\r\ncpus = 2"
    settings = settings_from(tmp_path, text)
    assert (settings.boards, settings.rules.resolved().target, settings.sandbox.cpus) == (1000, 300, 2)


def test_a_flag_is_saved_with_the_comments_kept():
    text, settings = changed("boards = 5  # enough\n", {"clock.move_ms": 7, "name": None}, "league.toml")
    assert (settings.clock.move_ms, settings.boards, "# enough" in text) == (7, 5, True)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("bords = 5", "unknown key 'bords'; did you mean 'boards'?"),
        ("Boards = 5", "did you mean 'boards'?"),
        ("[clock]\nmove-ms = 5", "unknown key 'clock.move-ms'; did you mean 'move_ms'?"),
        ("[rule]\ntarget = 5", "did you mean 'rules'?"),
        ("target = 300", "it belongs under [rules]"),
        ("[sandbox]\nboards = 5", "it belongs above the first [table]"),
        ('rules = "low-club"', "'rules' should be a heading, [rules], with keys such as preset"),
        ('boards = "20"', "not '20'; write it with no quotes"),
        ('[sandbox]\nmemory_mb = "512m"', "no quotes or unit"),
        ("name = 2026", 'put it in "quotes"'),
        ("boards = 0", "'boards' should be greater than or equal to 1, not 0"),
        ("boards = true", "'boards' should be a valid integer"),
        ("[sandbox]\ncpus = nan", "'sandbox.cpus' should be"),
        ('partnerships = "Teams"', "should be 'twins', 'mixed' or 'teams', not 'Teams'"),
        ('teams = ["a", "b"]', "'teams' should be a list of lists"),
        ('teams = [["a", "b"], ["b", "a"]]', "lists b and a twice"),
        ('name = "../up"', "not a valid name"),
        ("name = club", 'in `name = club`; text needs "quotes"'),
        ("reference_bots = False", "true and false are in lower case"),
        ("name = \u201cclub\u201d", "retype the left double quotation mark"),
        ("boards =\u00a05", "retype the no-break space"),
        ("```toml\nboards = 5\n```", "line 1, column 1) in ````toml`"),
        ("boards = 5\nboards = 6\n", "Cannot overwrite a value (at line 2"),
        ('title = "Zoë"'.encode("cp1252"), "save it as UTF-8"),
        pytest.param("a = " + "[" * 5000, "nested too deeply", id="nested"),
        pytest.param("boards = " + "9" * 5000, "not valid TOML", id="long number"),
        pytest.param("#" * 300_000, "over the limit of 256 KiB", id="large"),
    ],
)
def test_a_mistake_in_league_toml_is_named_with_its_fix(tmp_path, content, words):
    with pytest.raises(InputError, match=re.escape(words)) as error:
        settings_from(tmp_path, content)
    assert "league.toml" in str(error.value)


def test_a_pipe_in_place_of_the_file_is_refused_and_not_waited_for(tmp_path):
    os.mkfifo(tmp_path / "league.toml")
    with pytest.raises(InputError, match="not an ordinary file"):
        Folder(tmp_path).read_settings()


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("", "needs a bot.toml with the bot's `command`"),
        ('comand = ["x"]', "did you mean 'command'?"),
        ('command = "python bot.py"', 'should be a list, such as ["python", "bot.py"]'),
        ("command = []", "at least 1 item"),
        (
            'command = ["x"]\n[env]\nLEVEL = 3',
            "'env.LEVEL' should be a valid string, not 3; put it in \"quotes\"",
        ),
        ('command = ["x"]\n[env]\nA = "b"\ntransport = "stdio"', "'transport' is under [env]; move it above"),
        ('command = ["C:\\Users\\ada\\bot.exe"]', "write each \\ twice"),
    ],
)
def test_a_mistake_in_bot_toml_is_named_with_its_fix(tmp_path, content, words):
    (tmp_path / "bot.toml").write_text(content)
    with pytest.raises(InputError, match=re.escape(words)):
        read_manifest(tmp_path)


@pytest.mark.parametrize("name", ["", "a" * 41, "-a", "=1+1", "a b", "a@1", "a+b", "a/b", "a\n", "zoë"])
def test_a_name_that_could_mean_something_else_somewhere_is_refused(name):
    assert checked_name("A" * 38 + "-_")
    with pytest.raises(ValueError, match="up to 40 letters"):
        checked_name(name)


@pytest.fixture(scope="module")
def league_with_games(tmp_path_factory):
    folder = Folder(tmp_path_factory.mktemp("league"))
    init_league(folder, {"rules.max_hands": 1})
    play(folder.path, boards=1, publishing=False)
    return folder


def settle(folder, changes, seed=None):
    with open_league(folder) as league, league.database.writing() as session:
        lock_settings(session, folder.read_settings(changes)[1], seed)


@pytest.mark.parametrize(
    ("changes", "seed", "words"),
    [
        ({"rules.target": 300}, None, "rules cannot change (target was 500, not 300)"),
        ({"rules.preset": "low-club"}, None, "rules cannot change"),
        ({"clock.move_ms": 5}, None, "clock cannot change (move_ms was 100, not 5)"),
        ({}, "another", "seed cannot change"),
    ],
)
def test_the_rules_clock_and_seed_of_a_league_with_games_cannot_change(
    league_with_games, changes, seed, words
):
    with pytest.raises(InputError, match=re.escape(words) + ".*init --from"):
        settle(league_with_games, changes, seed)


def test_other_settings_may_change_and_so_may_all_of_them_before_the_first_game(league_with_games, tmp_path):
    settle(league_with_games, {"boards": 7, "sandbox.memory_mb": 64, "rules.target": 500})
    init_league(Folder(tmp_path), {})
    settle(Folder(tmp_path), {"rules.target": 300}, "one")
    settle(Folder(tmp_path), {"clock.move_ms": 5}, "two")


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("target = 0", "'rules.target' should be greater than or equal to 1, not 0"),
        ("nil_bonus = 10_001", "'rules.nil_bonus' should be less than or equal to 10000, not 10001"),
        ('max_hands = "5"', "'rules.max_hands' should be a valid integer, not '5'; write it with no quotes"),
        ("blind_nil = 1", "'rules.blind_nil' should be a valid boolean, not 1"),
        ('first_trick = "lowest_club"', "should be 'lead' or 'lowest-club', not 'lowest_club'"),
        ("nil_bonsu = 5", "unknown key 'rules.nil_bonsu'; did you mean 'nil_bonus'?"),
    ],
)
def test_a_mistake_in_a_rule_is_named_with_what_is_allowed(tmp_path, line, words):
    with pytest.raises(InputError, match=re.escape(words)):
        settings_from(tmp_path, f"[rules]\n{line}")


@pytest.mark.parametrize("preset", ["classic", "low-club"])
def test_the_comment_on_the_preset_is_true_whichever_is_chosen(preset):
    text, _ = changed(TEMPLATE, {"rules.preset": preset}, "league.toml")
    assert f'preset = "{preset}"  # "classic" or "low-club"' in text.splitlines()
