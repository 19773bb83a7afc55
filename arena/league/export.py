"""A league's games as JSON Lines: all of them, one bot's, or a closed round's."""

from collections.abc import Iterator

from arena.bots.sources.naming import entry_named
from arena.league.rounds import round_games
from arena.records.json_lines import game_line
from arena.store.database import Reading
from arena.store.entries import all_entries
from arena.store.games import games_of
from arena.store.matches import stored_matches


def export_lines(session: Reading, typed: str | None = None, round_name: str | None = None) -> Iterator[str]:
    """The lines in order of line-up, board and leg. `ada` is its newest version, or the one in the round."""
    if round_name is not None:
        yield from map(game_line, round_games(session, round_name, typed))
        return
    bot = None if typed is None else entry_named(all_entries(session), typed).label
    for line_up, match in stored_matches(session).items():
        if bot in (None, *line_up.bots):
            yield from map(game_line, games_of(session, match))
