"""Writes games to the `--record` file, or to a temporary file when there is none."""

import hashlib
import re
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from arena.files.writing import write_whole
from arena.records.json_lines import game_line
from arena.records.reading import UnreadableGameError, game_from_line, numbered_lines
from arena.records.record import GameRecord, PlayedBoard
from arena.user_messages.errors import InputError

_OWN_LINE = re.compile(r'{"format_version":\d+,"id":"[0-9a-f]+-\d+-[01]"')


@contextmanager
def recording(path: Path | None, adds: bool = False) -> Iterator[Callable[[Iterable[GameRecord]], None]]:
    """Yield a function that writes games. A bad path fails at once; an old file stays until a write.

    With `adds`, the games go after those that the file has.
    """
    if path is None:
        yield lambda _: None
        return
    if path.is_file() and not _holds_only_games(path):
        raise InputError(
            f"{path} holds something other than recorded games, which --record would overwrite; "
            "name another file, such as games.jsonl"
        )
    with path.open("a", encoding="utf-8", newline="\n") as file:
        holds_old_games = path.is_file() and not adds

        def write(games: Iterable[GameRecord]) -> None:
            nonlocal holds_old_games
            if holds_old_games:
                holds_old_games = False
                file.truncate(0)
            file.writelines(map(game_line, games))
            file.flush()

        yield write


def _holds_only_games(path: Path) -> bool:
    try:
        for _, line in numbered_lines(path):
            # The arena's own lines need no parsing, and the last one may have been cut short.
            if not _OWN_LINE.match(line):
                game_from_line(line)
    except (InputError, UnreadableGameError):
        return False
    return True


def keep_for_replay(boards: Iterable[PlayedBoard]) -> Path | None:
    """Write a few boards to a temporary file. It is named for its content, so a repeat adds no file."""
    in_order = sorted({(board[0].board, board[0].line_up): board for board in boards}.items())
    games = (replace(game, picked=True) for _, board in in_order for game in board)
    if not (text := "".join(map(game_line, games))):
        return None
    path = Path(tempfile.gettempdir()) / f"spades-{hashlib.sha256(text.encode()).hexdigest()[:8]}.jsonl"
    write_whole(path, text)
    return path
