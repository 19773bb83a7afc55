"""Writing `leaderboards/NAME/` when a served league has finished, or has closed a round."""

import logging
import os
import subprocess
from dataclasses import replace
from time import monotonic

from arena.bots.running.own_process import OwnProcess, messages_from_parent
from arena.league.opening import League, open_league
from arena.league.rounds import closed_rounds
from arena.league.standings import LeagueTable, rated
from arena.publishing.site import publishing_lock, write_published
from arena.store.database import Reading
from arena.user_messages.errors import ArenaError

_log = logging.getLogger(__name__)

MOST_MATCHES_IN_PLACE = 300
"""A larger league takes seconds to publish, so it gets a process of its own, and no rank waits for it."""
_SECONDS_AFTER_A_FAILURE = 10


class Publisher:
    def __init__(self) -> None:
        self._is_due = self._is_large = False
        self._process: OwnProcess | None = None
        self._not_before = 0.0
        self.problem: str | None = None

    def offer(self, league: League, session: Reading, table: LeagueTable) -> None:
        """Note the league's newest table. The next `step` publishes it, if it should be."""
        self._is_due = _is_due(league, session, table)
        self._is_large = len(table.totals) > MOST_MATCHES_IN_PLACE

    def step(self, league: League) -> None:
        """Begin to publish, if that is due and the last has ended. After a failure it is soon due again."""
        if (process := self._process) and process.poll() is not None:
            self._process, said = None, process.communicate()[1].decode(errors="replace")
            self._ended((said or f"{league.published} was left unfinished") if process.returncode else None)
        if self._process or not self._is_due or monotonic() < self._not_before:
            return
        self._is_due = False
        if self._is_large:
            self._process = OwnProcess(__name__, stderr=subprocess.PIPE)
            self._process.send((league.folder, league.settings))
        else:
            self._ended(_publish_if_due(league))

    def _ended(self, problem: str | None) -> None:
        self.problem = problem
        if problem:
            self._is_due, self._not_before = True, monotonic() + _SECONDS_AFTER_A_FAILURE


def _is_due(league: League, session: Reading, table: LeagueTable) -> bool:
    is_finished = table.games > 0 and not table.missing_games
    return is_finished or not all(
        league.published_round(each.name).exists() for each in closed_rounds(session)
    )


def _publish_if_due(league: League) -> str | None:
    """Return what went wrong, if anything did."""
    try:
        with publishing_lock(league), rated(league) as (session, table):
            if _is_due(league, session, table):
                write_published(league, session, table)
    except (ArenaError, OSError) as error:
        return str(error)
    return None


def _main() -> None:
    folder, settings = messages_from_parent(lambda: None).get()
    os.nice(5)
    with open_league(folder) as league:
        problem = _publish_if_due(replace(league, settings=settings))
    if problem:
        _log.error(problem)
    os._exit(bool(problem))  # The thread that reads standard input would hold Python up.


if __name__ == "__main__":
    _main()
