"""Fitting what entrants ask for, challenges and reviews, between the slices of the league's own play."""

from collections import deque
from collections.abc import Callable
from time import monotonic
from typing import TypeAlias

from arena.league.opening import League

LEAGUE_SECONDS_A_SECOND = 4
"""While the league has games to play, it gets this many seconds for each that other work takes."""

_MOST_SECONDS_SAVED = 15

DoNext: TypeAlias = Callable[[League, Callable[[], bool]], bool]
"""Does the oldest work of a queue, unless the function says to stop. Returns whether there was any."""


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
