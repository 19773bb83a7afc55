"""What the store holds of the league as a whole: its secret, rules and clock."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import Any

from sqlmodel import select

from arena.rules.ruleset import Rules
from arena.store.database import Reading, Writing
from arena.store.tables import LeagueRow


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

    @property
    def revealed_secret(self) -> str | None:
        """The secret as it is published, or `None` until it is revealed."""
        return self.secret.hex() if self.revealed else None


def is_founded(session: Reading) -> bool:
    return session.get(LeagueRow, 1) is not None


def found(session: Writing, secret: bytes) -> None:
    session.add(LeagueRow(secret=secret.hex()))


def league_state(session: Reading) -> LeagueState:
    row = _row(session)
    rules, clock = (MappingProxyType(dict(each or {})) for each in (row.rules, row.clock))
    return LeagueState(bytes.fromhex(row.secret), row.seeded, row.revealed, rules, clock, row.boards)


def stored_rules(session: Reading) -> Rules:
    """The rules that the league's games were played under."""
    return Rules(**league_state(session).rules)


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


def _row(session: Reading) -> LeagueRow:
    return session.exec(select(LeagueRow)).one()
