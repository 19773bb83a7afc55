"""Reviews: the queue of those that were asked for, and the results that are kept."""

import zlib
from collections.abc import Collection
from dataclasses import asdict, dataclass, fields
from typing import Any, Literal, TypeAlias

from sqlalchemy import select as select_columns
from sqlmodel import col, delete, select, update

from arena.store.database import Reading, Writing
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


def add_review(session: Writing, review: Review, games: str) -> None:
    session.add(ReviewRow(**asdict(review), games=zlib.compress(games.encode())))


def store_review(session: Writing, review: Review, document: str = "", script: str = "") -> None:
    """Store a review's state. One that has ended gets its result, and no longer needs its games."""
    texts = {} if review.is_waiting else {"games": "", "document": document, "script": script}
    packed = {name: zlib.compress(text.encode()) for name, text in texts.items()}
    session.exec(update(ReviewRow).where(col(ReviewRow.id) == review.id).values(**asdict(review), **packed))


def review_text(session: Reading, review: Review, which: ReviewText) -> str:
    packed = session.exec(select(getattr(ReviewRow, which)).where(ReviewRow.id == review.id)).one()
    return zlib.decompress(packed).decode()


def review_with_id(session: Reading, review_id: str) -> Review | None:
    return next(iter(_newest(session, 1, ReviewRow.id == review_id)), None)


def same_review(session: Reading, askers: Collection[str], digest: str) -> Review | None:
    """The review with this digest that they asked for before, unless it failed."""
    conditions = col(ReviewRow.asker).in_(askers), ReviewRow.digest == digest, ReviewRow.status != "failed"
    return next(iter(_newest(session, 1, *conditions)), None)


def latest_reviews(session: Reading, askers: Collection[str], limit: int) -> list[Review]:
    """The reviews that were asked for under these names, newest first."""
    return _newest(session, limit, col(ReviewRow.asker).in_(askers))


def waiting_reviews(session: Reading) -> list[Review]:
    """The reviews that have no result yet, oldest first."""
    return _newest(session, None, col(ReviewRow.status).in_(_WAITING))[::-1]


def review_times(session: Reading, askers: Collection[str], since: float) -> list[float]:
    """The times of the reviews that count towards a quota, oldest first. Those that failed do not."""
    counts = col(ReviewRow.asker).in_(askers), ReviewRow.received > since, ReviewRow.status != "failed"
    return sorted(session.exec(select(ReviewRow.received).where(*counts)))


def forget_persons_reviews(session: Writing, before: float) -> None:
    is_old = col(ReviewRow.received) < before, col(ReviewRow.status).not_in(_WAITING)
    session.exec(delete(ReviewRow).where(col(ReviewRow.is_persons), *is_old))


def _newest(session: Reading, limit: int | None, *conditions: Any) -> list[Review]:
    columns = select_columns(*(getattr(ReviewRow, each.name) for each in fields(Review)))
    query = columns.where(*conditions).order_by(col(ReviewRow.received).desc()).limit(limit)
    return [Review(*row) for row in session.connection().execute(query)]
