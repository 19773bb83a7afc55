"""Reading a league's games as they are stored."""

from arena.store.games import games_of
from arena.store.matches import stored_matches


def all_games(session):
    """Every game, in the export's order: by line-up, then board, then leg."""
    for match in stored_matches(session).values():
        yield from games_of(session, match)
