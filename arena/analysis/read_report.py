"""Everything that `arena report` says of one bot."""

from arena.analysis.bot_report import BotReport, LeagueAnalysis
from arena.analysis.discipline import TimesAndFaults, read_times_and_faults
from arena.bots.sources.naming import IMAGE_PREFIX, is_written_as_path
from arena.errors import InputError
from arena.league.entries.versions import entry_named
from arena.league.opening import League
from arena.league.standings import LeagueTable, read_table
from arena.store.entries import all_entries


def read_report(league: League, typed: str) -> tuple[LeagueTable, BotReport, TimesAndFaults]:
    if is_written_as_path(typed) or typed.startswith(IMAGE_PREFIX):
        raise InputError(
            f"a report is on a league's games, and {typed} is not an entry; "
            "enter it with `arena submit`, play `arena run-league`, then give its name"
        )
    with league.database.reading() as session:
        entry = entry_named(all_entries(session), typed)
        table = read_table(session, league.settings)
        analysis = LeagueAnalysis(session, table)
        matches = analysis.matches_of(entry.label).values()
        return (
            table,
            analysis.report(entry),
            read_times_and_faults(session, entry.label, matches, table.entries),
        )
