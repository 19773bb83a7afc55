"""Giving uploads their verdicts: the server does so all the time, and an action does so before it acts."""

import contextlib
import logging
import time
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime

from filelock import FileLock, Timeout

from arena.bots.sandbox.engine import NoEngineError, find_engine, last_line
from arena.league.entries.submission import Submission, Submitted
from arena.league.entries.submit import kept_output, submit_or_refuse
from arena.league.locked_settings import check_settings_fit_games
from arena.league.opening import League
from arena.report.text.blocks import Note
from arena.report.text.matches.check import check_text
from arena.store.league_state import league_state
from arena.store.server.uploads import UPLOAD_QUEUE, Upload, failed_uploads
from arena.user_messages.errors import ArenaError, InputError, MachineError
from arena.user_messages.text import counted, one_line

_log = logging.getLogger(__name__)

MAX_TRIES = 5
_RETRY_FACTOR = 5
"""After the arena's first failure an upload waits this many seconds, then 25, and so on."""
_SECONDS_BETWEEN_LOOKS = 0.2
_ARENA_FAILED = (
    "the arena failed while it worked on this upload, which may be no fault of yours. "
    "It does not count towards your quota, and the organiser can see why and try it again"
)


def settle_uploads(league: League, seconds: float | None = None, names: Collection[str] | None = None) -> int:
    """Return once every upload that has come so far has its verdict, with how many lacked one.

    A command waits for the server, or checks them itself if there is none. A request to the server gives
    `seconds`: it only waits, and is refused after that long. `names` leaves other bots' uploads out.
    """
    started = time.monotonic()
    ids = {each.id for each in _waiting(league) if names is None or each.account in names}
    if ids and league.database.is_read_only:
        raise InputError(
            f"{counted(len(ids), 'upload')} must be checked first, and {league.folder.path} is read-only; "
            "work on a copy that you may write to"
        )
    if ids and seconds is None:
        _log.warning(f"Checking {counted(len(ids), 'upload')} in the server's queue first.")
    while left := [each for each in _waiting(league) if each.id in ids]:
        with league.database.reading() as session:
            check_settings_fit_games(session, league.settings)
        if seconds is None and _check_unless_served(league, left[0]):
            continue
        for upload in (each for each in left if _next_try(each) > time.time()):
            raise _failure(upload)
        if seconds is not None and time.monotonic() > started + seconds:
            raise InputError(
                f"{counted(len(left), 'upload')} in the queue must be checked first, so nothing was done; "
                "try again in a minute"
            )
        time.sleep(_SECONDS_BETWEEN_LOOKS)
    return len(ids)


def settle_for_good(league: League, seconds: float | None = None) -> int:
    """Settle the queue before a step that cannot be undone. A command also retries what the arena failed."""
    with league.database.reading() as session:
        failed = failed_uploads(session) if seconds is None else []
    for upload in failed:
        _store(league, replace(upload, status="queued", tries=MAX_TRIES - 1, reason=None, started=None))
    settled = settle_uploads(league, seconds)
    for warning in failed_upload_warnings(league):
        _log.warning(warning)
    return settled


def failed_upload_warnings(league: League) -> list[str]:
    with league.database.reading() as session:
        return [
            f"warning: the arena could not check {each.account}'s last upload, so it is not in play: "
            f"{each.failure}"
            for each in failed_uploads(session)
        ]


def next_in_turn(waiting: Sequence[Upload], starts: Mapping[str, float], now: float) -> Upload | None:
    """Accounts take turns, and each one's uploads keep their order. One that just failed waits a while."""
    oldest = {each.account: each for each in reversed(waiting)}.values()
    ready = [each for each in oldest if now > _next_try(each)]
    return min(ready, key=lambda each: (max(each.received, starts[each.account]), each.id), default=None)


def check_upload(league: League, upload: Upload, trusted: bool) -> Upload:
    """Build, check and enter an upload as `arena submit` would. The caller holds the uploads task's lock.

    It returns the upload as it is now stored: with its verdict, or back in the queue if the arena failed.
    """
    _store(league, checked := _verdict(league, upload, trusted))
    return checked


def requeue_interrupted(league: League) -> None:
    """Give every waiting upload all of its tries again, since a server's death is no upload's fault."""
    with league.database.writing() as session:
        for upload in UPLOAD_QUEUE.waiting(session):
            UPLOAD_QUEUE.store(session, replace(upload, status="queued", tries=0))


def _check_unless_served(league: League, upload: Upload) -> bool:
    """Check an upload, and return true, unless a server or another command is working on the queue."""
    with contextlib.ExitStack() as stack:
        try:
            stack.enter_context(FileLock(league.folder.task_lock("uploads"), blocking=False))
        except Timeout:
            return False
        if upload not in _waiting(league):
            return True  # The lock's last holder has just worked on it.
        # A `url` means that a proxy stands in front, so strangers may have sent this.
        trusted = upload.is_trusted and not league.settings.server.url
        with league.database.reading() as session:
            if not trusted and not league_state(session).revealed:
                _require_engine()
        checked = check_upload(league, upload, trusted)
        if checked.is_waiting and checked.tries < MAX_TRIES:
            raise _failure(checked)
        return True


def _require_engine() -> None:
    try:
        find_engine().require_running()
    except NoEngineError as error:
        raise MachineError(f"an upload has to be checked first, and {error.cause}") from None


def _failure(upload: Upload) -> MachineError:
    return MachineError(
        f"upload {upload.id}, from {upload.account}, has to be checked first, and try {upload.tries} of "
        f"{MAX_TRIES} failed: {upload.failure}; mend that, and try again"
    )


def _verdict(league: League, upload: Upload, trusted: bool) -> Upload:
    with league.database.reading() as session:
        if league_state(session).revealed:
            return replace(upload, status="refused", reason="this league is closed", failure=None)
    if upload.tries >= MAX_TRIES:
        failure = upload.failure or "the process that builds uploads died each time; is memory short?"
        return replace(upload, status="refused", reason=_ARENA_FAILED, failure=failure)
    upload = replace(upload, status="building", started=time.time(), tries=upload.tries + 1, failure=None)
    _store(league, upload)
    file, received = league.folder.uploads / upload.location, datetime.fromtimestamp(upload.received, UTC)
    # What strangers sent to a sandbox stays in one, even if the server is started again with --trusted.
    sent = Submission(
        str(file),
        upload.account,
        trusted and upload.is_trusted,
        route="upload",
        received=received,
        note=upload.note,
    )
    try:
        submitted = submit_or_refuse(
            league.folder, sent, lambda stage: _store(league, replace(upload, status=stage))
        )
    except Exception as error:
        is_expected = isinstance(error, ArenaError | OSError)
        failure = one_line(str(error) if is_expected else repr(error))
        if isinstance(error, ArenaError) and error.details:
            failure += f" ({one_line(last_line(error.details))})"
        _log.warning("warning: upload %d: %s", upload.id, failure, exc_info=not is_expected)
        return replace(upload, status="queued", started=time.time(), failure=failure)
    return replace(
        upload,
        status="entered" if submitted.entry else "refused",
        bot=submitted.entry.label if submitted.entry else None,
        reason=submitted.reason and _without_paths(league, submitted.reason),
        report=_without_paths(league, kept_output("\n".join(_report(upload, submitted)))),
    )


def _next_try(upload: Upload) -> float:
    is_resting = upload.failure and upload.status == "queued" and upload.tries < MAX_TRIES
    return (upload.started or 0) + float(_RETRY_FACTOR**upload.tries) if is_resting else 0.0


def _waiting(league: League) -> list[Upload]:
    with league.database.reading() as session:
        return UPLOAD_QUEUE.waiting(session)


def _store(league: League, upload: Upload) -> None:
    with league.database.writing() as session:
        UPLOAD_QUEUE.store(session, upload)


def _report(upload: Upload, submitted: Submitted) -> Iterator[str]:
    """What the entrant is told of the check. It does not say which rivals have the same bot."""
    if submitted.check:
        for block in check_text(upload.file_name, submitted.check):
            yield block.text if isinstance(block, Note) else str(block)
    elif submitted.entry:
        yield f"It is the same as {submitted.entry.label}, so it was not checked again."
    else:
        yield submitted.details
    yield from submitted.notes
    if submitted.packages:
        yield f"Its packages: {', '.join(submitted.packages)}."


def _without_paths(league: League, text: str) -> str:
    """Hide the league's folder, which an entrant should not learn."""
    for folder in {league.folder.private.absolute(), league.folder.private.resolve()}:
        text = text.replace(str(folder), "…")
    return text
