"""Finding games in a league's store."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from arena.analysis.game_filter import GameFilter
from arena.bots.sources.naming import entry_named
from arena.errors import InputError
from arena.league.folder import Folder
from arena.league.opening import open_league
from arena.records.record import GameRecord, read_game_id
from arena.store.database import Reading
from arena.store.entries import all_entries
from arena.store.faults import fault_reason
from arena.store.games import games_of
from arena.store.league_state import league_state
from arena.store.matches import stored_matches
from arena.store.voids import with_voided_games


def games_in_league(folder: Folder, wanted: GameFilter) -> Iterator[GameRecord]:
    """The games that the filter admits, in the export's order."""
    with _reading(folder) as session:
        entries = all_entries(session)
        bot, opponent, partner = (
            None if typed is None else entry_named(entries, typed).label
            for typed in (wanted.bot, wanted.opponent, wanted.partner)
        )
        wanted = replace(wanted, bot=bot, opponent=opponent, partner=partner)
        for line_up, match in stored_matches(session).items():
            # Its totals show whether a match is worth reading.
            results = {each for board in match.totals for each in enumerate(board)}
            if any(wanted.seats(line_up.players(leg), result) for leg, result in results):
                yield from filter(wanted.admits, games_of(session, match))


def game_in_league(folder: Folder, game_id: str) -> GameRecord:
    """The game with this id. If it was forfeited, its fault has the reason."""
    with _reading(folder) as session:
        matches = {line_up.id: match for line_up, match in stored_matches(session).items()}
        if (place := read_game_id(game_id)) and (match := matches.get(place[0])):
            for game in list(with_voided_games(session, games_of(session, match, place[1]))):
                if game.id == game_id:
                    reason = fault_reason(session, match, game.board, game.leg)
                    return replace(game, fault=game.fault and replace(game.fault, reason=reason))
    raise InputError(
        f"this league has no game '{game_id}'; list them with `arena games`, or name a file with --record"
    )


def league_secret(folder: Folder) -> bytes:
    with _reading(folder) as session:
        return league_state(session).secret


@contextmanager
def _reading(folder: Folder) -> Iterator[Reading]:
    if not folder.has_league:
        raise InputError(
            f"there is no league in {folder.path.resolve()}; "
            "name its folder with -C DIR, or a file of games with --record FILE"
        )
    with open_league(folder) as league, league.database.reading() as session:
        yield session
