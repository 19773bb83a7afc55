"""Fitting what entrants ask for, challenges and reviews, between the slices of the league's own play."""

import logging
from collections import deque
from collections.abc import Callable
from dataclasses import replace
from time import monotonic
from typing import Any, TypeAlias, TypeVar

from arena.league.opening import League
from arena.store.server.challenges import Challenge
from arena.store.server.queues import StoredQueue
from arena.store.server.reviews import Review
from arena.user_messages.errors import ArenaError
from arena.user_messages.text import one_line

_log = logging.getLogger(__name__)

LEAGUE_SECONDS_A_SECOND = 4
"""While the league has games to play, it gets this many seconds for each that other work takes."""

_MOST_SECONDS_SAVED = 15
_MOST_TRIES = 3
_FAILED = (
    "the arena could not {} it, so it does not count towards your quota; try again, or tell the organiser"
)

_Work = TypeVar("_Work", Challenge, Review)

DoNext: TypeAlias = Callable[[League, Callable[[], bool]], bool]
"""Does the oldest work of a queue, unless the function says to stop. Returns whether there was any."""


class StoppedError(Exception):
    """Work was stopped before its end."""


def do_oldest(
    league: League,
    queue: StoredQueue[_Work],
    work: Callable[[League, _Work, Callable[[object], None]], None],
    must_stop: Callable[[], bool],
) -> bool:
    """Have `work` do the oldest item and store its result, and return whether there was one.

    `work` is given a function to call as it gets on, which stops it if need be. It then begins again later.
    """
    with league.database.reading() as session:
        if not (waiting := queue.waiting(session)):
            return False
    item = waiting[0]

    def store(**changes: Any) -> None:
        with league.database.writing() as session:
            queue.store(session, replace(item, **changes))

    def watch(_: object) -> None:
        if must_stop():
            raise StoppedError

    if isinstance(item, Challenge):
        status, verb, what = "playing", "play", f"challenge {item.id}"
    else:
        status, verb, what = "reviewing", "make", f"the review of {item.subject}"
    if item.tries < _MOST_TRIES:
        try:
            with league.playing_lock():  # It uses the slot of play, which an upload's check may need too.
                store(status=status, tries=item.tries + 1)
                work(league, replace(item, tries=item.tries + 1), watch)
            return True
        except StoppedError:
            store(status="queued")
            return True
        except (ArenaError, OSError) as error:
            # The error may quote an opponent's build or a path, so only the organiser's log has it.
            _log.warning("warning: %s: %s", what, one_line(str(error)))
    store(status="failed", reason=_FAILED.format(verb))
    return True


class BetweenSlices:
    def __init__(self, *queues: DoNext) -> None:
        self._queues = deque(queues)
        self._leagues_turn_ends = 0.0

    def do_next(self, league: League, is_league_idle: bool, must_stop: Callable[[], bool]) -> bool:
        """Do one piece of work, from each queue in turn, unless it is the league's turn. Return whether."""
        started = monotonic()
        if started < self._leagues_turn_ends and not is_league_idle:
            return False
        for _ in range(len(self._queues)):
            self._queues.rotate()
            if self._queues[0](league, must_stop):
                break
        else:
            return False
        # A slice is long and most of this work is short, so several pieces may follow one slice.
        saved = (
            0.0
            if is_league_idle
            else min(started - self._leagues_turn_ends, _MOST_SECONDS_SAVED * LEAGUE_SECONDS_A_SECOND)
        )
        self._leagues_turn_ends = monotonic() + LEAGUE_SECONDS_A_SECOND * (monotonic() - started) - saved
        return True
