"""`submit --option`: the values are a part of the version."""

import json

import pytest

from tests.support.small_bots import stdio_bot


@pytest.fixture(autouse=True)
def bidder(arena):
    bot = stdio_bot(arena.folder / "bidder", bid="int(os.environ['ARENA_OPTION_BID'])")
    with (bot / "bot.toml").open("a") as manifest:
        manifest.write("[options]\nbid = 2\n")


def first_bids(arena, *league):
    arena(*league, "run-league", "--boards", 1, "--jobs", 1)
    games = map(json.loads, arena(*league, "export").stdout.splitlines())
    return {
        bot: bid for game in games for bot, bid in zip(game["players"], game["hands"][0]["bids"], strict=True)
    }


@pytest.mark.slow
def test_other_values_make_a_new_version_which_plays_with_them_next_season_too(arena):
    def submitted(*options):
        return arena.json("submit", "./bidder", "--trusted", *options)["bot"]

    arena("init", "--no-reference-bots", "--max-hands", 1)
    assert submitted() == submitted("--option", "bid=2") == "bidder@1"
    assert submitted("--option", "bid=5") == submitted("--option", "BID=05") == "bidder@2"
    assert arena.json("submit", "./bidder", "--trusted", "--name", "plain")["identical_to"] == []
    assert first_bids(arena) == {"bidder@2": 5, "plain@1": 2}
    arena("-C", "next", "init", "--from", ".")
    assert sorted(first_bids(arena, "-C", "next").values()) == [2, 5]
    assert submitted() == "bidder@3"


@pytest.mark.slow
def test_a_sandboxed_entry_plays_with_its_values(one_engine, arena):
    arena("init", "--no-reference-bots", "--max-hands", 1)
    arena("submit", "./bidder", "--option", "bid=5")
    arena("submit", "./bidder", "--trusted", "--name", "plain")
    assert first_bids(arena) == {"bidder@1": 5, "plain@1": 2}


def test_it_is_checked_with_those_values(arena):
    assert "it bid 14" in arena("submit", "./bidder", "--trusted", "--option", "bid=14", status=1).stdout


@pytest.mark.slow
@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("./bidder", "--trusted", "--option", "bids=3"), "did you mean 'bid'"),
        (("greedy", "--option", "bid=3"), "--option takes a bot's source or image"),
        (("--each", ".", "--option", "bid=3"), "leave out --option"),
    ],
)
def test_an_option_that_cannot_be_set_is_refused(arena, arguments, words):
    assert words in arena.error("submit", *arguments)


@pytest.mark.slow
def test_a_turn_is_asked_again_with_the_options_of_its_game(arena):
    def answer(game, *flags):
        turn = 1 if "bidder" in game["players"][1] else 2  # East bids first, and then South.
        return arena.json("replay", game["id"], "--turn", turn, "--ask", "./bidder", *flags)["move"]

    one_board = "--boards", 1, "--max-hands", 1, "--jobs", 1
    arena("match", "./bidder", "greedy", "--option-a", "bid=7", *one_board, "--record", "games.jsonl")
    recorded = json.loads((arena.folder / "games.jsonl").read_text().splitlines()[0])
    assert answer(recorded, "--record", "games.jsonl") == "7"
    assert answer(recorded, "--record", "games.jsonl", "--option", "bid=4") == "4"

    arena("init", "--no-reference-bots")
    arena("submit", "./bidder", "--trusted", "--option", "bid=5")
    arena("submit", "greedy")
    arena("run-league", *one_board)
    assert answer(arena.games()[0]) == "5"
