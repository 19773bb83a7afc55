"""`arena tune`, with a real bot whose bid is an option."""

import json
import re
import signal
import time
from xml.etree import ElementTree

import pytest

from tests.support.small_bots import stdio_bot

TUNE = ("tune", "./bidder", "--max-hands", 1, "--jobs", 1, "--seed", "s")
BID = ("--option", "bid=1..13")


@pytest.fixture(autouse=True)
def bidder(arena):
    bot = stdio_bot(arena.folder / "bidder", bid="int(os.environ['ARENA_OPTION_BID'])")
    with (bot / "bot.toml").open("a") as manifest:
        manifest.write("[options]\nbid = 9\n")


@pytest.mark.slow
def test_a_few_steps_lower_a_bid_that_is_far_too_high_and_are_kept(arena):
    result = arena.json(*TUNE, *BID, "--max-hands-played", 60)
    assert (result["steps"], result["start"]) == (3, {"bid": 9})
    assert result["options"]["bid"] < 7
    assert 0 < result["confirmation"]["hands_played"] < result["hands_played"] <= 60
    (path,) = ElementTree.parse(arena.folder / result["plot"]).findall("{*}polyline")
    heights = [float(point.split(",")[1]) for point in path.get("points").split()]
    assert len(heights) == len(result["paths"]["bid"]) == 4
    assert heights[0] < heights[-1]

    again = arena(*TUNE, *BID, "--max-hands-played", 60)
    assert again.stderr.startswith("This tuning is over")
    assert again.stdout.endswith(f"[options]\nbid = {result['options']['bid']}\n")

    (arena.folder / "bidder" / "bot.py").write_text("raise SystemExit")
    assert "changed since this tuning began; add --restart" in arena.error(
        *TUNE, *BID, "--max-hands-played", 60
    )
    refused = arena(*TUNE, *BID, "--max-hands-played", 60, "--restart", status=1)
    assert "games were not played, so nothing is learned from this step" in refused.stderr


@pytest.mark.slow
def test_the_confirmation_is_a_match_of_whole_games_even_if_one_by_hands_was_saved(arena):
    rules = "--max-hands", 2
    result = arena.json(*TUNE, *BID, *rules, "--max-hands-played", 100)
    best, confirmation = result["options"]["bid"], result["confirmation"]
    deals = "--seed", f"s after {result['steps']}", "--boards", confirmation["hands_played"] // 4
    match = arena.json("match", "./bidder", "./bidder", f"--option-a=bid={best}", *rules, *deals, "--jobs", 1)
    assert (confirmation["win_rate"], confirmation["interval"]) == (match["win_rate"], match["interval"])

    (file,) = arena.folder.glob(".arena/tuning/*/tuning.json")
    saved = json.loads(file.read_text())
    saved["confirmation"] = saved.pop("confirmation_by_games") | {"gain": -0.138}
    del saved["digests"]
    file.write_text(json.dumps(saved))
    assert arena.json(*TUNE, *BID, *rules, "--max-hands-played", 100) == result


def test_nothing_is_learned_from_a_value_with_which_the_bot_cannot_start(arena):
    source = arena.folder / "bidder" / "bot.py"
    source.write_text("import os\nassert int(os.environ['ARENA_OPTION_BID']) < 10\n" + source.read_text())
    said = arena(*TUNE, *BID, "--max-hands-played", 60, status=1).stderr
    assert re.search(r"nothing is learned from this step: ./bidder\[bid=1[12]\] was cut off after two", said)
    assert not list(arena.folder.glob(".arena/tuning/*/tuning.json"))


@pytest.mark.slow
def test_a_range_in_which_every_move_is_illegal_is_refused(arena):
    source = arena.folder / "bidder" / "bot.toml"
    source.write_text(source.read_text().replace("bid = 9", "bid = 20"))
    refused = arena(*TUNE, "--option", "bid=14..26", "--max-hands-played", 60, status=1)
    assert "every hand was forfeited" in refused.stderr


@pytest.mark.slow
def test_an_interrupted_tuning_resumes_to_the_same_result_which_is_confirmed(arena):
    command = *TUNE, *BID, "--max-hands-played", 400
    with arena.start(*command) as process:
        while not list(arena.folder.glob(".arena/tuning/*/paths.svg")):
            assert process.poll() is None
            time.sleep(0.02)
        process.send_signal(signal.SIGINT)
        assert "The same command resumes it." in process.communicate()[1]
    assert process.returncode == 130
    resumed = arena.json(*command)
    assert resumed == arena.json(*command, "--restart", "--jobs", 2)
    assert resumed["options"]["bid"] <= 4
    assert resumed["confirmation"]["is_better"]

    longer = arena.json(*TUNE, *BID, "--max-hands-played", 500)
    assert longer["paths"]["bid"][: resumed["steps"] + 1] == resumed["paths"]["bid"]
    assert longer["steps"] > resumed["steps"]


@pytest.mark.slow
def test_it_can_be_tuned_against_another_bot(arena):
    # With bids near 9 it loses every game to greedy, so that no step would tell it anything.
    manifest = arena.folder / "bidder" / "bot.toml"
    manifest.write_text(manifest.read_text().replace("bid = 9", "bid = 4"))
    text = arena(*TUNE, *BID, "--against", "greedy", "--max-hands-played", 100).stdout
    assert text.startswith("./bidder tuned against greedy: 5 steps")
    assert re.search(r"the best values win [+-]\d.* points more than the first", text), text


@pytest.mark.slow
def test_a_bot_with_nothing_to_tune_or_too_few_hands_is_refused(arena):
    assert "greedy has no options" in arena.error("tune", "greedy", *BID)
    assert "must be at least" in arena.error(*TUNE, *BID, "--max-hands-played", 5)
