"""The file behind `--record`."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from arena.records.json_lines import game_line
from arena.records.record import PlayedBoard


@contextmanager
def recording(path: Path | None) -> Iterator[Callable[[PlayedBoard], None]]:
    """Gives a function that writes a board. A bad path fails at once, and an old file lasts until then."""
    if path is None:
        yield lambda _: None
        return
    with path.open("a", encoding="utf-8", newline="\n") as file:
        holds_old_games = path.is_file()

        def write(board: PlayedBoard) -> None:
            nonlocal holds_old_games
            if holds_old_games:
                holds_old_games = False
                file.truncate(0)
            file.writelines(map(game_line, board))

        yield write
