"""Writing `leaderboards/NAME/` when a served league has finished, or has closed a round."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from time import monotonic

from filelock import Timeout

from arena.league.folder import STANDINGS
from arena.league.opening import League
from arena.league.rounds import closed_rounds
from arena.league.standings import LeagueTable, rated
from arena.publishing.site import publishing_lock, write_one_by_one
from arena.store.database import Reading
from arena.user_messages.errors import ArenaError

_SECONDS_BEFORE_TRYING_AGAIN = 10


class Publisher:
    """A large site takes a minute, so it is written a file at a time, and no rank or reader waits for it.

    It is made from the table that the server shows, since a second one would take as much memory again.
    """

    def __init__(self) -> None:
        self._held = ExitStack()
        """The lock and the snapshot of the site that is being written."""
        self._writing: Iterator[None] | None = None
        self._is_due = False
        self._not_before = 0.0
        self.problem: str | None = None

    @property
    def wants_a_table(self) -> bool:
        return self._is_due and not self._writing and monotonic() >= self._not_before

    @contextmanager
    def rated(self, league: League) -> Iterator[tuple[Reading, LeagueTable]]:
        """Rate the league. If the table should be published and can be, the next steps do that."""
        with ExitStack() as held:
            lock = None
            if not self._writing and monotonic() >= self._not_before:
                with suppress(Timeout):
                    lock = held.enter_context(publishing_lock(league).acquire(blocking=False))
            session, table = held.enter_context(rated(league))
            yield session, table
            self._is_due = _is_due(league, session, table)
            if self._is_due and lock:
                self._held, self._writing = held.pop_all(), write_one_by_one(league, session, table)
                self._is_due = False
            elif self.wants_a_table:  # A command is publishing.
                self._not_before = monotonic() + _SECONDS_BEFORE_TRYING_AGAIN

    def step(self) -> bool:
        """Write one file, and return whether there may be more. After a failure it is soon due again."""
        if not self._writing:
            return False
        try:
            next(self._writing)
        except StopIteration:
            self._writing, self.problem = None, None
            self._held.close()
        except (ArenaError, OSError) as error:
            self.give_up(error)
            self.problem = str(error)
        return self._writing is not None

    def give_up(self, error: BaseException) -> None:
        """Let go of the lock, for which a command may be waiting."""
        if self._writing:
            self._writing = None
            # The snapshot must be rolled back: after an interrupted query, a commit would raise.
            self._held.__exit__(type(error), error, error.__traceback__)
            self._is_due, self._not_before = True, monotonic() + _SECONDS_BEFORE_TRYING_AGAIN


def _is_due(league: League, session: Reading, table: LeagueTable) -> bool:
    is_finished = table.games > 0 and not table.missing_games
    return is_finished or not all(
        (league.published_round(each.name) / STANDINGS).exists() for each in closed_rounds(session)
    )
