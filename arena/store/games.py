"""Storing games, and reading them back."""

import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any

from sqlalchemy import delete, insert, text
from sqlalchemy import select as select_columns
from sqlmodel import col, func, select

from arena.records.hashes import game_hash
from arena.records.line_up import LineUp
from arena.records.packing import count_hands
from arena.records.record import Fault, GameRecord, PlayedBoard
from arena.records.result import GameResult
from arena.rules.ruleset import Rules
from arena.store.database import Reading, Writing
from arena.store.league_state import stored_rules
from arena.store.matches import StoredMatch, add_to_totals, open_match
from arena.store.tables import FaultRow, GameRow, MatchRow
from arena.user_messages.errors import MachineError

_ROWS_AT_A_TIME = 1000
_MOST_LOOKED_UP = 5000
"""For more matches than this, reading them all is quicker than looking each one up."""
# A server asks this for every page of games, and building it each time would take longer than running it.
_GAMES_WITH_RESULTS = text(
    "SELECT * FROM game WHERE match_id = :match AND (board, leg) > (:board, :leg) "
    "AND instr(:codes, leg || ifnull(winner, '-') || ifnull(fault_seat, '-')) "
    "ORDER BY board, leg LIMIT :limit"
)


def add_boards(session: Writing, boards: Iterable[PlayedBoard]) -> None:
    """Store whole boards. A board that arrives twice counts once."""
    by_match = defaultdict(list)
    for board in boards:
        by_match[board[0].line_up].append(board)
    for line_up, its_boards in by_match.items():
        _add_to_match(session, open_match(session, line_up), its_boards)


def _add_to_match(session: Writing, match: StoredMatch, boards: Sequence[PlayedBoard]) -> None:
    new = {board[0].board: board for board in boards}
    for number in _stored_boards(session, match.id, range(min(new), max(new) + 1)):
        new.pop(number, None)
    add_to_totals(session, match, new.values())
    _insert(session, match, [game for board in new.values() for game in board])


def replace_games(session: Writing, match: StoredMatch, games: Sequence[GameRecord]) -> None:
    """Put each game in the place of the stored one of that board and leg. The other leg stays."""
    before = {game.board: _board(session, match, game.board) for game in games}
    after = dict(before)
    for game in games:
        first, second = after[game.board]
        after[game.board] = (first, game) if game.leg else (game, second)
        for table in (FaultRow, GameRow):
            session.connection().execute(delete(table).filter_by(**_key(match, game)))
    add_to_totals(session, match, after.values(), in_place_of=before.values())
    _insert(session, match, games)


def _insert(session: Writing, match: StoredMatch, games: Sequence[GameRecord]) -> None:
    if games:
        session.connection().execute(insert(GameRow), [_key(match, game) | _columns(game) for game in games])
    faults = [
        _key(match, game) | {"bot": game.players[fault.seat], "reason": fault.reason, "output": fault.output}
        for game in games
        if (fault := game.fault)
    ]
    if faults:
        session.connection().execute(insert(FaultRow), faults)


def _stored_boards(session: Reading, match_id: int, among: range) -> Sequence[int]:
    query = select(GameRow.board).where(GameRow.match_id == match_id, GameRow.leg == 0)
    return session.exec(query.where(GameRow.board >= among.start, GameRow.board < among.stop)).all()


def missing_boards(session: Reading, wanted: Mapping[LineUp, int]) -> dict[LineUp, Sequence[int]]:
    """For each match that lacks some of its first `wanted` boards, their numbers in order."""
    highest = select(func.max(GameRow.board)).where(GameRow.match_id == MatchRow.id).scalar_subquery()
    query = select(MatchRow.line_up, col(MatchRow.id), MatchRow.boards, highest)
    if len(wanted) <= _MOST_LOOKED_UP:
        query = query.where(col(MatchRow.line_up).in_(list(map(str, wanted))))
    rows = session.connection().execute(query)
    stored = {line_up: (match_id, boards, last) for line_up, match_id, boards, last in rows}
    missing: dict[LineUp, Sequence[int]] = {}
    for line_up, count in wanted.items():
        match_id, boards, last = stored.get(str(line_up), (None, 0, None))
        lacking: Sequence[int] = range(boards, count)
        if match_id and last and last >= boards:  # An interruption left gaps.
            lacking = sorted(set(range(count)).difference(_stored_boards(session, match_id, range(count))))
        if lacking:
            missing[line_up] = lacking
    return missing


def games_of(
    session: Reading, match: StoredMatch, board: int | None = None, limit: int | None = None
) -> Iterator[GameRecord]:
    """A match's games in order, or one board's. `limit` takes only the first so many."""
    return undamaged(unchecked_games_of(session, match, board, limit))


def first_games_of(session: Reading, matches: Sequence[StoredMatch], boards: int | None) -> list[GameRecord]:
    """The games of a few hundred matches, in their order: all, or those of boards numbered below `boards`."""
    if not matches:
        return []
    rules, line_ups = stored_rules(session), {match.id: match.line_up for match in matches}
    query = select_columns(GameRow).where(col(GameRow.match_id).in_(line_ups))
    if boards is not None:
        query = query.where(col(GameRow.board) < boards)
    games: dict[int, list[GameRecord]] = {match_id: [] for match_id in line_ups}
    for row in session.connection().execute(
        query.order_by(col(GameRow.match_id), col(GameRow.board), col(GameRow.leg))
    ):
        games[row.match_id].append(game_in_row(row, line_ups[row.match_id], rules))
    return list(undamaged(chain.from_iterable(games.values())))


def games_with_results(
    session: Reading,
    match: StoredMatch,
    rules: Rules,
    results: Iterable[tuple[int, GameResult]],
    after: tuple[int, int],
    limit: int,
) -> list[GameRecord]:
    """A match's first games beyond the board and leg `after`, of those with these legs and results."""
    codes = [f"{leg}{winner}{seat}".replace("None", "-") for leg, (winner, seat) in results]
    values = {"match": match.id, "board": after[0], "leg": after[1], "codes": " ".join(codes), "limit": limit}
    rows = session.connection().execute(_GAMES_WITH_RESULTS, values).all()
    return list(undamaged(game_in_row(row, match.line_up, rules) for row in rows))


def first_board_with(session: Reading, match: StoredMatch, leg: int, result: GameResult) -> PlayedBoard:
    """The match's first board in which that leg had this result. The match's totals say that there is one."""
    query = select(GameRow.board).where(
        GameRow.match_id == match.id,
        GameRow.leg == leg,
        GameRow.winner == result.winner,
        GameRow.fault_seat == result.fault_seat,
    )
    return _board(session, match, session.exec(query.order_by(col(GameRow.board)).limit(1)).one())


def _board(session: Reading, match: StoredMatch, number: int) -> PlayedBoard:
    first, second = games_of(session, match, number)
    return first, second


def undamaged(games: Iterable[GameRecord]) -> Iterator[GameRecord]:
    for game in games:
        if not game.packed_hands or (game.voided_game and not game.voided_game.packed_hands):
            raise MachineError(
                f"the stored record of game {game.id} is damaged; restore the database from a copy"
            )
        yield game


def unchecked_games_of(
    session: Reading, match: StoredMatch, board: int | None = None, limit: int | None = None
) -> Iterator[GameRecord]:
    """As `games_of`, but a game whose record is damaged comes back with no hands."""
    line_up, rules = match.line_up, stored_rules(session)
    query = (
        select_columns(GameRow)
        .where(col(GameRow.match_id) == match.id)
        .order_by(col(GameRow.board), col(GameRow.leg))
    )
    if board is not None:
        query = query.where(col(GameRow.board) == board)
    for row in session.connection().execute(query.limit(limit).execution_options(yield_per=_ROWS_AT_A_TIME)):
        yield game_in_row(row, line_up, rules)


def game_in_row(row: Any, line_up: LineUp, rules: Rules) -> GameRecord:
    """The game in a row that has the columns of `GameRow`."""
    hands = _packed_hands(row.record)
    fault = None if row.fault_seat is None else Fault(row.fault_seat, row.fault_kind)
    return GameRecord(line_up, row.board, row.leg, rules, hands, row.ending, row.winner, fault)


def results_by_board(session: Reading) -> Iterator[tuple[int, int, int, GameResult]]:
    """Board, match id, leg and result of every game, in order of board."""
    query = select_columns(
        col(GameRow.board),
        col(GameRow.match_id),
        col(GameRow.leg),
        col(GameRow.winner),
        col(GameRow.fault_seat),
    )
    query = query.order_by(col(GameRow.board)).execution_options(yield_per=_ROWS_AT_A_TIME)
    for board, match_id, leg, winner, fault_seat in session.connection().execute(query):
        yield board, match_id, leg, GameResult(winner, fault_seat)


def _packed_hands(record: bytes) -> bytes:
    try:
        packed = zlib.decompress(record)
    except (zlib.error, TypeError):
        return b""
    is_whole = count_hands(packed) > count_hands(packed[:-1])
    return packed if is_whole else b""


def _key(match: StoredMatch, game: GameRecord) -> dict[str, Any]:
    return {"match_id": match.id, "board": game.board, "leg": game.leg}


def _columns(game: GameRecord) -> dict[str, Any]:
    return {
        "ending": game.ending,
        "winner": game.winner,
        "fault_seat": game.fault.seat if game.fault else None,
        "fault_kind": game.fault.kind if game.fault else None,
        "hash": game_hash(game),
        "record": zlib.compress(game.packed_hands),
    }
