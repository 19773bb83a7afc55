"""The league's own row, its entries and its history."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Literal

from sqlmodel import Session, col, select

from arena.store.matches import count_games
from arena.store.tables import Entry, Event, LeagueRow

EventKind = Literal["submit", "retire", "reinstate", "boards", "schedule", "reveal"]


def league_row(session: Session) -> LeagueRow:
    return session.exec(select(LeagueRow)).one()


def all_entries(session: Session) -> Sequence[Entry]:
    return session.exec(select(Entry).order_by(col(Entry.name), col(Entry.version))).all()


def newest_entries(session: Session) -> dict[str, Entry]:
    """By name, retired or not."""
    return {entry.name: entry for entry in all_entries(session)}


def playing_entries(session: Session) -> dict[str, Entry]:
    return {name: entry for name, entry in newest_entries(session).items() if not entry.retired}


def history(session: Session) -> Sequence[Event]:
    return session.exec(select(Event).order_by(col(Event.id))).all()


def note_event(session: Session, kind: EventKind, subject: str) -> None:
    now = datetime.now(UTC).isoformat(timespec="seconds")
    session.add(Event(at=now, kind=kind, subject=subject, games_before=count_games(session)))


def note_change(session: Session, kind: EventKind, subject: str) -> None:
    """Note it, unless the last event of this kind said the same."""
    last = session.exec(select(Event).where(Event.kind == kind).order_by(col(Event.id).desc())).first()
    if last is None or last.subject != subject:
        note_event(session, kind, subject)
