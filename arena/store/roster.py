"""The people behind the entrants. None of this is ever published."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from sqlmodel import col, delete, select

from arena.store.database import Reading, Writing
from arena.store.entrants import all_entrants
from arena.store.tables import PersonRow

KnownFrom: TypeAlias = Literal["roster", "earlier roster", "download"]


@dataclass(frozen=True, slots=True)
class Person:
    id: str
    name: str
    email: str = ""
    bot: str = ""
    """The current name of their entrant's bot. In a roster's file, it may be empty."""
    entrant: int = field(default=0, compare=False)
    """Their entrant's key, once they are stored."""
    known_from: KnownFrom = "roster"
    """Someone who leaves the roster is kept, so that their work is theirs again if they come back."""
    team: str = ""
    """People with one team share an entrant."""
    earlier_bots: Mapping[str, str] = field(default_factory=dict, compare=False)
    """By a closed round's name, the name of the bot that played it for them before their team changed."""


def all_people(session: Reading) -> list[Person]:
    """Everyone that the league has known, in the order in which they were stored."""
    entrants, rows = all_entrants(session), session.exec(select(PersonRow).order_by(col(PersonRow.place)))
    return [Person(**row.model_dump(exclude={"place"}), bot=entrants[row.entrant].bot) for row in rows]


def current_roster(session: Reading) -> list[Person]:
    """The roster in the order of its file. Until there is one, it is those who sent a download."""
    people = all_people(session)
    listed = [each for each in people if each.known_from == "roster"]
    return listed or [each for each in people if each.known_from == "download"]


def dropped_entrants(session: Reading) -> set[int]:
    """The keys of the entrants who were taken off the roster."""
    return set(session.exec(select(PersonRow.entrant).where(PersonRow.known_from == "earlier roster")))


def store_people(session: Writing, people: Iterable[Person]) -> None:
    """Store these in place of everyone that the league has known."""
    session.exec(delete(PersonRow))
    session.add_all(
        PersonRow.model_validate(person, update={"place": place}) for place, person in enumerate(people)
    )
