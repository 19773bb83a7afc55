"""What the published standings commit a league to, so that anyone can check it once it is revealed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from sqlmodel import Session

from arena.league.settings import Settings
from arena.records.hashes import MatchHash
from arena.records.line_up import LineUp
from arena.store.entries import all_entries, history, league_row
from arena.store.hashes import hash_of
from arena.store.matches import stored_matches
from arena.store.tables import Entry, Event


@dataclass(frozen=True, slots=True)
class Proof:
    secret: str | None = field(repr=False)
    """`None` until it is revealed."""
    clock: Mapping[str, Any]
    teams: Sequence[Sequence[str]]
    entries: Sequence[Entry]
    history: Sequence[Event]
    matches: Mapping[LineUp, MatchHash]
    """Every match that has games, whether or not it is still rated."""


def read_proof(session: Session, settings: Settings) -> Proof:
    league, matches = league_row(session), stored_matches(session)
    return Proof(
        secret=league.secret if league.revealed else None,
        clock=league.clock if league.clock and matches else settings.clock.model_dump(),
        teams=settings.teams,
        entries=all_entries(session),
        history=history(session),
        matches={line_up: hash_of(session, match) for line_up, match in matches.items()},
    )
