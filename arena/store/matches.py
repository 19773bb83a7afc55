"""Each match's totals and hashes, from which standings are made without reading its games."""

import json
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import cache

from sqlmodel import col, func, select

from arena.records.hashes import MatchHash, game_number, match_hash
from arena.records.line_up import LineUp
from arena.records.record import PlayedBoard
from arena.records.result import BoardResult, GameResult, board_result
from arena.store.database import Reading, Writing
from arena.store.tables import GameRow, MatchRow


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
    matches = map(_frozen, session.exec(select(MatchRow).order_by(col(MatchRow.line_up))))
    return {match.line_up: match for match in matches}


def line_ups_after(session: Reading, match_id: int) -> dict[int, LineUp]:
    """The line-up of each match with a higher id. Ids only grow, and no match is ever removed."""
    rows = session.exec(select(col(MatchRow.id), MatchRow.line_up).where(col(MatchRow.id) > match_id))
    return {number: LineUp.parse(text) for number, text in rows if number}


def matches_with_ids(session: Reading, ids: Collection[int]) -> dict[LineUp, StoredMatch]:
    """These matches, in the order of their line-ups."""
    query = select(MatchRow).where(col(MatchRow.id).in_(ids)).order_by(col(MatchRow.line_up))
    return {match.line_up: match for match in map(_frozen, session.exec(query))}


def open_match(session: Writing, line_up: LineUp) -> StoredMatch:
    """The line-up's match, which is added if the store lacks it."""
    row = session.exec(select(MatchRow).where(MatchRow.line_up == str(line_up))).first()
    if row is None:
        session.add(row := MatchRow(line_up=str(line_up)))
        session.flush()
    return _frozen(row)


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
    rows = session.exec(select(MatchRow).order_by(col(MatchRow.line_up))).all()
    return {LineUp.parse(row.line_up): _hash(session, row) for row in rows}


def store_hashes(session: Writing) -> None:
    """Keep each match's hash, so that it is not worked out again until the match gains a game."""
    for row in session.exec(select(MatchRow)).all():
        if row.hashes is None:
            row.hashes = _hash(session, row)._asdict()


def _hash(session: Reading, row: MatchRow) -> MatchHash:
    if row.hashes is not None:
        return MatchHash(**row.hashes)
    games = session.exec(select(GameRow.board, GameRow.leg, GameRow.hash).where(GameRow.match_id == row.id))
    return match_hash({game_number(board, leg): hashed for board, leg, hashed in games})


def _frozen(row: MatchRow) -> StoredMatch:
    assert row.id is not None
    results = tuple(read_totals(row.totals).items())
    return StoredMatch(row.id, LineUp.parse(row.line_up), row.boards, row.hands, results)


@cache
def _board_result(key: str) -> BoardResult:
    first, second = json.loads(key)
    return GameResult(*first), GameResult(*second)
