"""Challenges: short matches that entrants ask for, and that are never rated."""

from collections.abc import Collection
from dataclasses import asdict, dataclass
from typing import Any, Literal, TypeAlias

from sqlmodel import col, select

from arena.store.database import Reading, Writing
from arena.store.tables import ChallengeRow

ChallengeStatus: TypeAlias = Literal["queued", "playing", "finished", "failed"]
_WAITING = ("queued", "playing")


@dataclass(frozen=True, slots=True)
class ChallengeResult:
    """How the challenger did. Of the opponent it holds only what a public game would show."""

    games: int
    wins: int
    draws: int
    losses: int
    win_rate: float
    interval: tuple[float, float]
    faults: int
    opponent_faults: int
    first_fault: str | None
    """The reason for the challenger's first forfeit."""


@dataclass(frozen=True, slots=True)
class Challenge:
    id: int
    name: str
    """The name of the challenger's bot, by which the challenge belongs to an entrant."""
    bot: str
    opponent: str
    received: float
    """When it was asked for, in seconds since 1970."""
    status: ChallengeStatus
    tries: int
    reason: str | None
    """Why it failed, or was cut short."""
    result: ChallengeResult | None

    @property
    def is_waiting(self) -> bool:
        return self.status in _WAITING


def add_challenge(session: Writing, name: str, bot: str, opponent: str, received: float) -> Challenge:
    session.add(row := ChallengeRow(name=name, bot=bot, opponent=opponent, received=received))
    session.flush()
    return _frozen(row)


def store_challenge(session: Writing, challenge: Challenge) -> None:
    session.merge(ChallengeRow(**asdict(challenge)))


def challenge_with_id(session: Reading, challenge_id: int) -> Challenge | None:
    return next(iter(_newest(session, 1, ChallengeRow.id == challenge_id)), None)


def latest_challenges(session: Reading, names: Collection[str], limit: int) -> list[Challenge]:
    """The challenges that were made under these names, newest first."""
    return _newest(session, limit, col(ChallengeRow.name).in_(names))


def waiting_challenges(session: Reading) -> list[Challenge]:
    """The challenges that have no result yet, oldest first."""
    return _newest(session, None, col(ChallengeRow.status).in_(_WAITING))[::-1]


def challenge_times(session: Reading, names: Collection[str], since: float) -> list[float]:
    """The times of the challenges that count towards a quota, oldest first. Those that failed do not."""
    counts = col(ChallengeRow.name).in_(names), ChallengeRow.received > since, ChallengeRow.status != "failed"
    return sorted(session.exec(select(ChallengeRow.received).where(*counts)))


def _newest(session: Reading, limit: int | None, *conditions: Any) -> list[Challenge]:
    query = select(ChallengeRow).where(*conditions).order_by(col(ChallengeRow.id).desc()).limit(limit)
    return list(map(_frozen, session.exec(query)))


def _frozen(row: ChallengeRow) -> Challenge:
    result = ChallengeResult(**row.result) if row.result else None
    return Challenge(**row.model_dump(exclude={"result"}), result=result)
