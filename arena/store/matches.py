"""Each match's totals and hashes, from which standings are made without reading its games."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

from sqlalchemy import select as select_columns
from sqlalchemy.orm import aliased
from sqlmodel import col, exists, func, select

from arena.records.hashes import MatchHash, game_number, match_hash
from arena.records.line_up import LineUp
from arena.records.record import PlayedBoard
from arena.records.result import BoardResult, GameResult, board_result
from arena.store.database import Reading, Writing
from arena.store.tables import FaultRow, GameRow, MatchBotRow, MatchRow

MATCHES_AT_A_TIME = 25


@dataclass(frozen=True, slots=True)
class StoredMatch:
    id: int
    line_up: LineUp
    boards: int
    hands: int
    results: tuple[tuple[BoardResult, int], ...]
    """Each way that a board has ended, with the number of such boards."""

    @property
    def totals(self) -> Counter[BoardResult]:
        return Counter(dict(self.results))


def stored_matches(session: Reading) -> dict[LineUp, StoredMatch]:
    """Every match that has games, in the order of their line-ups."""
    columns = MatchRow.id, MatchRow.line_up, MatchRow.boards, MatchRow.hands, MatchRow.totals
    query = select_columns(*map(col, columns)).order_by(col(MatchRow.line_up))
    return {match.line_up: match for match in map(_stored_match, session.connection().execute(query))}


def find_matches(
    session: Reading, *bots: str, start: str = "", with_fault: bool = False, with_draw: bool = False
) -> Iterator[StoredMatch]:
    """The matches that all of these bots play in, in the order of their line-ups, from `start` on."""
    query, order = select(MatchRow), col(MatchRow.line_up)
    if bots:
        query, order = query.join(MatchBotRow).where(MatchBotRow.bot == bots[0]), col(MatchBotRow.line_up)
    for bot in bots[1:]:
        other = aliased(MatchBotRow)
        query = query.where(exists().where(col(other.bot) == bot, col(other.line_up) == order))
    if with_fault:
        query = query.where(exists().where(col(FaultRow.match_id) == MatchRow.id))
    if with_draw:
        # In the form of `written_totals`, a result begins with its winner.
        query = query.where(func.instr(MatchRow.totals, "[null") > 0)
    query, is_next = query.order_by(order).limit(MATCHES_AT_A_TIME), order >= start
    while rows := session.exec(query.where(is_next)).all():
        yield from map(_stored_match, rows)
        is_next = order > rows[-1].line_up


def match_with_id(session: Reading, public_id: str) -> StoredMatch | None:
    row = session.exec(select(MatchRow).where(MatchRow.public_id == public_id)).first()
    return _stored_match(row) if row else None


def open_match(session: Writing, line_up: LineUp) -> StoredMatch:
    """The line-up's match, which is added if the store lacks it."""
    row = session.exec(select(MatchRow).where(MatchRow.line_up == str(line_up))).first()
    if row is None:
        session.add(row := MatchRow(line_up=str(line_up), public_id=line_up.id))
        session.flush()
        session.add_all(MatchBotRow(bot=bot, line_up=row.line_up) for bot in line_up.bots)
    return _stored_match(row)


def boards_by_match(session: Reading) -> dict[str, int]:
    """How many boards each match has, by the text of its line-up."""
    rows = session.connection().execute(select(MatchRow.line_up, MatchRow.boards))
    return {row[0]: row[1] for row in rows}


def bots_with_games(session: Reading) -> set[str]:
    return set(session.exec(select(MatchBotRow.bot).distinct()))


def count_games(session: Reading) -> int:
    return 2 * (session.exec(select(func.sum(MatchRow.boards))).one() or 0)


def add_to_totals(
    session: Writing,
    match: StoredMatch,
    boards: Iterable[PlayedBoard],
    in_place_of: Iterable[PlayedBoard] = (),
) -> None:
    row, totals = session.get_one(MatchRow, match.id), match.totals
    for sign, signed in ((1, boards), (-1, in_place_of)):
        for board in signed:
            totals[board_result(board)] += sign
            row.boards += sign
            row.hashes = None
            row.hands += sign * sum(game.hands_played for game in board)
    row.totals = written_totals(+totals)


def written_totals(totals: Counter[BoardResult]) -> dict[str, int]:
    """A match's totals in the form that is stored."""
    return {json.dumps(result): count for result, count in totals.items()}


def read_totals(written: Mapping[str, int]) -> Counter[BoardResult]:
    return Counter({_board_result(key): count for key, count in written.items()})


def match_hashes(session: Reading) -> dict[LineUp, MatchHash]:
    """The hash of every match that has games, in the order of their line-ups."""
    query = select(MatchRow.id, MatchRow.line_up, MatchRow.hashes).order_by(col(MatchRow.line_up))
    rows = session.connection().execute(query)
    return {LineUp.parse(row.line_up): _hash(session, row) for row in rows}


def store_hashes(session: Writing) -> None:
    """Keep each match's hash, so that it is not worked out again until the match gains a game."""
    # The column holds JSON, in which `None` is written as null.
    lacks_hashes = func.ifnull(func.json_type(MatchRow.hashes), "null") == "null"
    for row in session.exec(select(MatchRow).where(lacks_hashes)).all():
        row.hashes = _hash(session, row)._asdict()


def _hash(session: Reading, row: Any) -> MatchHash:
    if row.hashes is not None:
        return MatchHash(**row.hashes)
    games = session.exec(select(GameRow.board, GameRow.leg, GameRow.hash).where(GameRow.match_id == row.id))
    return match_hash({game_number(board, leg): hashed for board, leg, hashed in games})


def _stored_match(row: Any) -> StoredMatch:
    results = tuple([(_board_result(key), count) for key, count in row.totals.items()])
    return StoredMatch(row.id, LineUp.parse(row.line_up), row.boards, row.hands, results)


@cache
def _board_result(key: str) -> BoardResult:
    first, second = json.loads(key)
    return GameResult(*first), GameResult(*second)
