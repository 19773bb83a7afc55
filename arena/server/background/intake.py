"""Working through the queue: each upload is built, checked and entered as `arena submit` would."""

import contextlib
import logging
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime

from arena.bots.sandbox.engine import find_engine, last_line
from arena.errors import ArenaError
from arena.league.entries.submission import Submission, Submitted
from arena.league.entries.submit import submit_or_refuse
from arena.league.locked_settings import check_locked_settings
from arena.league.opening import League
from arena.report.text.blocks import Note
from arena.report.text.matches.check import check_text
from arena.server.background.slots import Slots
from arena.server.background.status import StatusFile
from arena.server.live_league import LiveLeague
from arena.server.uploads import remove_spare_files
from arena.store.league_state import league_state
from arena.store.server.uploads import Upload, last_starts, store_upload, waiting_uploads
from arena.text import one_line, printable

_log = logging.getLogger(__name__)

MAX_TRIES = 5
_LONGER_EACH_TIME = 5
"""After the arena's first failure an upload waits this many seconds, then 25, and so on."""
_SECONDS_BETWEEN_CHORES = 30
_KEPT_CHARACTERS = 16_000
_ARENA_FAILED = (
    "the arena failed while it worked on this upload, which may be no fault of yours. "
    "It does not count towards your quota, and the organiser can see why and try it again"
)


class Intake:
    def __init__(self, live: LiveLeague, status: StatusFile, slots: Slots, trusted: bool) -> None:
        self._live, self._status, self._slots, self._trusted = live, status, slots, trusted
        self._next_chores = 0.0

    def step(self) -> bool:
        """Deal with one upload, and return whether there was one. While the engine is down, all wait."""
        league = self._live.now()
        if self._live.problem:
            self._status.say("Waiting", self._live.problem)
            return False
        with league.database.reading() as session:
            waiting = waiting_uploads(session)
            upload = next_in_turn(waiting, last_starts(session), time.time()) if waiting else None
        if upload or time.monotonic() > self._next_chores:
            self._require_engine()
            remove_spare_files(league)
            self._next_chores = time.monotonic() + _SECONDS_BETWEEN_CHORES
        if not upload:
            self._status.say("Waiting for an upload")
            return False
        with league.database.reading() as session:
            check_locked_settings(session, league.settings)  # No bot is checked under rules that were edited.
        if self._slots.take_turns:
            self._status.say("Waiting for the ladder, or a command such as run-league, to give way")
        with league.ladder_lock() if self._slots.take_turns else contextlib.nullcontext():
            self._status.say(f"Working on upload {upload.id}, from {upload.account}")
            _store(league, self._verdict(league, upload))
        return True

    def _verdict(self, league: League, upload: Upload) -> Upload:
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
        trusted = self._trusted and upload.is_trusted
        sent = Submission(str(file), upload.account, trusted, route="upload", received=received)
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
            report=_without_paths(
                league, printable("\n".join(_report(upload, submitted))[-_KEPT_CHARACTERS:])
            ),
        )

    def _require_engine(self) -> None:
        if not self._trusted:
            find_engine().require_running()


def next_in_turn(waiting: Sequence[Upload], starts: Mapping[str, float], now: float) -> Upload | None:
    """Accounts take turns, and each one's uploads keep their order. One that just failed waits a while."""
    oldest = {each.account: each for each in reversed(waiting)}.values()
    ready = [each for each in oldest if now > _next_try(each)]
    return min(ready, key=lambda each: (max(each.received, starts[each.account]), each.id), default=None)


def _next_try(upload: Upload) -> float:
    is_resting = upload.failure and upload.tries < MAX_TRIES
    return (upload.started or 0) + float(_LONGER_EACH_TIME**upload.tries) if is_resting else 0.0


def requeue_interrupted(league: League) -> None:
    """When the server starts, what it was working on is as good as new: its death was no upload's fault."""
    with league.database.writing() as session:
        for upload in waiting_uploads(session):
            store_upload(session, replace(upload, status="queued", tries=0))


def _store(league: League, upload: Upload) -> None:
    with league.database.writing() as session:
        store_upload(session, upload)


def _report(upload: Upload, submitted: Submitted) -> Iterator[str]:
    """It leaves out which rivals have the same bot."""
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
    """An entrant is not told where the league is kept."""
    for folder in {league.folder.private.absolute(), league.folder.private.resolve()}:
        text = text.replace(str(folder), "…")
    return text
