"""Rating the league whenever it has changed, and writing the pages that are being read."""

import gc
import hashlib
import time
from collections.abc import Collection
from time import monotonic

from arena.files.writing import write_whole
from arena.league.folder import STANDINGS
from arena.league.opening import League
from arena.league.rounds import closed_rounds
from arena.league.settings import Settings
from arena.league.standings import LeagueTable
from arena.league.standings_documents import leaderboard_json
from arena.server.background.publishing import Publisher
from arena.server.background.served_site import Edition
from arena.server.background.status import StatusFile
from arena.server.live_league import LiveLeague
from arena.server.page_cache import ServedRow, ServedStandings, Snapshot
from arena.server.templates import served_templates
from arena.store.database import Reading
from arena.store.server.state import last_event, read_stamp

_SHORTEST_REST = 1.0
_SECONDS_BETWEEN_RATINGS = 0.5
"""How long it writes pages, publishes or waits for a reader, before it looks at the league again."""
_SECONDS_BETWEEN_LOOKS = 0.025


class Pages:
    """The ranks come first. A page costs nothing until it is read, and then once for each change."""

    def __init__(self, live: LiveLeague, status: StatusFile) -> None:
        self._live, self._status = live, status
        self._snapshot = Snapshot(live.now().folder)
        self._cache = self._snapshot.pages
        self._cache.keep_only(())  # They may be from another version of the arena.
        self._templates = served_templates()
        self._publisher = Publisher()
        self._edition: Edition | None = None
        self._shown: str | None = None
        self._rest_until = 0.0
        self._rests_on: tuple[int, Settings] | None = None
        self._fresh: set[str] = set()
        """The pages whose copies are of the current edition."""
        self._tried_at: dict[str, float] = {}

    def step(self) -> bool:
        try:
            self._bring_up_to_date()
            self._publish_or_wait()
        except BaseException as error:
            self._publisher.give_up(error)
            raise
        return True

    def _bring_up_to_date(self) -> None:
        self._cache.expire_marks()
        # These are listed before the league is read, so the edition has all that their readers know of.
        wanted, league = self._cache.wanted(), self._live.now()
        if (
            STANDINGS in wanted - self._fresh
            or self._publisher.wants_a_table
            or self._is_time_to_rate(league)
        ):
            self._rate(league, with_proof=STANDINGS in wanted)
        self._write_pages(league, wanted - self._fresh)
        self._status.say("Up to date", self._publisher.problem)

    def _publish_or_wait(self) -> None:
        deadline = monotonic() + _SECONDS_BETWEEN_RATINGS
        self._publisher.step()  # However busy the readers keep it, the site gets on.
        while self._cache.wanted() <= self._fresh and monotonic() < deadline:
            if not self._publisher.step():
                time.sleep(_SECONDS_BETWEEN_LOOKS)

    def _is_time_to_rate(self, league: League) -> bool:
        """If only more games have come, it first rests for twice as long as it last worked."""
        with league.database.reading() as session:
            if monotonic() < self._rest_until and self._rests_on == (last_event(session), league.settings):
                return False
            return stamp_of(session, league) != self._shown

    def _rate(self, league: League, with_proof: bool) -> None:
        self._status.say("Rating the league", self._publisher.problem)
        # The old table is freed first, since a large league's takes much memory. Its pages leave cycles.
        started, self._edition, self._shown, self._rests_on = monotonic(), None, None, None
        gc.collect()
        with self._publisher.rated(league) as (session, table):
            stamp = stamp_of(session, league)
            self._cache.keep_only(self._cache.wanted())
            _write_standings(session, table, self._snapshot)
            write_whole(self._snapshot.stamp, stamp)
            self._rests_on = last_event(session), league.settings
            self._edition, self._fresh = Edition(table, self._templates), set()
            if with_proof:  # It holds the hashes of the stored games, so it needs the table's own snapshot.
                self._write_page(session, STANDINGS)
            self._shown = stamp
        self._rest_until = monotonic() + _SHORTEST_REST
        self._rest_after(started)

    def _rest_after(self, started: float) -> None:
        if self._edition and not self._edition.awaits_a_rank:
            self._rest_until += 2 * (monotonic() - started)

    def _write_pages(self, league: League, pages: Collection[str]) -> None:
        """Write some of these, starting with those that a reader is waiting for."""
        deadline = monotonic() + _SECONDS_BETWEEN_RATINGS
        for page in sorted(
            pages, key=lambda page: (self._cache.copy(page).exists(), self._tried_at.get(page, 0))
        ):
            self._tried_at[page] = started = monotonic()  # One that fails goes to the back of the queue.
            with league.database.reading() as session:
                self._write_page(session, page)
            if page in self._fresh:
                self._rest_after(started)
            if monotonic() > deadline:
                return

    def _write_page(self, session: Reading, page: str) -> None:
        assert self._edition
        if (text := self._edition.text_of(session, page)) is None:
            self._cache.drop(page)
            del self._tried_at[page]
        else:
            write_whole(self._cache.copy(page), text)
            self._fresh.add(page)


def stamp_of(session: Reading, league: League) -> str:
    """A hash of the league's state and settings, which changes whenever the pages should."""
    return hashlib.sha256(f"{read_stamp(session)} {league.settings!r}".encode()).hexdigest()


def _write_standings(session: Reading, table: LeagueTable, snapshot: Snapshot) -> None:
    provisional, leaderboard = table.provisional, leaderboard_json(table)
    rows = {row.name: ServedRow.of(row, provisional=row.bot in provisional) for row in leaderboard.standings}
    standings = ServedStandings(by_name=rows, has_rounds=bool(closed_rounds(session)))
    write_whole(snapshot.standings, standings.model_dump_json())
    write_whole(snapshot.leaderboard, leaderboard.json_text())
