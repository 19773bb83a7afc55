"""What `match`, `compare`, `tune` and `submit --to` tell an author, and what they spare them."""

import re
import socket

import pytest

from arena.cli.match_options import note_other_rules
from arena.cli.progress import GamesProgress
from arena.league.folder import Folder
from arena.rules.ruleset import CLASSIC
from arena.server.client import Client
from arena.user_messages.errors import MachineError
from tests.support.command import Arena
from tests.support.small_bots import sdk_bot, stdio_bot

SHORT = ("--max-hands", 1, "--seed", "s", "--jobs", 1)


@pytest.fixture
def arena(tmp_path):
    return Arena(tmp_path / "work", XDG_CACHE_HOME=str(tmp_path / "cache"))


@pytest.mark.slow
@pytest.mark.parametrize(("by", "boards"), [("games", 5), ("hands", 35)])
def test_an_undecided_comparison_goes_on_unless_a_bot_has_changed(arena, tmp_path, by, boards):
    bids = tmp_path / "bids"
    counting = f"if 'bid' in turn: open({str(bids)!r}, 'a').write('.')"
    stdio_bot(arena.folder / "new", bid=2, before_move=counting)
    stdio_bot(arena.folder / "old")

    def compared(boards):
        bids.write_text("")
        options = "--by", by, "--high", 50.1, "--record", "games.jsonl", "--max-boards", boards
        result = arena.json("compare", "./new", "./old", *SHORT, *options, status=1)
        return result, (arena.folder / "games.jsonl").read_text(), len(bids.read_text())

    *straight, bids_in_all = compared(boards)
    bids_at_first = compared(boards - 2)[2]
    *resumed, bids_in_the_rest = compared(boards)
    assert (resumed[0]["boards"], resumed[1]) == (boards, straight[1])
    assert 0 < bids_in_the_rest < bids_at_first
    if by == "games":
        assert (resumed, bids_at_first + bids_in_the_rest) == (straight, bids_in_all)
        stdio_bot(arena.folder / "new", bid=1, before_move=counting)
        assert compared(6)[2] == 6 * 4


@pytest.mark.slow
def test_forfeits_are_in_the_result_and_an_illegal_move_has_its_own_turns_output(arena):
    cheating = """\
        print("thinking of", view.hand[0], "with", len(view.hand))
        if len(view.hand) == 5 and view.hand[0] not in view.legal: return view.hand[0]
        return __import__("numpy").random.default_rng(view.seed).choice(view.legal)"""
    sdk_bot(arena.folder / "cheat.py", before_play=cheating)
    done = arena("match", "./cheat.py", "random", *SHORT, "--boards", 10)
    assert re.search(r"this includes (\d+) forfeits: \1 by \./cheat\.py \(illegal\)\n", done.stdout)
    played = re.search(r"it played (\w\w)", done.stderr)[1]
    assert re.findall("thinking of.*", done.stderr) == [f"thinking of {played} with 5"]


@pytest.mark.slow
def test_a_tuning_that_ends_where_it_began_confirms_nothing(arena):
    with (stdio_bot(arena.folder / "deaf") / "bot.toml").open("a") as manifest:
        manifest.write("[options]\nunused = 5\n")
    tune = "tune", "./deaf", *SHORT, "--option", "unused=0..10", "--max-hands-played", 32
    assert arena(*tune).stdout.endswith("No change: the best values are the ones that it started with.\n")
    assert arena.json(*tune)["confirmation"]["hands_played"] == 0


def test_the_advice_on_a_leagues_rules_names_what_differs(tmp_path, capsys):
    (tmp_path / "league.toml").write_text("")
    note_other_rules(Folder(tmp_path), CLASSIC.adjusted(max_hands=1))
    said = capsys.readouterr().err
    assert f"max_hands is 1 here and {CLASSIC.max_hands} there" in said
    assert said.endswith("leave out your own options on the rules, and give: --rules classic\n")


def test_progress_has_one_measure():
    lines = []
    GamesProgress(300, lambda line, _: lines.append(line)).advance(267)
    assert lines == ["89% of 300 games played"]


@pytest.mark.parametrize("scheme", ["socks5", "socks"])
def test_a_proxy_that_cannot_be_used_is_named(monkeypatch, scheme):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{deaf.getsockname()[1]}"
        monkeypatch.setenv("ALL_PROXY", f"{scheme}://{address}")
        with pytest.raises(MachineError, match="unset ALL_PROXY"):
            Client(f"http://{address}", "token").me()
