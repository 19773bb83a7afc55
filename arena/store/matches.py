"""Each match's totals, from which a table is made without reading its games."""

import json
from collections import Counter
from collections.abc import Iterable

from sqlmodel import Session, col, func, select

from arena.records.line_up import LineUp
from arena.records.record import PlayedBoard
from arena.records.result import BoardResult, GameResult, board_result
from arena.store.tables import Match


def stored_matches(session: Session) -> dict[LineUp, Match]:
    return {
        LineUp.parse(match.line_up): match
        for match in session.exec(select(Match).order_by(col(Match.line_up)))
    }


def match_row(session: Session, line_up: LineUp) -> Match:
    """Made if there is none."""
    match = session.exec(select(Match).where(Match.line_up == str(line_up))).first()
    if match is None:
        session.add(match := Match(line_up=str(line_up)))
        session.flush()
    return match


def count_games(session: Session) -> int:
    return 2 * (session.exec(select(func.sum(Match.boards))).one() or 0)


def totals(match: Match) -> Counter[BoardResult]:
    counted: Counter[BoardResult] = Counter()
    for key, count in match.totals.items():
        first, second = json.loads(key)
        counted[GameResult(*first), GameResult(*second)] = count
    return counted


def add_to_totals(match: Match, boards: Iterable[PlayedBoard]) -> None:
    counted = totals(match)
    for board in boards:
        counted[board_result(board)] += 1
        match.boards += 1
        match.hashes = None
        match.hands += sum(game.hands_played for game in board)
    match.totals = {json.dumps(result): count for result, count in counted.items()}
