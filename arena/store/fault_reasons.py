"""Why a stored game was forfeited."""

from sqlmodel import Session

from arena.store.tables import FaultRow, Match


def fault_reason(session: Session, match: Match, board: int, leg: int) -> str:
    row = session.get(FaultRow, {"match_id": match.id, "board": board, "leg": leg})
    return row.reason if row else ""
