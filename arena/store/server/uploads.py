"""The queue of uploads, and each one's verdict."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any, Literal, TypeAlias

from sqlalchemy import Exists, exists
from sqlalchemy.orm import aliased
from sqlmodel import col, func, select

from arena.store.database import Reading, Writing
from arena.store.server.queues import StoredQueue
from arena.store.tables import UploadRow

UploadStatus: TypeAlias = Literal["queued", "building", "checking", "entered", "refused"]
_WAITING = ("queued", "building", "checking")
_OTHER = aliased(UploadRow)
_HAS_FAILED = (col(UploadRow.status) == "refused") & col(UploadRow.failure).is_not(None)


@dataclass(frozen=True, slots=True)
class Upload:
    id: int
    account: str
    """The name of the bot that it was sent for, which a team's accounts share."""
    location: str
    """The uploaded file's path below the league's folder of uploads."""
    received: float
    """When the upload came, in seconds since 1970."""
    is_trusted: bool = False
    """Whether the server that took it had no sandbox."""
    status: UploadStatus = "queued"
    started: float | None = None
    """When the arena last began to work on it."""
    tries: int = 0
    bot: str | None = None
    """The version that it was entered as."""
    reason: str | None = None
    """Why it was refused, in one line."""
    report: str = ""
    """Its check's report, or the end of its build's output."""
    failure: str | None = None
    """What went wrong with the machine or the arena in its last try. Only an organiser sees this."""
    note: str = ""
    """The sender's note on the version."""

    @property
    def is_waiting(self) -> bool:
        return self.status in _WAITING

    @property
    def file_name(self) -> str:
        return PurePosixPath(self.location).name


def _another(*conditions: Any) -> Exists:
    """The condition that the same account has such an upload, which `_OTHER` stands for."""
    return exists().where(col(_OTHER.account) == UploadRow.account, *conditions)


UPLOAD_QUEUE = StoredQueue(
    "upload",
    Upload,
    UploadRow,
    owner=UploadRow.account,
    order=UploadRow.id,
    is_waiting=col(UploadRow.status).in_(_WAITING),
    # The arena's failures do not count, and nor does an upload of the version that was already the newest.
    is_counted=~_HAS_FAILED & ~_another(col(_OTHER.id) < UploadRow.id, col(_OTHER.bot) == UploadRow.bot),
)


def add_upload(
    session: Writing, account: str, location: str, received: float, is_trusted: bool, note: str = ""
) -> Upload:
    session.add(
        row := UploadRow(
            account=account, location=location, received=received, is_trusted=is_trusted, note=note
        )
    )
    session.flush()
    return Upload(**row.model_dump())


def latest_uploads(session: Reading, limit: int, names: Sequence[str] = (), before: int = 0) -> list[Upload]:
    """The newest uploads first, of everyone or of one entrant. `before` keeps only lower ids."""
    conditions: list[Any] = [col(UploadRow.account).in_(names)] if names else []
    if before:
        conditions.append(col(UploadRow.id) < before)
    return UPLOAD_QUEUE.newest(session, limit, *conditions)


def failed_uploads(session: Reading) -> list[Upload]:
    """The uploads that the arena gave up on, unless that account's later one is waiting or was entered."""
    is_overtaken = _another(col(_OTHER.id) > UploadRow.id, col(_OTHER.status) != "refused")
    return UPLOAD_QUEUE.newest(session, None, _HAS_FAILED, ~is_overtaken)[::-1]


def last_starts(session: Reading) -> dict[str, float]:
    """When the arena last began to work on an upload of each account that has one waiting."""
    waiting = select(UploadRow.account).where(UPLOAD_QUEUE.is_waiting)
    query = select(UploadRow.account, func.max(UploadRow.started)).where(col(UploadRow.account).in_(waiting))
    return {name: started or 0.0 for name, started in session.exec(query.group_by(col(UploadRow.account)))}


def locations_in_use(session: Reading) -> set[str]:
    """The files that are waiting or can be tried again, and each account's last one that was entered."""
    last_entered = (
        select(func.max(UploadRow.id)).where(UploadRow.status == "entered").group_by(UploadRow.account)
    )
    is_in_use = UPLOAD_QUEUE.is_waiting | col(UploadRow.failure).is_not(None)
    return set(
        session.exec(select(UploadRow.location).where(is_in_use | col(UploadRow.id).in_(last_entered)))
    )
