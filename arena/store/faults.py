"""A bot's faults: how many of each kind, and the reason for each."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from sqlalchemy import select as select_columns
from sqlmodel import col, exists, func, select

from arena.records.line_up import LineUp
from arena.records.record import GameRecord, game_id
from arena.store.database import Reading
from arena.store.matches import StoredMatch
from arena.store.tables import FaultRow, GameRow, MatchRow, VoidedGameRow

_END_OF_OUTPUT = 300


@dataclass(frozen=True, slots=True)
class StoredFault:
    line_up: LineUp
    board: int
    leg: int
    kind: str
    reason: str
    end_of_output: str
    was_voided: bool
    """Whether this game is voided already, or was played in place of a voided game."""

    @property
    def game_id(self) -> str:
        return game_id(self.line_up, self.board, self.leg)


def faults_of(session: Reading, bot: str) -> list[StoredFault]:
    """Every fault of this version's that still counts, earliest board first."""
    place = col(MatchRow.line_up), col(FaultRow.board), col(FaultRow.leg)
    why = col(GameRow.fault_kind), col(FaultRow.reason), func.substr(FaultRow.output, -_END_OF_OUTPUT)
    was_voided = exists().where(
        col(VoidedGameRow.match_id) == GameRow.match_id,
        col(VoidedGameRow.board) == GameRow.board,
        col(VoidedGameRow.leg) == GameRow.leg,
    )
    query = select_columns(*place, *why, was_voided).select_from(FaultRow).join(GameRow).join(MatchRow)
    query = query.where(col(FaultRow.bot) == bot).order_by(col(FaultRow.board), *place)
    rows: Iterable[Any] = session.connection().execute(query)
    return [StoredFault(LineUp.parse(line_up), *rest) for line_up, *rest in rows]


def with_fault_details(session: Reading, game: GameRecord) -> GameRecord:
    """The game with its fault's reason and whole output, if it was forfeited."""
    query = select(FaultRow).join(MatchRow, col(MatchRow.id) == FaultRow.match_id)
    query = query.where(MatchRow.line_up == str(game.line_up), FaultRow.board == game.board)
    if game.fault and (row := session.exec(query.where(FaultRow.leg == game.leg)).first()):
        return replace(game, fault=replace(game.fault, reason=row.reason, output=row.output))
    return game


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
