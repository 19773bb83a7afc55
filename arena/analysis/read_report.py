"""Everything that `arena report` says of one bot."""

from arena.analysis.bot_report import BotReport, Survey
from arena.analysis.discipline import Discipline, read_discipline
from arena.bots.sources.naming import IMAGE_PREFIX, is_written_as_path
from arena.errors import InputError
from arena.league.entries.versions import entry_named
from arena.league.opening import League
from arena.league.standings import LeagueTable, read_table
from arena.store.entries import all_entries


def read_report(league: League, typed: str) -> tuple[LeagueTable, BotReport, Discipline]:
    if is_written_as_path(typed) or typed.startswith(IMAGE_PREFIX):
        raise InputError(
            f"a report is on a league's games, and {typed} is not an entry; "
            "enter it with `arena submit`, play `arena run-league`, then give its name"
        )
    with league.database.reading() as session:
        entry = entry_named(all_entries(session), typed)
        table = read_table(session, league.settings)
        survey = Survey(session, table)
        matches = survey.matches_of(entry.label).values()
        return table, survey.report(entry), read_discipline(session, entry.label, matches, table.entries)
