"""How long each bot has taken over its turns."""

from collections.abc import Mapping

from sqlmodel import select

from arena.referee.bot_health import MoveTime
from arena.store.database import Reading, Writing
from arena.store.tables import MoveTimeRow


def add_move_times(session: Writing, times: Mapping[str, MoveTime]) -> None:
    rows = {row.bot: row for row in session.exec(select(MoveTimeRow))}
    for bot, time in times.items():
        row = rows.get(bot) or MoveTimeRow(bot=bot)
        row.turns, row.seconds, row.slowest = time.plus(MoveTime(row.turns, row.seconds, row.slowest))
        session.add(row)


def move_times(session: Reading) -> dict[str, MoveTime]:
    return {
        row.bot: MoveTime(row.turns, row.seconds, row.slowest) for row in session.exec(select(MoveTimeRow))
    }
