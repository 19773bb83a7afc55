"""What each entry costs to run, as last measured."""

from collections.abc import Mapping
from dataclasses import asdict

from sqlmodel import select

from arena.bots.cost import Cost
from arena.store.database import Reading, Writing
from arena.store.tables import CostRow


def add_costs(session: Writing, costs: Mapping[str, Cost]) -> None:
    for bot, cost in costs.items():
        row = session.get(CostRow, bot)
        session.merge(CostRow(bot=bot, **asdict(cost.after(_frozen(row) if row else None))))


def stored_costs(session: Reading) -> dict[str, Cost]:
    return {row.bot: _frozen(row) for row in session.exec(select(CostRow))}


def _frozen(row: CostRow) -> Cost:
    return Cost(**row.model_dump(exclude={"bot"}))
