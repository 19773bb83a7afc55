"""A league's games as JSON Lines: all of them, one bot's, or a closed round's."""

from collections.abc import Iterator

from arena.league.course.entrants import find_entry
from arena.league.rounds import round_games
from arena.records.json_lines import game_line
from arena.store.database import Reading
from arena.store.games import unchecked_games_of, undamaged
from arena.store.matches import stored_matches
from arena.store.voids import with_voided_games


def export_lines(session: Reading, typed: str | None = None, round_name: str | None = None) -> Iterator[str]:
    """A line for each game, by line-up, board and leg. `ada` means its newest version, or the round's."""
    if round_name is not None:
        yield from map(game_line, round_games(session, round_name, typed))
        return
    bot = None if typed is None else find_entry(session, typed).label
    matches = (match for match in stored_matches(session).values() if bot in (None, *match.line_up.bots))
    games = (game for match in matches for game in unchecked_games_of(session, match))
    yield from map(game_line, undamaged(with_voided_games(session, games)))
