"""A league's games as JSON Lines: all of them, one bot's, or a closed round's."""

from collections.abc import Iterator

from arena.league.course.entrants import find_entry
from arena.league.rounds import round_games
from arena.records.json_lines import game_line
from arena.store.database import Reading
from arena.store.games import undamaged
from arena.store.voids import unchecked_league_games


def export_lines(session: Reading, typed: str | None = None, round_name: str | None = None) -> Iterator[str]:
    """A line for each game, by line-up, board and leg. `ada` means its newest version, or the round's."""
    if round_name is not None:
        yield from map(game_line, round_games(session, round_name, typed))
        return
    bot = None if typed is None else find_entry(session, typed).label
    yield from map(game_line, undamaged(unchecked_league_games(session, bot)))
