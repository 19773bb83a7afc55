"""`arena report --record`."""

import json

import pytest

from arena.analysis.record_report import read_record_report
from arena.report.text.bot_report import record_report_text
from arena.user_messages.errors import InputError
from tests.support.command import QUICK, Arena
from tests.support.small_bots import stdio_bot


@pytest.fixture(scope="module")
def arena(tmp_path_factory):
    arena = Arena(tmp_path_factory.mktemp("records"), TMPDIR=str(tmp_path_factory.mktemp("tmp")))
    for name, bid in ("two", 2), ("four", 4), ("cheat", 14):
        stdio_bot(arena.folder / name, bid=bid)
    for other in "four", "cheat":
        arena(
            "match", "./two/", f"./{other}", "--boards", 3, *QUICK, "--seed", 1, "--record", f"{other}.jsonl"
        )
    return arena


def test_several_files_make_one_report_and_no_game_counts_twice(arena):
    files = [f"--record={name}.jsonl" for name in ("four", "cheat", "four")]
    report = arena.json("report", "./two", *files)
    games = [json.loads(line) for line in (arena.folder / "four.jsonl").read_text().splitlines()]
    wins = sum(game["winning_partnership"] == game["leg"] for game in games)
    assert [(each["opponent"], each["games"], each["wins"]) for each in report["by_opponent"]] == [
        ("./four", 6, wins),
        ("./cheat", 6, 6),
    ]
    assert (report["bot"], report["games"], report["hands_played"]) == ("./two/", 12, 12)
    assert report["figures"]["mean_bid"] == {"value": 2, "league_average": 4, "out_of": 24}
    assert not (arena.folder / ".arena").exists()


def test_a_bot_that_only_forfeited_has_its_faults(arena):
    blocks = list(record_report_text(read_record_report([arena.folder / "cheat.jsonl"], "./cheat")))
    assert (blocks[0], blocks[-1]) == ("./cheat in 6 recorded games.", "6 faults: 6 illegal.")


def test_a_bot_that_is_not_in_the_files_is_named(arena):
    with pytest.raises(
        InputError, match=r"no bot named 'fuor' plays a whole game in .*did you mean '\./four'"
    ):
        read_record_report([arena.folder / "four.jsonl"], "fuor")
