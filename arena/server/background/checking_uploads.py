"""The server's task that works through the queue of uploads."""

import contextlib
import time

from arena.actions.upload_queue import check_upload, next_in_turn
from arena.bots.sandbox.engine import find_engine
from arena.league.locked_settings import check_locked_settings
from arena.server.background.slots import Slots
from arena.server.background.status import StatusFile
from arena.server.live_league import LiveLeague
from arena.server.uploads import remove_spare_files
from arena.store.server.uploads import UPLOAD_QUEUE, last_starts

_SECONDS_BETWEEN_CHORES = 30


class CheckingUploads:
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
            waiting = UPLOAD_QUEUE.waiting(session)
            upload = next_in_turn(waiting, last_starts(session), time.time()) if waiting else None
        if upload or time.monotonic() > self._next_chores:
            if not self._trusted:
                find_engine().require_running()
            remove_spare_files(league)
            self._next_chores = time.monotonic() + _SECONDS_BETWEEN_CHORES
        if not upload:
            self._status.say("Waiting for an upload")
            return False
        with league.database.reading() as session:
            check_locked_settings(session, league.settings)  # No bot is checked under rules that were edited.
        if self._slots.take_turns:
            self._status.say("Waiting for play to stop")
        with league.playing_lock() if self._slots.take_turns else contextlib.nullcontext():
            self._status.say(f"Working on upload {upload.id}, from {upload.account}")
            check_upload(league, upload, self._trusted)
        return True
