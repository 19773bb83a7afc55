"""The bot that `arena new-bot --template learning` writes."""

import subprocess
import sys

import pytest

from tests.support.command import QUICK


@pytest.mark.slow
def test_it_plays_before_training_and_trains_in_two_runs(arena):
    arena("new-bot", "ada", "--lang", "python", "--template", "learning")
    folder = arena.folder / "ada"

    def train(*options):
        command = [sys.executable, folder / "train.py", "--boards=1", *options]
        return subprocess.run(command, capture_output=True, text=True, check=False)

    def curve():
        return [line.split(",") for line in (folder / "curve.csv").read_text().splitlines()[1:]]

    def games():
        match = arena.json(
            "match", folder, "greedy", "--boards", 1, "--seed", 1, *QUICK, "--record", "games.jsonl"
        )
        assert not match["forfeits"]
        return (arena.folder / "games.jsonl").read_text()

    untrained = games()
    assert "against tactician" in train("--minutes=0.001", "--rules=low-club").stdout
    [first] = curve()
    assert train(f"--minutes={float(first[0]) + 0.01}").returncode == 0
    assert curve()[0] == first
    assert int(curve()[1][1]) > int(first[1]) > 0
    assert games() != untrained
    assert "delete checkpoint.pickle" in train("--rules=classic").stderr
