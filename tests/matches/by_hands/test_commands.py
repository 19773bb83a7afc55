"""`--by hands`, `--against`, options and logs, through the real command and real processes."""

import json
import shlex

import pytest

from tests.support.command import Arena
from tests.support.small_bots import stdio_bot

SHORT = ("--max-hands", "2", "--seed", "s", "--jobs", "1")
BY_HANDS = ("--by", "hands", "--max-hands", "2", "--seed", "s")
A_BID_OF_13 = ("--option-b", "bid=13")


@pytest.fixture(scope="module")
def arena(tmp_path_factory):
    folder = tmp_path_factory.mktemp("by-hands")
    start = "print('I bid', os.environ['ARENA_OPTION_BID'], file=sys.stderr)"
    bot = stdio_bot(folder / "bidder", bid="int(os.environ['ARENA_OPTION_BID'])", at_start=start)
    with (bot / "bot.toml").open("a") as manifest:
        manifest.write("[options]\nbid = 2\n")
    return Arena(folder, TMPDIR=str(tmp_path_factory.mktemp("tmp")))


def test_a_better_bot_is_found_by_hands_with_the_decision_and_an_example(arena):
    text = arena(
        "compare", "./bidder", "./bidder", *A_BID_OF_13, "--by", "hands", *SHORT, "--high", 70
    ).stdout
    lines = text.splitlines()
    assert lines[0].startswith("./bidder against ./bidder[bid=13], by hands: 32 boards")
    assert lines[-1].startswith("./bidder is better than ./bidder[bid=13]: it wins more than 50% of games")
    assert [line.split()[0] for line in lines if "2, not 13" in line] == ["Bid"]
    command = next(line for line in lines if "arena replay" in line)
    assert "bid 26" in arena(*shlex.split(command)[1:]).stdout


@pytest.mark.slow
def test_a_match_by_hands_is_the_same_with_any_jobs_and_tables_and_records_its_whole_games(arena):
    match = "match", "./bidder", "./bidder", "--option-a", "bid=3", "--boards", 6, *BY_HANDS
    result = arena.json(*match, "--jobs", 1, "--record", "whole.jsonl")
    assert result == arena.json(*match, "--jobs", 2, "--tables", 1)
    games = [json.loads(line) for line in (arena.folder / "whole.jsonl").read_text().splitlines()]
    assert [(game["leg"], len(game["hands"])) for game in games] == [(leg, 2) for leg in (0, 0, 1, 1, 0, 0)]
    assert (result["by"], result["bots"]) == ("hands", ["./bidder[bid=3]", "./bidder"])
    assert 12 + result["deals_compared"] <= result["hands_played"] <= 12 + 2 * result["deals_compared"]
    (bid,) = result["decisions"]
    assert result["win_rate"] == pytest.approx(0.5 + bid["gain"], abs=2e-6)
    assert result["interval"][0] < result["win_rate"] < result["interval"][1]


@pytest.mark.slow
def test_a_forfeit_by_hands_is_a_lost_game_and_can_be_replayed(arena):
    done = arena(
        "match", "./bidder", "./bidder", "--option-a", "bid=14", "--boards", 2, "--by", "hands", *SHORT
    )
    assert "chance of winning a game: 0.0%" in done.stdout
    command = next(line for line in done.stderr.splitlines() if "arena replay" in line).partition(": ")[2]
    assert "(./bidder[bid=14]) forfeits at turn" in arena(*shlex.split(command)[1:]).stdout


@pytest.mark.slow
def test_against_a_third_bot_both_get_the_same_seats_and_deals(arena):
    against = "--against", "./bidder", "--option-a", "bid=1", *A_BID_OF_13, "--record", "third.jsonl"
    result = arena.json("compare", "./bidder", "./bidder", *against, *SHORT, "--max-boards", 4, status=1)
    games = [json.loads(line) for line in (arena.folder / "third.jsonl").read_text().splitlines()]
    assert len(games) == 8
    for ours, theirs in zip(games[::2], games[1::2], strict=True):
        assert [bot.replace("bid=1]", "bid=13]") for bot in ours["players"]] == theirs["players"]
        assert [hand["deal"] for hand in ours["hands"]] == [hand["deal"] for hand in theirs["hands"]]
    won = sum(game["winning_partnership"] == game["leg"] for game in games[::2]) / 4
    assert (result["against"], result["verdict"]) == ("./bidder", "undecided")
    assert (result["win_rates_against"], result["difference"]["gain"]) == ([won, 0], won)


@pytest.mark.slow
def test_each_process_has_a_log_and_a_trace(arena):
    arena(
        "match", "./bidder", "./bidder", *A_BID_OF_13, "--boards", 1, *SHORT, "--log-dir", "logs", "--trace"
    )
    logs = arena.folder / "logs"
    assert {file.name: file.read_text() for file in logs.glob("*.log")} == {
        f"{name}-{number}.log": f"I bid {bid}\n"
        for name, bid in (("bidder", 2), ("bidder_bid=13", 13))
        for number in (1, 2, 3, 4)
    }
    hello, welcome, *rest = map(json.loads, (logs / "bidder-1.jsonl").read_text().splitlines())
    assert ([*hello], welcome["welcome"]["rules"]["max_hands"]) == (["hello"], 2)
    assert [each["request"]["id"] for each in rest[::2]] == [
        each["reply"]["request_id"] for each in rest[1::2]
    ]
    assert rest[1]["reply"]["answers"][0]["bid"] == 2


@pytest.mark.slow
def test_a_wrong_option_or_a_trace_with_no_folder_is_refused(arena):
    assert "did you mean 'bid'" in arena.error("check", "./bidder", "--option", "bids=3")
    assert "add --log-dir DIR" in arena.error("match", "greedy", "greedy", "--trace")


@pytest.mark.slow
def test_in_a_leagues_folder_a_match_says_how_to_get_its_rules(arena, tmp_path):
    (tmp_path / "league.toml").write_text('[rules]\npreset = "low-club"\nmax_hands = 1\n')
    match = "-C", tmp_path, "match", "./bidder", "./bidder", "--boards", 1, "--jobs", 1, "--seed", "s"
    word = arena(*match, "--max-hands", 1).stderr
    assert word.startswith("These games do not use the rules in")
    assert arena(*match, *shlex.split(word.partition("give: ")[2])).stderr == ""
