"""The snippets and the example of docs/learning-bots.md."""

import json
import re
import shutil
import subprocess
import sys

import pytest

from arena.sdk import LOW_CLUB, SelfPlay
from tests.support.command import QUICK, REPOSITORY
from tests.support.small_bots import stdio_bot

PAGE = (REPOSITORY / "docs" / "learning-bots.md").read_text(encoding="utf-8")


@pytest.mark.slow
def test_a_bidder_learns_from_exported_games_and_enters_the_league(arena):
    learned = shutil.copytree(REPOSITORY / "examples" / "learned-bidder", arena.folder / "learned")
    arena("init", "--no-reference-bots")
    for teacher in ("greedy", "careful"):
        arena("submit", teacher)
    arena("run-league", "--boards", 40, "--seed", "s", *QUICK)
    subprocess.run(
        [sys.executable, learned / "train.py"], input=arena("export").stdout, text=True, check=True
    )
    weights = json.loads((learned / "weights.json").read_text())
    assert weights["side aces"] > 0.5 > weights["side queens"]

    arena("retire", "careful")
    arena("submit", learned, "--trusted")
    standings = arena.json("run-league", "--jobs", 1)["standings"]
    assert {row["bot"]: row["faults"] for row in standings} == {"learned@1": 0, "greedy@1": 0}


@pytest.mark.slow
def test_the_pages_snippets_run(arena, monkeypatch):
    tables, batch_bot, training = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)
    names = {"__name__": "page"}
    exec(tables.replace("1000", "10") + batch_bot, names)
    assert names["tables"].scores.any()
    game = SelfPlay(1, rules=LOW_CLUB.adjusted(max_hands=1))
    game.play_out([names["Model"]()] * 4)
    assert game.over

    small = stdio_bot(arena.folder / "small")
    arena("match", small, small, "--boards", 1, *QUICK, "--record", "games.jsonl")
    monkeypatch.chdir(arena.folder)
    exec(training, names)
    assert len(names["bids"]) == 2 * 2 * 4
