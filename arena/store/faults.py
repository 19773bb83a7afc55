"""Reading back why a bot forfeited."""

from collections.abc import Iterator
from dataclasses import replace

from sqlmodel import Session, col, select

from arena.records.record import GameRecord
from arena.store.games import games_of
from arena.store.tables import FaultRow, Game, Match


def forfeits_of(session: Session, bot: str, kind: str, limit: int) -> Iterator[GameRecord]:
    """The earliest boards first, each with its fault's reason and output."""
    query = select(FaultRow, Match).select_from(FaultRow).join(Game).join(Match)
    query = query.where(FaultRow.bot == bot, Game.fault_kind == kind)
    query = query.order_by(col(FaultRow.board), col(Match.line_up), col(FaultRow.leg)).limit(limit)
    for row, match in session.exec(query).all():
        game = list(games_of(session, match, row.board))[row.leg]
        assert game.fault
        yield replace(game, fault=replace(game.fault, reason=row.reason, output=row.output))
