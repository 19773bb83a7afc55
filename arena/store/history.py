"""The league's public history: its entries, schedules, rounds and voids, in the order in which they came."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, Literal, TypeAlias

from sqlalchemy import select as select_columns
from sqlmodel import col, select

from arena.records.line_up import LineUp
from arena.records.record import game_id
from arena.store.database import Reading, Writing
from arena.store.matches import count_games
from arena.store.tables import EventRow, MatchRow, VoidedGameRow

EventKind: TypeAlias = Literal[
    "submit", "retire", "reinstate", "boards", "schedule", "round", "void", "reveal"
]


@dataclass(frozen=True, slots=True)
class VoidedGame:
    line_up: LineUp
    board: int
    leg: int
    event_id: int
    """The void's place in the history, from 1. No event is ever deleted, so that is also its id."""
    bot: str
    """The label of the version that forfeited the game."""
    reason: str
    """The organiser's reason for voiding the game."""
    replayed: bool
    fault_kind: str
    hash: str

    @property
    def id(self) -> str:
        return game_id(self.line_up, self.board, self.leg)


@dataclass(frozen=True, slots=True)
class Event:
    """One line of the league's public history, such as a new entry, a closed round or a void."""

    kind: str
    subject: str
    games_before: int
    reason: str = ""
    games: tuple[VoidedGame, ...] = ()


def history(session: Reading) -> list[Event]:
    voided: defaultdict[int | None, list[VoidedGame]] = defaultdict(list)
    for game in voided_games(session):
        voided[game.event_id].append(game)
    return [
        Event(row.kind, row.subject, row.games_before, row.reason or "", tuple(voided[row.id]))
        for row in session.exec(select(EventRow).order_by(col(EventRow.id)))
    ]


def voided_games(session: Reading, events: int | None = None) -> list[VoidedGame]:
    """The voided games, oldest first. `events` keeps only those among the history's first so many events."""
    place = col(MatchRow.line_up), col(VoidedGameRow.board), col(VoidedGameRow.leg)
    void = col(VoidedGameRow.event_id), col(EventRow.subject), col(EventRow.reason)
    game = col(VoidedGameRow.replayed), col(VoidedGameRow.fault_kind), col(VoidedGameRow.hash)
    query = select_columns(*place, *void, *game).join_from(VoidedGameRow, MatchRow).join(EventRow)
    if events is not None:
        query = query.where(col(EventRow.id) <= events)
    rows: Iterable[Any] = session.connection().execute(query.order_by(col(EventRow.id), *place))
    return [
        VoidedGame(LineUp.parse(line_up), board, leg, event_id, bot, reason, replayed, kind, hashed.hex())
        for line_up, board, leg, event_id, bot, reason, replayed, kind, hashed in rows
    ]


def note_event(session: Writing, kind: EventKind, subject: str, reason: str | None = None) -> int:
    """Add an event to the history, and return its id. Only a void has a `reason`."""
    now = datetime.now(UTC).isoformat(timespec="seconds")
    row = EventRow(at=now, kind=kind, subject=subject, games_before=count_games(session), reason=reason)
    session.add(row)
    session.flush()
    assert row.id is not None
    return row.id


def note_change(session: Writing, kind: EventKind, subject: str) -> None:
    """Add an event to the history, unless the last event of this kind said the same."""
    if last_subject(session, kind) != subject:
        note_event(session, kind, subject)


def last_subject(session: Reading, kind: EventKind) -> str | None:
    """What the history's last event of this kind said, if it has one."""
    newest_first = select(EventRow.subject).where(EventRow.kind == kind).order_by(col(EventRow.id).desc())
    return session.exec(newest_first).first()
