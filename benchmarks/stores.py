"""Looking into a league's database, and growing one without playing its games."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from pathlib import Path

from arena.league.folder import Folder
from arena.league.opening import open_league
from arena.store.database import Writing
from arena.store.games import add_boards, games_of
from arena.store.matches import stored_matches


@contextmanager
def writing(folder: Path) -> Iterator[Writing]:
    with open_league(Folder(folder)) as league, league.database.writing() as session:
        yield session


def games_and_hands(folder: Path) -> tuple[int, int]:
    with writing(folder) as session:
        matches = stored_matches(session).values()
        return sum(2 * match.boards for match in matches), sum(match.hands for match in matches)


def grow(folder: Path, boards: int) -> None:
    """Store each match's games again and again under new board numbers, until it has this many."""
    with writing(folder) as session:
        played = [list(games_of(session, match)) for match in stored_matches(session).values()]
    have = len(played[0]) // 2
    copies = (
        (
            replace(games[2 * (number % have)], board=number),
            replace(games[2 * (number % have) + 1], board=number),
        )
        for number in range(have, boards)
        for games in played
    )
    while batch := list(islice(copies, 6000)):
        with writing(folder) as session:
            add_boards(session, batch)
