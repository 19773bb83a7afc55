"""Putting a board's games together, since different jobs may play them."""

from bisect import insort
from collections import defaultdict
from collections.abc import Callable, Generator, Hashable
from contextlib import closing
from operator import attrgetter

from arena.execution.units import Results
from arena.records.record import GameRecord


def whole_boards(
    arriving: Generator[Results[GameRecord], None, None],
    board_of: Callable[[GameRecord], Hashable],
    games_in_board: Callable[[GameRecord], int],
) -> Generator[Results[tuple[GameRecord, ...]], None, None]:
    """Hold each game back until the rest of its board has come. A board's games are in order of leg."""
    waiting: defaultdict[Hashable, list[GameRecord]] = defaultdict(list)
    with closing(arriving):
        for results in arriving:
            boards = []
            for game in results.played:
                insort(games := waiting[board_of(game)], game, key=attrgetter("leg"))
                if len(games) == games_in_board(game):
                    boards.append(tuple(waiting.pop(board_of(game))))
            yield Results(boards, results.move_times, results.outputs, results.progress, results.costs)
