"""`--record` replaces earlier games, and nothing else."""

import json

import pytest

from arena.records.json_lines import game_json, game_line
from arena.records.recording import recording
from arena.rules.ruleset import CLASSIC
from arena.user_messages.errors import InputError
from tests.support.playouts import random_record

GAME = random_record(CLASSIC.adjusted(max_hands=1), 0)
LINE = game_line(GAME)


@pytest.mark.parametrize(
    "held",
    [b"import arena.sdk\n", b'{"format_version": 1}\n', b"\x89PNG\xff", LINE.encode() + b"my notes\n"],
    ids=["source", "other JSON", "binary", "games and notes"],
)
def test_a_file_that_holds_anything_but_games_is_refused_and_kept(tmp_path, held):
    (path := tmp_path / "mine.py").write_bytes(held)
    with pytest.raises(InputError, match="holds something other than recorded games"), recording(path):
        pass
    assert path.read_bytes() == held


@pytest.mark.parametrize(
    "held",
    ["", LINE * 2, LINE + LINE[:90], json.dumps(game_json(GAME), sort_keys=True) + "\r\n\n"],
    ids=["empty", "games", "cut short", "rewritten"],
)
def test_earlier_games_are_replaced(tmp_path, held):
    (path := tmp_path / "games.jsonl").write_text(held)
    with recording(path) as write:
        write([GAME])
    assert path.read_text() == LINE
