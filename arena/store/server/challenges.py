"""Challenges: short matches that entrants ask for, and that are never rated."""

from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from sqlmodel import col

from arena.store.database import Writing
from arena.store.server.queues import StoredQueue
from arena.store.tables import ChallengeRow

ChallengeStatus: TypeAlias = Literal["queued", "playing", "finished", "failed"]
_WAITING = ("queued", "playing")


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
    result: dict[str, Any] | None
    """The fields of a `ChallengeScore`. Of the opponent it holds only what a public game would show."""

    @property
    def is_waiting(self) -> bool:
        return self.status in _WAITING


CHALLENGE_QUEUE = StoredQueue(
    "challenge",
    Challenge,
    ChallengeRow,
    owner=ChallengeRow.name,
    order=ChallengeRow.id,
    is_waiting=col(ChallengeRow.status).in_(_WAITING),
    is_counted=ChallengeRow.status != "failed",
)


def add_challenge(session: Writing, name: str, bot: str, opponent: str, received: float) -> Challenge:
    session.add(row := ChallengeRow(name=name, bot=bot, opponent=opponent, received=received))
    session.flush()
    return Challenge(**row.model_dump())
