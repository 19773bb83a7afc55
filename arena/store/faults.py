"""A bot's faults: how many of each kind, and the reason for each."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from sqlmodel import col, func, select

from arena.records.line_up import LineUp
from arena.records.record import GameRecord
from arena.store.database import Reading
from arena.store.games import games_of
from arena.store.matches import StoredMatch
from arena.store.tables import FaultRow, GameRow, MatchRow


def forfeits_of(
    session: Reading, matches: Mapping[LineUp, StoredMatch], bot: str, kind: str, limit: int
) -> Iterator[GameRecord]:
    """The games that a bot forfeited in this way, earliest board first, with their reasons and output."""
    query = select(FaultRow, MatchRow.line_up).select_from(FaultRow).join(GameRow).join(MatchRow)
    query = query.where(FaultRow.bot == bot, GameRow.fault_kind == kind)
    query = query.order_by(col(FaultRow.board), col(MatchRow.line_up), col(FaultRow.leg)).limit(limit)
    for row, line_up in session.exec(query).all():
        game = list(games_of(session, matches[LineUp.parse(line_up)], row.board))[row.leg]
        assert game.fault
        yield replace(game, fault=replace(game.fault, reason=row.reason, output=row.output))


def faults_by_kind(session: Reading, bot: str, matches: Iterable[StoredMatch]) -> dict[str, int]:
    """How many faults of each kind the bot made in these matches, commonest first."""
    wanted = {match.id for match in matches}
    query = (
        select(GameRow.match_id, GameRow.fault_kind, func.count())
        .join(FaultRow)
        .where(FaultRow.bot == bot)
        .group_by(col(GameRow.match_id), col(GameRow.fault_kind))
    )
    kinds: Counter[str] = Counter()
    for match_id, kind, count in session.exec(query):
        if kind and match_id in wanted:
            kinds[kind] += count
    return dict(sorted(kinds.items(), key=lambda item: (-item[1], item[0])))


def fault_reason(session: Reading, game: GameRecord) -> str:
    query = select(FaultRow.reason).join(MatchRow, col(MatchRow.id) == FaultRow.match_id)
    query = query.where(MatchRow.line_up == str(game.line_up), FaultRow.board == game.board)
    return session.exec(query.where(FaultRow.leg == game.leg)).first() or ""
