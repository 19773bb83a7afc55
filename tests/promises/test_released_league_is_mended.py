"""Games that the release wrongly stored as `no-start` can be voided and played again."""

import json
import shutil

import pytest

from tests.promises.release import RELEASE
from tests.support.reading import exported_games, verified


@pytest.mark.slow
def test_games_lost_to_a_comma_in_tmpdir_are_played_again(arena):
    released = RELEASE / "no-start-league"
    (arena.folder / ".arena").mkdir()
    shutil.copy(released / "league.db", arena.folder / ".arena")
    shutil.copy(released / "league.toml", arena.folder)
    before = exported_games(arena.folder)
    assert [game["fault"]["kind"] for game in before] == ["no-start"] * 4

    for bot in ("careful", "greedy"):
        assert (
            arena.json("void", bot, "--reason", "TMPDIR had a comma", "--fault-kind", "no-start")["voided"]
            == 2
        )
    assert arena.json("run-league", "--boards", 2, "--dry-run")["missing_games"] == 4
    standings = arena.json("run-league", "--boards", 2, "--jobs", 2)["standings"]
    assert [(row["faults"], row["voided"]) for row in standings] == [(0, 2), (0, 2)]

    after = exported_games(arena.folder)
    assert [game.pop("voided_game") for game in after] == before
    assert after == [json.loads(line) for line in (released / "unharmed.jsonl").read_text().splitlines()]
    assert verified(arena.folder).problems == []
    assert arena("verify", "--standings", released / "leaderboard.json").stdout.count("Verified 4 games") == 1
