"""What the published standings commit a league to, so that anyone can check it once it is revealed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from arena.bots.entry import Entry
from arena.league.settings import Settings
from arena.league.standings import LeagueTable
from arena.records.hashes import MatchHash
from arena.records.line_up import LineUp
from arena.store.database import Reading
from arena.store.entries import all_entries
from arena.store.history import Event, history, voided_games
from arena.store.league_state import league_state
from arena.store.matches import match_hashes
from arena.store.rounds import StoredRound, round_hashes


@dataclass(frozen=True, slots=True)
class Proof:
    secret: str | None = field(repr=False)
    """The league's secret, or `None` until it is revealed."""
    clock: Mapping[str, Any]
    teams: Sequence[Sequence[str]]
    entries: Sequence[Entry]
    history: Sequence[Event]
    matches: Mapping[LineUp, MatchHash]
    """Every match that has games, whether or not it is still rated."""
    games_to_replay: Sequence[str] = ()
    """The ids of the voided games that have not been played again."""


def read_proof(session: Reading, settings: Settings) -> Proof:
    league, matches = league_state(session), match_hashes(session)
    return Proof(
        secret=league.secret.hex() if league.revealed else None,
        clock=dict(league.clock) if league.clock and matches else settings.clock.model_dump(),
        teams=settings.teams,
        entries=all_entries(session),
        history=history(session),
        matches=matches,
        games_to_replay=[each.id for each in voided_games(session) if not each.replayed],
    )


def round_proof(session: Reading, table: LeagueTable, closed: StoredRound) -> Proof:
    """A closed round's proof: its versions, its matches, and the history until it closed."""
    assert closed.closing
    league = league_state(session)
    return Proof(
        secret=league.secret.hex() if league.revealed else None,
        clock=dict(league.clock),
        teams=table.settings.teams,
        entries=list(table.entries.values()),
        history=history(session)[: closed.closing.events],
        matches=round_hashes(session, closed),
    )
