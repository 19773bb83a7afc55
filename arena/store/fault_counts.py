"""How many faults of each kind a bot has made."""

from collections import Counter
from collections.abc import Iterable

from sqlmodel import Session, col, func, select

from arena.store.tables import FaultRow, Game, Match


def faults_by_kind(session: Session, bot: str, matches: Iterable[Match]) -> dict[str, int]:
    """In these matches, commonest first."""
    wanted = {match.id for match in matches}
    query = (
        select(Game.match_id, Game.fault_kind, func.count())
        .join(FaultRow)
        .where(FaultRow.bot == bot)
        .group_by(col(Game.match_id), col(Game.fault_kind))
    )
    kinds: Counter[str] = Counter()
    for match_id, kind, count in session.exec(query):
        if kind and match_id in wanted:
            kinds[kind] += count
    return dict(sorted(kinds.items(), key=lambda item: (-item[1], item[0])))
