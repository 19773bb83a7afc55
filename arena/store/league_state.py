"""What the store holds of the league as a whole: its secret, its terms and its history."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from types import MappingProxyType
from typing import Any, Literal, TypeAlias

from sqlmodel import col, select

from arena.store.database import Reading, Writing
from arena.store.matches import count_games
from arena.store.tables import EventRow, LeagueRow

EventKind: TypeAlias = Literal["submit", "retire", "reinstate", "boards", "schedule", "round", "reveal"]


@dataclass(frozen=True, slots=True)
class LeagueState:
    secret: bytes = field(repr=False)
    seeded: bool
    """Whether the secret was made from `--seed`, and so might be guessed."""
    revealed: bool
    rules: Mapping[str, Any]
    """The rules that the games were played under. It is empty until the first run, as `clock` is."""
    clock: Mapping[str, Any]
    boards: int
    """The boards of each match that the last run asked for."""


@dataclass(frozen=True, slots=True)
class Event:
    """A change of the league's entries, schedule or board count."""

    kind: str
    subject: str
    games_before: int


def is_founded(session: Reading) -> bool:
    return session.get(LeagueRow, 1) is not None


def found(session: Writing, secret: bytes) -> None:
    session.add(LeagueRow(secret=secret.hex()))


def league_state(session: Reading) -> LeagueState:
    row = _row(session)
    rules, clock = (MappingProxyType(dict(terms or {})) for terms in (row.rules, row.clock))
    return LeagueState(bytes.fromhex(row.secret), row.seeded, row.revealed, rules, clock, row.boards)


def set_terms(session: Writing, rules: Mapping[str, Any], clock: Mapping[str, Any]) -> None:
    row = _row(session)
    row.rules, row.clock = dict(rules), dict(clock)


def set_seeded_secret(session: Writing, secret: bytes) -> None:
    row = _row(session)
    row.secret, row.seeded = secret.hex(), True


def set_boards(session: Writing, boards: int) -> None:
    _row(session).boards = boards


def set_revealed(session: Writing) -> None:
    _row(session).revealed = True


def history(session: Reading) -> list[Event]:
    rows = session.exec(select(EventRow).order_by(col(EventRow.id)))
    return [Event(row.kind, row.subject, row.games_before) for row in rows]


def note_event(session: Writing, kind: EventKind, subject: str) -> None:
    now = datetime.now(UTC).isoformat(timespec="seconds")
    session.add(EventRow(at=now, kind=kind, subject=subject, games_before=count_games(session)))


def note_change(session: Writing, kind: EventKind, subject: str) -> None:
    """Add an event to the history, unless the last event of this kind said the same."""
    newest_first = select(EventRow).where(EventRow.kind == kind).order_by(col(EventRow.id).desc())
    last = session.exec(newest_first).first()
    if last is None or last.subject != subject:
        note_event(session, kind, subject)


def _row(session: Reading) -> LeagueRow:
    return session.exec(select(LeagueRow)).one()
