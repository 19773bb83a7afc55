import json

import pytest

from tests.support.command import QUICK
from tests.support.small_bots import stdio_bot


@pytest.mark.slow
def test_a_tournament_ranks_old_versions_and_folders_as_a_league_would_and_stores_nothing(arena, tmp_path):
    arena("init", "--max-hands", 2)
    arena("submit", stdio_bot(tmp_path / "one"), "--name", "ada", "--trusted")
    arena("submit", stdio_bot(tmp_path / "two", at_start="pass  # Changed."), "--name", "ada", "--trusted")
    cheat = str(stdio_bot(tmp_path / "cheat", before_move='if "bid" in turn: return {"bid": 99}'))
    flags = "--boards", 3, "--seed", 1, *QUICK, "--record", "games.jsonl", "--format", "json"

    done = arena("tournament", cheat, "ada", "ada@1", *flags)

    table = json.loads(done.stdout)
    assert table.keys() == arena.json("leaderboard").keys()
    rows = {row["bot"]: row for row in table["standings"]}
    assert {bot: (row["version"], row["games"], row["faults"]) for bot, row in rows.items()} == {
        "ada@1": (1, 12, 0),
        "ada@2": (2, 12, 0),
        cheat: (0, 12, 12),
    }
    assert (rows[cheat]["rank"], rows[cheat]["wins"], table["games"]) == (3, 0, 18)
    assert arena.games() == []
    games = [json.loads(line) for line in (arena.folder / "games.jsonl").read_text().splitlines()]
    assert len({str(game["hands"][0]["deal"]) for game in games}) == 9, "each board has its own deal"
    advice = next(line for line in done.stderr.splitlines() if line.startswith("See the position"))
    assert "seed" not in arena(*advice.split()[4:]).stderr


def test_a_tournaments_heading_names_the_preset_however_it_was_given(arena):
    flags = "--rule", "preset=low-club", "--max-hands", 1, "--boards", 1, "--jobs", 1
    assert "adjusted low-club rules" in arena("tournament", "greedy", "random", *flags).stdout


def test_a_tournament_needs_two_different_bots_that_can_be_rated(arena):
    assert "two bots" in arena.error("tournament", "greedy")
    assert "named twice" in arena.error("tournament", "greedy", "careful", "greedy")
    assert "not rated" in arena.error("tournament", "greedy", "attach")
