"""Reviews: the queue of those that were asked for, and the results that are kept."""

import zlib
from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal, TypeAlias

from sqlmodel import col, delete, select

from arena.store.database import Reading, Writing
from arena.store.server.queues import StoredQueue
from arena.store.tables import ReviewRow

ReviewStatus: TypeAlias = Literal["queued", "reviewing", "finished", "failed"]
ReviewText: TypeAlias = Literal["games", "document", "script"]
"""The games to review, as lines of the export; and then the review's JSON, and the viewer's games."""

_WAITING = ("queued", "reviewing")


@dataclass(frozen=True, slots=True)
class Review:
    id: str
    """It is random, so only the asker knows it."""
    asker: str
    """The name of the asker's bot, by which the review belongs to an entrant; or a mark for a person."""
    is_persons: bool
    """Whether it is of a game that a person played, and that is not the league's."""
    subject: str
    """The game's id, or the bot's label."""
    seats: list[int] | None
    """The seats of the game to review, or `None` in the review of a bot."""
    digest: str
    """The same for two reviews that would come out the same."""
    received: float
    status: ReviewStatus = "queued"
    tries: int = 0
    reason: str | None = None
    """Why it failed."""

    @property
    def is_waiting(self) -> bool:
        return self.status in _WAITING


class _ReviewQueue(StoredQueue[Review]):
    def store(self, session: Writing, item: Review, **texts: str) -> None:
        """Store a review, with any `ReviewText`. One that has ended no longer needs its games."""
        texts |= {} if item.is_waiting else {"games": ""}
        super().store(session, item, **{name: zlib.compress(text.encode()) for name, text in texts.items()})


REVIEW_QUEUE = _ReviewQueue(
    "review",
    Review,
    ReviewRow,
    owner=ReviewRow.asker,
    order=ReviewRow.received,
    is_waiting=col(ReviewRow.status).in_(_WAITING),
    is_counted=ReviewRow.status != "failed",
)


def review_text(session: Reading, review: Review, which: ReviewText) -> str:
    packed = session.exec(select(getattr(ReviewRow, which)).where(ReviewRow.id == review.id)).one()
    return zlib.decompress(packed).decode()


def same_review(session: Reading, askers: Collection[str], digest: str) -> Review | None:
    """The review with this digest that they asked for before, unless it failed."""
    same = REVIEW_QUEUE.latest(session, askers, 1, ReviewRow.digest == digest, ReviewRow.status != "failed")
    return next(iter(same), None)


def forget_persons_reviews(session: Writing, before: float) -> None:
    is_old = col(ReviewRow.received) < before
    session.exec(delete(ReviewRow).where(col(ReviewRow.is_persons), is_old, ~REVIEW_QUEUE.is_waiting))
