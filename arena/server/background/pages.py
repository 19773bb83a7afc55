"""Rating the league and writing the server's pages again, whenever the league has changed."""

import hashlib
import json
from collections import Counter
from time import monotonic

from arena.analysis.bot_report import LeagueAnalysis
from arena.bots.entry import Entry
from arena.files.writing import write_whole
from arena.league.opening import League
from arena.league.rounds import closed_rounds, round_results
from arena.league.settings import Settings
from arena.league.standings import LeagueTable, rated
from arena.league.standings_documents import leaderboard_json
from arena.publishing.site import publishing_lock, write_published, write_site, write_standings
from arena.report.json.bot_report import report_json
from arena.report.site.pages import site_files
from arena.server.background.status import StatusFile
from arena.server.live_league import LiveLeague
from arena.server.snapshot import ServedRow, ServedStandings, Snapshot
from arena.server.templates import served_templates
from arena.store.database import Reading
from arena.store.entries import all_entries
from arena.store.server.state import last_event, read_stamp

_SHORTEST_REST = 1.0
_SECONDS_FOR_OLD_VERSIONS = 5


class Pages:
    def __init__(self, live: LiveLeague, status: StatusFile) -> None:
        self._live, self._status = live, status
        self._shown: str | None = None
        self._rest_until = 0.0
        self._rests_on: tuple[int, Settings] | None = None

    def step(self) -> bool:
        """Bring the pages up to date if they are behind.

        If only more games have come, it first rests for twice as long as it last worked.
        """
        league, started = self._live.now(), monotonic()
        with league.database.reading() as session:
            is_resting = started < self._rest_until and self._rests_on == (
                last_event(session),
                league.settings,
            )
            if is_resting or stamp_of(session, league) == self._shown:
                return False
        self._status.say("Rating the league")
        snapshot = Snapshot(league.folder)
        with rated(league) as (session, table):
            stamp, self._rests_on = stamp_of(session, league), (last_event(session), league.settings)
            analysis = _write_pages(session, table, snapshot)
            write_whole(snapshot.stamp, stamp)
            is_whole = _report_on_old_versions(session, table, analysis, snapshot)
            awaits_a_rank = any(not each.games_played for each in table.standings)
            self._rest_until = monotonic() + (
                _SHORTEST_REST if awaits_a_rank else 2 * (monotonic() - started)
            )
            with publishing_lock(league):
                if is_whole and _is_time_to_publish(league, session, table):
                    write_published(league, session, table, analysis)
        self._shown = stamp if is_whole else None
        self._status.say("Up to date")
        return False


def stamp_of(session: Reading, league: League) -> str:
    """A hash of the league's state and settings, which changes whenever the pages should."""
    return hashlib.sha256(f"{read_stamp(session)} {league.settings!r}".encode()).hexdigest()


def _is_time_to_publish(league: League, session: Reading, table: LeagueTable) -> bool:
    """Whether the league is finished or a round is unpublished, and no command has changed it since."""
    with league.database.reading() as now:
        if last_event(now) != last_event(session):
            return False
    is_finished = table.games > 0 and not table.missing_games
    return is_finished or not all(
        league.published_round(each.name).exists() for each in closed_rounds(session)
    )


def _write_pages(session: Reading, table: LeagueTable, snapshot: Snapshot) -> LeagueAnalysis:
    """Write the ranks, which are quick, and then the site and the reports on the bots in play."""
    provisional = table.provisional
    leaderboard = leaderboard_json(table)
    rows = {row.name: ServedRow.of(row, provisional=row.bot in provisional) for row in leaderboard.standings}
    write_whole(snapshot.leaderboard, leaderboard.json_text())
    write_whole(snapshot.standings, ServedStandings(by_name=rows).model_dump_json())
    secret = write_standings(session, table, snapshot.site)
    analysis, templates = LeagueAnalysis(session, table), served_templates()
    templates.globals["provisional"] = provisional
    write_site(snapshot.site, site_files(table, analysis, round_results(session), secret, templates))
    for entry in table.entries.values():
        _write_report(table, analysis, entry, snapshot)
    return analysis


def _report_on_old_versions(
    session: Reading, table: LeagueTable, analysis: LeagueAnalysis, snapshot: Snapshot
) -> bool:
    """Report once on each version that is out of play. Return whether there was time for them all."""
    boards: Counter[str] = Counter()
    for line_up, match in analysis.stored.items():
        boards.update(dict.fromkeys(line_up.bots, match.boards))
    old = [entry for entry in all_entries(session) if entry.label not in table.entries]
    before = json.loads(snapshot.old_reports.read_bytes()) if snapshot.old_reports.exists() else {}
    reported, deadline = {}, monotonic() + _SECONDS_FOR_OLD_VERSIONS
    for entry in old:
        if before.get(entry.label) != boards[entry.label]:
            if monotonic() > deadline:
                continue
            _write_report(table, analysis, entry, snapshot)
        reported[entry.label] = boards[entry.label]
    write_whole(snapshot.old_reports, json.dumps(reported))
    return len(reported) == len(old)


def _write_report(table: LeagueTable, analysis: LeagueAnalysis, entry: Entry, snapshot: Snapshot) -> None:
    document = report_json(table, analysis.report(entry), analysis.times_and_faults(entry))
    write_whole(snapshot.report(entry.label), document.json_text())
