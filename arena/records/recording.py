"""Writes games to the `--record` file, or to a temporary file when there is none."""

import hashlib
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from arena.files import write_whole
from arena.records.json_lines import game_line
from arena.records.record import GameRecord, PlayedBoard


@contextmanager
def recording(path: Path | None) -> Iterator[Callable[[Iterable[GameRecord]], None]]:
    """Gives a function that writes games. A bad path fails at once, and an old file lasts until then."""
    if path is None:
        yield lambda _: None
        return
    with path.open("a", encoding="utf-8", newline="\n") as file:
        holds_old_games = path.is_file()

        def write(games: Iterable[GameRecord]) -> None:
            nonlocal holds_old_games
            if holds_old_games:
                holds_old_games = False
                file.truncate(0)
            file.writelines(map(game_line, games))

        yield write


def keep_for_replay(boards: Iterable[PlayedBoard]) -> Path | None:
    """Write a few boards to a temporary file. It is named for its content, so a repeat adds no file."""
    in_order = sorted({board[0].board: board for board in boards}.items())
    if not (text := "".join(game_line(game) for _, board in in_order for game in board)):
        return None
    path = Path(tempfile.gettempdir()) / f"spades-{hashlib.sha256(text.encode()).hexdigest()[:8]}.jsonl"
    write_whole(path, text)
    return path
