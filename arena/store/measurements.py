"""What is measured of each entry as it plays: what it costs to run, and how long its turns take."""

from collections.abc import Mapping
from dataclasses import asdict

from sqlmodel import select

from arena.bots.cost import Cost
from arena.referee.bot_health import MoveTime
from arena.store.database import Reading, Writing
from arena.store.tables import CostRow, MoveTimeRow


def add_costs(session: Writing, costs: Mapping[str, Cost]) -> None:
    for bot, cost in costs.items():
        row = session.get(CostRow, bot)
        session.merge(CostRow(bot=bot, **asdict(cost.after(_frozen(row) if row else None))))


def stored_costs(session: Reading) -> dict[str, Cost]:
    return {row.bot: _frozen(row) for row in session.exec(select(CostRow))}


def _frozen(row: CostRow) -> Cost:
    return Cost(**row.model_dump(exclude={"bot"}))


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
