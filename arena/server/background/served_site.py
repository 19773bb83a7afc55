"""Making one of the server's pages, data files or reports, by its path."""

from functools import cached_property

from jinja2 import Environment

from arena.analysis.bot_report import LeagueAnalysis
from arena.analysis.league_figures import LeagueFigures
from arena.files.writing import FileText
from arena.league.rounds import closed_rounds, round_table
from arena.league.standings import LeagueTable
from arena.publishing.site import standings_files
from arena.records.label import Label
from arena.report.json.bot_report import report_json
from arena.report.site.pages import Site, bot_page
from arena.store.database import Reading
from arena.store.entries import all_entries
from arena.store.league_state import league_state


class _ServedSite(Site):
    """Every version and every game has an address of its own, which lasts."""

    def bot_address(self, bot: str) -> str:
        return bot_page(Label.parse(bot).name) if super().bot_address(bot) else f"bots/{bot}"

    def game_address(self, game_id: str, viewer: str) -> str:
        return f"games/{game_id}"

    @cached_property
    def replays_address(self) -> str:
        return "replay.html"


class Edition:
    """The league as it was last rated. What its pages share is worked out for the first of them."""

    def __init__(self, table: LeagueTable, templates: Environment) -> None:
        self._table, self._templates = table, templates
        self._figures: LeagueFigures | None = None
        self.awaits_a_rank = any(not each.games_played for each in table.standings)
        templates.globals["provisional"] = table.provisional

    def text_of(self, session: Reading, path: str) -> FileText | None:
        """The file at this path, or `None`. `bots/` and `reports/` have a file for each label."""
        match path.split("/"):
            case [("bots" | "reports") as kind, file]:
                return self._of_a_version(session, kind, file.rpartition(".")[0])
            case ["rounds", name, file]:
                return self._of_a_round(session, name, file)
            case [file] if file in standings_files(session, self._table):
                return standings_files(session, self._table)[file]()
            case _:
                make = self._site(session, self._analysis(session)).league_files().get(path)
                return make and make()

    def _of_a_version(self, session: Reading, kind: str, label: str) -> str | None:
        entry = next(
            (each for each in all_entries(session, Label.parse(label).name) if each.label == label), None
        )
        if entry is None:
            return None
        analysis = self._analysis(session)
        if kind == "bots":
            return self._site(session, analysis).page_of_version(entry)
        return report_json(self._table, analysis.report(entry), analysis.times_and_faults(entry)).json_text()

    def _of_a_round(self, session: Reading, name: str, file: str) -> FileText | None:
        closed = next((each for each in closed_rounds(session) if each.name == name), None)
        if closed is None or file not in standings_files(session, self._table):
            return None
        return standings_files(session, round_table(session, self._table.settings, closed), closed)[file]()

    def _analysis(self, session: Reading) -> LeagueAnalysis:
        self._figures = self._figures or LeagueFigures(session, self._table)
        return LeagueAnalysis(session, self._table, self._figures)

    def _site(self, session: Reading, analysis: LeagueAnalysis) -> Site:
        secret = league_state(session).revealed_secret
        return _ServedSite(self._table, analysis, closed_rounds(session), secret, self._templates)
