"""The organiser's switches, and a quick way to tell that a league has changed."""

from dataclasses import asdict, dataclass, field
from typing import NamedTuple

from sqlmodel import col, func, select

from arena.store.database import Reading, Writing
from arena.store.matches import count_games
from arena.store.tables import EventRow, RoundRow, ServerRow, VoidedGameRow


@dataclass(frozen=True, slots=True)
class Switches:
    is_paused: bool = False
    join_code_hash: str | None = field(default=None, repr=False)
    """The hash of the join code, or `None` while nobody may sign up."""


class Stamp(NamedTuple):
    """Counts of which at least one changes with every change to the entries, the games or the rounds."""

    events: int
    rounds: int
    games: int
    replays: int


def switches(session: Reading) -> Switches:
    row = session.get(ServerRow, 1)
    return Switches(**row.model_dump(exclude={"id"})) if row else Switches()


def store_switches(session: Writing, changed: Switches) -> None:
    session.merge(ServerRow(**asdict(changed)))


def last_event(session: Reading) -> int:
    return session.exec(select(func.max(EventRow.id))).one() or 0


def read_stamp(session: Reading) -> Stamp:
    return Stamp(
        events=last_event(session),
        rounds=session.exec(select(func.max(RoundRow.id))).one() or 0,
        games=count_games(session),
        replays=session.exec(select(func.count()).where(col(VoidedGameRow.replayed))).one(),
    )
