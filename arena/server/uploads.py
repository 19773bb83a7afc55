"""Taking an upload into the queue, and keeping its file for as long as it is needed."""

import contextlib
import os
import re
import secrets
import shutil
import time
import unicodedata
from dataclasses import replace
from datetime import UTC, datetime
from http import HTTPStatus
from pathlib import Path
from typing import BinaryIO

from filelock import Timeout

from arena.league.course.lateness import deadline_for
from arena.league.entries.prune import pruning_lock
from arena.league.opening import League
from arena.server.quotas import quota_of
from arena.server.refusals import RefusedError
from arena.store.database import Reading
from arena.store.entrants import disqualified_names
from arena.store.league_state import league_state
from arena.store.roster import dropped_entrants
from arena.store.server.accounts import Account
from arena.store.server.uploads import (
    UPLOAD_QUEUE,
    Upload,
    add_upload,
    failed_uploads,
    locations_in_use,
)

_NAME_BYTES = 96
_SECONDS_TO_ARRIVE = 600
"""A file that is older than this, and is in no upload, was left by a crash."""


def refusal_of_uploads(session: Reading, league: League, account: Account, now: float) -> RefusedError | None:
    """Why this account may upload nothing now, or `None` if it may."""
    quota = quota_of(session, league, UPLOAD_QUEUE, account.entrant.names, now)
    return refusal_of_changes(session, league, account, now) or quota.refusal


def refusal_of_changes(session: Reading, league: League, account: Account, now: float) -> RefusedError | None:
    """Why this account may not change its bot now, whatever its quota."""
    deadline, reason = deadline_for(league.settings, account.entrant.extension), None
    if not account.is_approved:
        reason = "your account is waiting for the organiser's approval"
    elif league_state(session).revealed:
        reason = "this league is closed"
    elif account.entrant.bot.lower() in map(str.lower, disqualified_names(session)):
        reason = f"{account.entrant.bot} is disqualified; ask the organiser"
    elif account.entrant.key in dropped_entrants(session):
        reason = "you are no longer on the roster; ask the organiser"
    elif deadline and datetime.fromtimestamp(now, UTC) > deadline:
        reason = f"the deadline was {deadline.isoformat()}; ask the organiser if you need more time"
    return RefusedError(HTTPStatus.FORBIDDEN, reason) if reason else None


def require_may_upload(session: Reading, league: League, account: Account, now: float) -> None:
    if refusal := refusal_of_uploads(session, league, account, now):
        raise refusal


def accept_upload(
    league: League, account: Account, sent_as: str, content: BinaryIO, is_trusted: bool, note: str = ""
) -> Upload:
    """Keep the file and add it to the queue. Once this returns, no crash or power cut loses it."""
    now = time.time()  # All of it has come, so a slow upload cannot be finished after the deadline.
    file = league.folder.uploads / secrets.token_hex(8) / plain_file_name(sent_as)
    file.parent.mkdir(parents=True)
    try:
        with file.open("wb") as kept:
            shutil.copyfileobj(content, kept)
        for each in (file, *file.parents[:3]):
            _write_to_disk(each)
        with league.database.writing() as session:
            require_may_upload(session, league, account, now)
            return add_upload(
                session, account.entrant.bot, f"{file.parent.name}/{file.name}", now, is_trusted, note
            )
    except BaseException:
        shutil.rmtree(file.parent, ignore_errors=True)
        raise


def plain_file_name(sent_as: str) -> str:
    """The name that a client gave a file, in any script, without what a path or a shell would misread."""
    name = "".join(
        each if unicodedata.category(each)[0] in "LMN" or each in "._- ()" else "-"
        for each in re.split(r"[/\\]", sent_as)[-1]
    )
    name = name.encode()[-_NAME_BYTES:].decode(errors="ignore")
    return name if name[:1].isalnum() else f"bot{name}"


def try_again(league: League, upload_id: int) -> None:
    """Put an upload that the arena failed back in the queue. It keeps the time at which it came."""
    with league.database.writing() as session:
        if not (upload := next((each for each in failed_uploads(session) if each.id == upload_id), None)):
            reason = "only an upload that the arena failed can be tried again, and not after a newer one"
            raise RefusedError(HTTPStatus.CONFLICT, reason)
        UPLOAD_QUEUE.store(session, replace(upload, status="queued", tries=0, reason=None))


def remove_spare_files(league: League) -> None:
    """Delete the uploaded files that are no longer needed. An entry has its own copy."""
    with contextlib.suppress(Timeout), pruning_lock(league.folder).acquire(blocking=False):
        folders = list(league.folder.uploads.glob("*"))
        with league.database.reading() as session:
            in_use = {location.partition("/")[0] for location in locations_in_use(session)}
        for folder in folders:
            with contextlib.suppress(FileNotFoundError):
                if folder.name not in in_use and folder.stat().st_mtime < time.time() - _SECONDS_TO_ARRIVE:
                    shutil.rmtree(folder)


def _write_to_disk(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
