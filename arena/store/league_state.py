"""What the store holds of the league as a whole: its secret, rules, clock and history."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from types import MappingProxyType
from typing import Any, Literal, TypeAlias

from sqlalchemy import select as select_columns
from sqlmodel import col, select

from arena.records.line_up import LineUp
from arena.records.record import game_id
from arena.store.database import Reading, Writing
from arena.store.matches import count_games
from arena.store.tables import EventRow, LeagueRow, MatchRow, VoidedGameRow

EventKind: TypeAlias = Literal[
    "submit", "retire", "reinstate", "boards", "schedule", "round", "void", "reveal"
]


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
    """The number of boards in each match that the last run asked for."""


@dataclass(frozen=True, slots=True)
class GameInHistory:
    """A voided game, as the history names it."""

    id: str
    fault_kind: str
    hash: str


@dataclass(frozen=True, slots=True)
class Event:
    """One line of the league's public history, such as a new entry, a closed round or a void."""

    kind: str
    subject: str
    games_before: int
    reason: str = ""
    games: tuple[GameInHistory, ...] = ()


def is_founded(session: Reading) -> bool:
    return session.get(LeagueRow, 1) is not None


def found(session: Writing, secret: bytes) -> None:
    session.add(LeagueRow(secret=secret.hex()))


def league_state(session: Reading) -> LeagueState:
    row = _row(session)
    rules, clock = (MappingProxyType(dict(each or {})) for each in (row.rules, row.clock))
    return LeagueState(bytes.fromhex(row.secret), row.seeded, row.revealed, rules, clock, row.boards)


def set_rules_and_clock(session: Writing, rules: Mapping[str, Any], clock: Mapping[str, Any]) -> None:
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
    voided = _voided_by_event(session)
    return [
        Event(row.kind, row.subject, row.games_before, row.reason or "", tuple(voided[row.id]))
        for row in session.exec(select(EventRow).order_by(col(EventRow.id)))
    ]


def note_event(session: Writing, kind: EventKind, subject: str) -> None:
    session.add(_new_event(session, kind, subject))


def note_void(session: Writing, bot: str, reason: str) -> int:
    """Add a void to the history, and return its event's id."""
    session.add(row := _new_event(session, "void", bot, reason))
    session.flush()
    assert row.id is not None
    return row.id


def note_change(session: Writing, kind: EventKind, subject: str) -> None:
    """Add an event to the history, unless the last event of this kind said the same."""
    newest_first = select(EventRow).where(EventRow.kind == kind).order_by(col(EventRow.id).desc())
    last = session.exec(newest_first).first()
    if last is None or last.subject != subject:
        note_event(session, kind, subject)


def _new_event(session: Reading, kind: EventKind, subject: str, reason: str | None = None) -> EventRow:
    now = datetime.now(UTC).isoformat(timespec="seconds")
    return EventRow(at=now, kind=kind, subject=subject, games_before=count_games(session), reason=reason)


def _voided_by_event(session: Reading) -> defaultdict[int | None, list[GameInHistory]]:
    place = col(MatchRow.line_up), col(VoidedGameRow.board), col(VoidedGameRow.leg)
    rest = col(VoidedGameRow.event_id), col(VoidedGameRow.fault_kind), col(VoidedGameRow.hash)
    query = select_columns(*place, *rest).join_from(VoidedGameRow, MatchRow).order_by(*place)
    voided: defaultdict[int | None, list[GameInHistory]] = defaultdict(list)
    for line_up, board, leg, event_id, kind, hashed in session.connection().execute(query):
        voided[event_id].append(GameInHistory(game_id(LineUp.parse(line_up), board, leg), kind, hashed.hex()))
    return voided


def _row(session: Reading) -> LeagueRow:
    return session.exec(select(LeagueRow)).one()
