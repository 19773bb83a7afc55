"""Entrants. Each has one key, to which its people, its accounts and its bot's names belong.

Submissions, entries and the places in a round carry a bot's name, and so belong to that name's key.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import datetime

from sqlmodel import col, delete, select, update

from arena.store.database import Reading, Writing
from arena.store.tables import AccountRow, BotNameRow, EntrantRow, PersonRow


@dataclass(frozen=True, slots=True)
class Entrant:
    key: int
    names: tuple[str, ...]
    """Every public name that its bot has had, with the current one last."""
    is_disqualified: bool = False
    extension: datetime | None = None
    """The deadline that `extend` gave it. It counts only until the league's own deadline is later."""

    @property
    def bot(self) -> str:
        """The name under which its next submission is entered."""
        return self.names[-1]


def all_entrants(session: Reading, only_key: int | None = None) -> dict[int, Entrant]:
    query = select(EntrantRow, BotNameRow.name).join(BotNameRow).order_by(col(BotNameRow.id))
    entrants: dict[int, Entrant] = {}
    for row, name in session.exec(query if only_key is None else query.where(EntrantRow.key == only_key)):
        assert row.key is not None
        names = entrants[row.key].names if row.key in entrants else ()
        extension = datetime.fromisoformat(row.extension) if row.extension else None
        entrants[row.key] = Entrant(row.key, (*names, name), row.is_disqualified, extension)
    return entrants


def entrant_with_key(session: Reading, key: int) -> Entrant:
    return all_entrants(session, key)[key]


def entrant_with_name(session: Reading, name: str) -> Entrant | None:
    """The entrant whose bot has this name, or once had it."""
    key = session.exec(select(BotNameRow.entrant).where(BotNameRow.name == name)).first()
    return None if key is None else entrant_with_key(session, key)


def ensure_entrant(session: Writing, name: str) -> Entrant:
    """The entrant that this name belongs to. A name that is new gets a new entrant."""
    if entrant := entrant_with_name(session, name):
        return entrant
    session.add(row := EntrantRow())
    session.flush()
    assert row.key is not None
    session.add(BotNameRow(name=name, entrant=row.key))
    return Entrant(row.key, (name,))


def store_entrants(session: Writing, entrants: Collection[Entrant]) -> None:
    """Store every entrant of the league, with names that may have passed from one to another."""
    session.exec(delete(BotNameRow))
    rows = {row.key: row for row in session.exec(select(EntrantRow))}
    for each in entrants:
        session.add(row := rows.get(each.key) or EntrantRow(key=each.key))
        row.is_disqualified = each.is_disqualified
        row.extension = each.extension.isoformat() if each.extension else None
    session.flush()
    session.add_all(BotNameRow(name=name, entrant=each.key) for each in entrants for name in each.names)


def merge_entrants(session: Writing, kept_key_by_old_key: Mapping[int, int]) -> None:
    """Remove some entrants, and give all that was theirs to others."""
    for old, kept in kept_key_by_old_key.items():
        for table in (AccountRow, BotNameRow, PersonRow):
            session.exec(update(table).filter_by(entrant=old).values(entrant=kept))
        session.exec(delete(EntrantRow).filter_by(key=old))


def remove_entrant(session: Writing, key: int) -> None:
    """Free the names of an entrant that has nothing stored."""
    session.exec(delete(BotNameRow).filter_by(entrant=key))
    session.exec(delete(EntrantRow).filter_by(key=key))


def disqualified_names(session: Reading) -> set[str]:
    return set(session.exec(select(BotNameRow.name).join(EntrantRow).where(EntrantRow.is_disqualified)))


def set_disqualified(session: Writing, name: str, is_disqualified: bool) -> None:
    if entrant := (ensure_entrant if is_disqualified else entrant_with_name)(session, name):
        session.get_one(EntrantRow, entrant.key).is_disqualified = is_disqualified
