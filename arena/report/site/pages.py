"""The site's pages. They are a function of the stored games, so they have no dates and no move times."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from functools import cache, cached_property, partial
from importlib.resources import files
from math import ceil, floor
from typing import TypeAlias

from jinja2 import BaseLoader, ChoiceLoader, Environment, PackageLoader, StrictUndefined

from arena.analysis.bot_report import LeagueAnalysis
from arena.analysis.highlights import Highlight, side_name
from arena.bots.entry import Entry, statuses
from arena.league.rounds import ClosedRound
from arena.league.standings import LeagueTable
from arena.ratings.standings import Standing
from arena.records.label import Label
from arena.report import figures, play_figures, table_notes
from arena.report.rule_words import house_rules_sentence, rules_in_words
from arena.report.site import plots
from arena.report.site.boards import boards_script
from arena.report.site.paging import Page, crosstable_part, in_pages, nearest_rivals
from arena.report.site.rating_history import rating_history
from arena.rules.ruleset import Rules
from arena.user_messages.text import counted

Files: TypeAlias = dict[str, Callable[[], str]]
"""For each file's path, a function that makes its text."""

GENERATED_FILES = ("bots/*.html", "losses/*.html", "losses/*.js", "standings/*.html", "crosstable/*.html")
"""Patterns for the files that come and go with the entries. Any that a `Site` does not give is stale."""

_MOST_PLOTTED = 30


class Site:
    """The static site of one table. No page is made until it is asked for."""

    def __init__(
        self,
        table: LeagueTable,
        analysis: LeagueAnalysis,
        rounds: Sequence[ClosedRound],
        secret: str | None,
        templates: Environment | None = None,
    ) -> None:
        """`secret` is the league's, once it is revealed."""
        self._table, self._analysis, self._rounds, self._secret = table, analysis, rounds, secret
        self._templates = templates or site_templates()

    def files(self) -> Files:
        """Every file. The front page comes last, so that its links are never dead."""
        found: Files = {path: partial(str, text) for path, text in static_files().items()}
        found["rules.html"] = partial(
            self._render, "static-rules.html", "rules.html", **rule_values(self._table.rules)
        )
        for entry in self._table.entries.values():
            found |= self._files_of_a_bot(entry)
        return found | self.league_files()

    def league_files(self) -> Files:
        """The pages that are of no one bot."""
        found = self._viewer("replay.html", "boards.js", lambda: self._analysis.figures.highlights)
        found["rounds.html"] = self._rounds_page
        for closed in self._rounds:
            pages = in_pages(list(closed.places.values()), partial(round_page, closed.name))
            for page in pages:
                found[page.path] = partial(
                    self._render, "round.html", page.path, name=closed.name, page=page, pages=pages
                )
        standings = in_pages(self._table.standings, _standings_page)
        return found | {each.path: partial(self._standings, each, standings) for each in reversed(standings)}

    def page_of_version(self, entry: Entry) -> str:
        """The page of any version, in play or not."""
        table, analysis, bot = self._table, self._analysis, entry.label
        report, losses = analysis.report(entry), self._losses(bot)
        states = {each.label: status for each, status in statuses(analysis.versions(entry.name)).items()}
        history = rating_history(table, self._rounds, list(states))
        return self._render(
            "bot.html",
            bot_page(entry.name),
            report=report,
            states=states,
            opponents=nearest_rivals(table, report, report.by_opponent),
            partners=nearest_rivals(table, report, report.by_partner),
            last_ratings={each.bot: each.rating for each in history},
            history_plot=plots.history_plot(history) if len(history) > 1 else None,
            figures=play_figures.play_figures(report, table.rules),
            bids=play_figures.bid_rows(report),
            faults=play_figures.fault_figure(report),
            faults_by_kind=analysis.faults_by_kind(bot) if report.faults else {},
            sample_note=play_figures.sample_note(report),
            highlights=[each for each in analysis.figures.highlights if bot in each.game.players],
            losses=losses,
            loss_replays=_viewer_address(f"losses/{_file_name(entry.name)}.html", losses),
        )

    def bot_address(self, bot: str) -> str | None:
        """Where a version's name leads, from the top of the site. Only the versions in play have pages."""
        entry = self._table.entries.get(bot)
        return bot_page(entry.name) if entry else None

    def game_address(self, game_id: str, viewer: str) -> str:
        """The page that shows a game, from the top of the site. `viewer` is a page that holds it."""
        return viewer

    @cached_property
    def replays_address(self) -> str:
        return _viewer_address("replay.html", self._analysis.figures.highlights)

    def _files_of_a_bot(self, entry: Entry) -> Files:
        name = _file_name(entry.name)
        viewer = self._viewer(f"losses/{name}.html", f"losses/{name}.js", partial(self._losses, entry.label))
        return viewer | {bot_page(entry.name): partial(self.page_of_version, entry)}

    @cached_property
    def _losses(self) -> Callable[[str], list[Highlight]]:
        return cache(self._analysis.losses)

    def _viewer(self, page: str, script: str, boards: Callable[[], Sequence[Highlight]]) -> Files:
        """A script that holds some boards, and the page of the viewer that loads it."""
        return {
            script: lambda: boards_script(boards()),
            page: lambda: self._render(
                "replay.html", page, boards_script=versioned(script, boards_script(boards()))
            ),
        }

    def _rounds_page(self) -> str:
        plot = plots.rank_plot(self._rounds) if self._rounds else None
        return self._render("rounds.html", "rounds.html", rank_plot=plot)

    def _standings(self, page: Page[Standing], pages: Sequence[Page[Standing]]) -> str:
        if page is not pages[0]:
            return self._render("standings.html", page.path, page=page, pages=pages)
        league, plotted = self._analysis.figures, self._table.ranked[:_MOST_PLOTTED]
        return self._render(
            "index.html",
            page.path,
            page=page,
            pages=pages,
            rating_plot=plots.rating_plot(plotted),
            win_rate_plot=plots.win_rate_plot(plotted),
            rank_plot=plots.rank_plot(self._rounds) if self._rounds else None,
            crosstable=crosstable_part(self._table),
            highlights=league.highlights,
            chosen_from="every board"
            if league.sample.complete
            else play_figures.sampled_boards(league.sample),
        )

    def _render(self, template: str, path: str, /, **values: object) -> str:
        table = self._table
        return self._templates.get_template(template).render(
            site=self,
            root="../" * path.count("/"),
            table=table,
            settings=table.settings,
            title=table_notes.league_title(table.settings),
            replays=self.replays_address,
            rounds=self._rounds,
            has_rounds=bool(self._rounds),
            secret=self._secret,
            **values,
        )


def bot_page(name: str) -> str:
    """The path of a bot's page."""
    return f"bots/{_file_name(name)}.html"


def round_page(name: str, number: int = 1) -> str:
    return f"rounds/{name}.html" if number == 1 else f"rounds/{name}.{number}.html"


def _standings_page(number: int) -> str:
    return "index.html" if number == 1 else f"standings/{number}.html"


def rule_values(rules: Rules) -> dict[str, object]:
    """What `rules-part.html` shows."""
    return {
        "rules": asdict(rules),
        "words": list(rules_in_words(rules)),
        "house_rules": house_rules_sentence(rules),
    }


@cache
def site_templates(*overrides: BaseLoader) -> Environment:
    """The site's templates. One that is in `overrides` takes the place of the site's own."""
    templates = Environment(
        loader=ChoiceLoader([*overrides, PackageLoader(__package__)]),
        autoescape=True,
        auto_reload=False,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    static = {path.removeprefix("static/"): versioned(path, text) for path, text in static_files().items()}
    templates.globals |= {
        "static": static,
        "notes": table_notes,
        "rules_page": "rules.html",
        "more_pages": [],
        "provisional": (),
        "is_served": False,
    }
    templates.filters |= {
        "percent": figures.percent,
        "percent_range": lambda bounds: figures.percent_range(bounds).replace("-", "–"),
        "whole_percents": lambda bounds: f"{floor(100 * bounds[0])}–{ceil(100 * bounds[1])}",
        "rank_range": lambda ranks: "–".join(map(str, dict.fromkeys(ranks))),
        "is_too_close": figures.is_too_close,
        "counted": counted,
        "thousands": "{:,}".format,
        "heat": plots.heat,
        "label": Label.parse,
        "side_name": side_name,
        "house_rules": house_rules_sentence,
        "round_page": round_page,
    }
    return templates


def _viewer_address(page: str, boards: Sequence[Highlight]) -> str:
    """A viewer's address. It changes with any file that the page loads, to defeat stale caches."""
    return versioned(page, boards_script(boards), *static_files().values())


def versioned(path: str, *texts: str) -> str:
    """An address that changes with the file's text, so that no cache can answer it with an older file."""
    return f"{path}?v={hashlib.sha256(''.join(texts).encode()).hexdigest()[:10]}"


@cache
def static_files() -> Mapping[str, str]:
    return {
        f"static/{file.name}": file.read_text(encoding="utf-8")
        for file in sorted(files(__package__).joinpath("static").iterdir(), key=lambda file: file.name)
    }


def _file_name(name: str) -> str:
    # `Ada` and `ada` can be two bots, but would be one file on macOS and Windows.
    mark = "" if name == name.lower() else "." + hashlib.sha256(name.encode()).hexdigest()[:6]
    return name + mark
