"""The queries that the queues of uploads, challenges and reviews have in common."""

from collections.abc import Collection
from dataclasses import asdict, dataclass, fields
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from sqlmodel import select

from arena.store.database import Reading, Writing

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

Item = TypeVar("Item", bound="DataclassInstance")


@dataclass(frozen=True, slots=True, eq=False)
class StoredQueue(Generic[Item]):
    noun: str
    kind: type[Item]
    row: Any
    """The table, which has a column for each field of `kind`."""
    owner: Any
    """The column with the name by which an item belongs to an entrant."""
    order: Any
    is_waiting: Any
    is_counted: Any
    """The condition for an item to count towards a quota."""

    def store(self, session: Writing, item: Item, **more_columns: Any) -> None:
        session.merge(self.row(**asdict(item), **more_columns))

    def with_id(self, session: Reading, item_id: int | str) -> Item | None:
        return next(iter(self.newest(session, 1, self.row.id == item_id)), None)

    def latest(self, session: Reading, names: Collection[str], limit: int, *conditions: Any) -> list[Item]:
        """The items that were sent under these names, newest first."""
        return self.newest(session, limit, self.owner.in_(names), *conditions)

    def waiting(self, session: Reading) -> list[Item]:
        """The items that have no result yet, oldest first."""
        return self.newest(session, None, self.is_waiting)[::-1]

    def times_counted(self, session: Reading, names: Collection[str], since: float) -> list[float]:
        """The times of the items that count towards these names' quota, oldest first."""
        query = select(self.row.received).where(self.owner.in_(names), self.row.received > since)
        return sorted(session.exec(query.where(self.is_counted)))

    def newest(self, session: Reading, limit: int | None, *conditions: Any) -> list[Item]:
        query = select(*(getattr(self.row, each.name) for each in fields(self.kind))).where(*conditions)
        return [self.kind(*row) for row in session.exec(query.order_by(self.order.desc()).limit(limit))]
