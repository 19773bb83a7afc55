"""The people behind the bots, and the names that may not submit. None of this is ever published."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass

from sqlmodel import col, delete, select

from arena.store.database import Reading, Writing
from arena.store.tables import DisqualifiedRow, EntrantRow


@dataclass(frozen=True, slots=True)
class Entrant:
    id: str
    name: str
    email: str
    bot: str
    """The name that their bot has in the league."""


def entrants(session: Reading) -> list[Entrant]:
    """The roster, in the order of its file."""
    rows = session.exec(select(EntrantRow).order_by(col(EntrantRow.place)))
    return [Entrant(**row.model_dump(exclude={"place"})) for row in rows]


def set_entrants(session: Writing, roster: Iterable[Entrant]) -> None:
    session.exec(delete(EntrantRow))
    session.add_all(EntrantRow(place=place, **asdict(entrant)) for place, entrant in enumerate(roster))


def disqualified_names(session: Reading) -> set[str]:
    return set(session.exec(select(DisqualifiedRow.name)))


def set_disqualified(session: Writing, name: str, disqualified: bool) -> None:
    if disqualified:
        session.merge(DisqualifiedRow(name=name))
    elif row := session.get(DisqualifiedRow, name):
        session.delete(row)
