"""Voided games: forfeits that the organiser has had played again.

Voiding only copies a game. The forfeit counts until the new game takes its place, so a board always has
two games, and a loss cannot be removed without being played again.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from sqlalchemy import insert
from sqlalchemy import select as select_columns
from sqlmodel import col, select

from arena.records.line_up import LineUp
from arena.records.record import GameRecord
from arena.store.database import Reading, Writing
from arena.store.entries import with_deal_digests
from arena.store.faults import StoredFault
from arena.store.games import game_in_row, replace_games, unchecked_games_of
from arena.store.history import note_event, voided_games
from arena.store.league_state import stored_rules
from arena.store.matches import open_match, stored_matches
from arena.store.tables import FaultRow, GameRow, MatchRow, VoidedGameRow

_KEY = "match_id", "board", "leg"
_COPIED = "ending", "winner", "fault_seat", "fault_kind", "hash", "record"


def add_void(session: Writing, bot: str, reason: str, forfeits: Sequence[StoredFault]) -> None:
    """Put the void in the history, and keep a copy of each game. Give the games in the export's order."""
    event_id = note_event(session, "void", bot, reason)
    for line_up, its_forfeits in groupby(forfeits, key=lambda each: each.line_up):
        wanted = {(each.board, each.leg) for each in its_forfeits}
        query = (
            select_columns(*(getattr(GameRow, name) for name in (*_KEY, *_COPIED)), col(FaultRow.reason))
            .join_from(GameRow, FaultRow)
            .where(col(GameRow.match_id) == open_match(session, line_up).id)
        )
        copies = [
            row._asdict() | {"event_id": event_id, "replayed": False}
            for row in session.connection().execute(query)
            if (row.board, row.leg) in wanted
        ]
        session.connection().execute(insert(VoidedGameRow), copies)


def add_replays(session: Writing, games: Iterable[GameRecord]) -> None:
    """Put each new game in the place of the voided one. A game that arrives twice counts once."""
    by_match = defaultdict(list)
    for game in games:
        by_match[game.line_up].append(game)
    for line_up, its_games in by_match.items():
        match, new = open_match(session, line_up), []
        for game in its_games:
            row = session.get_one(VoidedGameRow, (match.id, game.board, game.leg))
            if not row.replayed:
                row.replayed = True
                new.append(game)
        replace_games(session, match, new)


def unchecked_league_games(session: Reading, bot: str | None = None) -> Iterator[GameRecord]:
    """The league's games, or only those of `bot`, in the export's order. A damaged game has no hands."""
    matches = (match for match in stored_matches(session).values() if bot in (None, *match.line_up.bots))
    return with_voided_games(
        session, (game for each in matches for game in unchecked_games_of(session, each))
    )


def with_voided_games(
    session: Reading, games: Iterable[GameRecord], events: int | None = None
) -> Iterator[GameRecord]:
    """Fill in `voided_game` on each game that replaced a voided one. `events` is as for `voided_games`."""
    has_some = {each.line_up for each in voided_games(session, events) if each.replayed}
    for line_up, its_games in groupby(with_deal_digests(session, games), key=lambda game: game.line_up):
        replaced = _replaced_games(session, line_up, events) if line_up in has_some else {}
        for game in its_games:
            voided = replaced.get((game.board, game.leg))
            yield replace(game, voided_game=voided) if voided else game


def _replaced_games(
    session: Reading, line_up: LineUp, events: int | None
) -> dict[tuple[int, int], GameRecord]:
    rules, games = stored_rules(session), {}
    query = select(VoidedGameRow).join(MatchRow).where(MatchRow.line_up == str(line_up))
    if events is not None:
        query = query.where(VoidedGameRow.event_id <= events)
    for row in session.exec(query.where(VoidedGameRow.replayed)):
        game = game_in_row(row, line_up, rules)
        games[row.board, row.leg] = replace(game, fault=game.fault and replace(game.fault, reason=row.reason))
    return games
