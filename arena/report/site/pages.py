"""The site's pages. They are a function of the stored games, so they have no dates and no move times."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from importlib.resources import files
from math import ceil, floor
from typing import NamedTuple

from jinja2 import BaseLoader, ChoiceLoader, Environment, PackageLoader, StrictUndefined

from arena.analysis.bot_report import LeagueAnalysis
from arena.analysis.highlights import choose_highlights, side_name
from arena.league.rounds import RoundResult
from arena.league.standings import LeagueTable
from arena.records.label import Label
from arena.report import figures, play_figures, table_notes
from arena.report.rule_words import house_rules_sentence
from arena.report.site.boards import boards_script
from arena.report.site.crosstable import CROSSTABLE_PAGES, divide_crosstable
from arena.report.site.plots import heat, rank_plot, rating_plot, win_rate_plot
from arena.user_messages.text import counted

_BOT_PAGES, _LOSS_PAGES = "bots", "losses"
GENERATED_FILES = (
    f"{_BOT_PAGES}/*.html",
    f"{_LOSS_PAGES}/*.html",
    f"{_LOSS_PAGES}/*.js",
    f"{CROSSTABLE_PAGES}/*.html",
)
"""Patterns for the files that come and go with the entries. Any that `site_files` does not give is stale."""


def site_files(
    table: LeagueTable,
    analysis: LeagueAnalysis,
    rounds: Sequence[RoundResult] = (),
    secret: str | None = None,
    templates: Environment | None = None,
) -> Iterator[tuple[str, str]]:
    """Each file's path and text. The front page comes last, so that its links are never dead.

    `secret` is the league's, once it is revealed. A server gives its own `templates`, from `site_templates`.
    """
    static = _static_files()
    yield from static.items()
    highlights = choose_highlights(analysis.sample.games, table.totals)
    viewer = _Viewer("replay.html", "boards.js", boards_script(highlights), static)
    templates = templates or site_templates()
    templates.globals |= _table_globals(table) | {
        "replays": viewer.address,
        "rounds": rounds,
        "secret": secret,
    }
    yield from viewer.files(templates)

    reports = [analysis.report(table.entries[each.bot]) for each in table.standings]
    for report in reports:
        bot, name = report.entry.label, _file_name(report.entry.name)
        losses = analysis.losses(bot)
        own_viewer = _Viewer(
            f"{_LOSS_PAGES}/{name}.html", f"{_LOSS_PAGES}/{name}.js", boards_script(losses), static
        )
        if losses:
            yield from own_viewer.files(templates)
        page = templates.get_template("bot.html").render(
            root="../",
            report=report,
            figures=play_figures.play_figures(report, table.rules),
            bids=play_figures.bid_rows(report),
            faults=play_figures.fault_figure(report),
            faults_by_kind=analysis.faults_by_kind(bot) if report.faults else {},
            sample_note=play_figures.sample_note(report),
            highlights=[each for each in highlights if bot in each.game.players],
            losses=losses,
            loss_replays=own_viewer.address,
        )
        yield bot_page(report.entry.name), page

    corner, crosstable_pages = divide_crosstable(table)
    templates.globals |= {
        "cells": {each.entry.label: {cell.bot: cell for cell in each.by_opponent} for each in reports},
        "crosstable_pages": crosstable_pages,
    }
    for part in crosstable_pages:
        yield part.path, templates.get_template("crosstable.html").render(root="../", part=part)

    front = templates.get_template("index.html").render(
        root="",
        rating_plot=rating_plot(table.ranked),
        win_rate_plot=win_rate_plot(table.ranked),
        rank_plot=rank_plot(rounds) if rounds else None,
        part=corner,
        highlights=highlights,
        chosen_from="every board"
        if analysis.sample.complete
        else play_figures.sampled_boards(analysis.sample),
    )
    yield "index.html", front


class _Viewer(NamedTuple):
    """A page of the viewer, and the script that holds its boards."""

    page: str
    script: str
    boards: str
    static: Mapping[str, str]

    @property
    def address(self) -> str:
        """The page's address. It changes with any file that the page loads, to defeat stale caches."""
        return _versioned(self.page, self.boards, *self.static.values())

    def files(self, templates: Environment) -> Iterator[tuple[str, str]]:
        yield self.script, self.boards
        root, script = "../" * self.page.count("/"), _versioned(self.script, self.boards)
        yield self.page, templates.get_template("replay.html").render(root=root, boards_script=script)


def _versioned(path: str, *texts: str) -> str:
    """An address that changes with the file's text, so that no cache can answer it with an older file."""
    return f"{path}?v={hashlib.sha256(''.join(texts).encode()).hexdigest()[:10]}"


def _static_files() -> dict[str, str]:
    return {
        f"static/{file.name}": file.read_text(encoding="utf-8")
        for file in sorted(files(__package__).joinpath("static").iterdir(), key=lambda file: file.name)
    }


def bot_page(name: str) -> str:
    """The path of a bot's page."""
    return f"{_BOT_PAGES}/{_file_name(name)}.html"


def _table_globals(table: LeagueTable) -> dict[str, object]:
    return {
        "table": table,
        "settings": table.settings,
        "title": table_notes.league_title(table.settings),
        "notes": table_notes,
        # It reads every match, so it is worked out once for all the pages.
        "excuses_a_partner": table.excuses_a_partner,
        "rule_set": table_notes.rule_set_name(table),
        "house_rules": house_rules_sentence(table.rules),
        "pages": {label: bot_page(entry.name) for label, entry in table.entries.items()},
    }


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
    static = {path.removeprefix("static/"): _versioned(path, text) for path, text in _static_files().items()}
    templates.globals |= {"static": static, "more_pages": [], "provisional": (), "has_game_search": False}
    templates.filters |= {
        "percent": figures.percent,
        "percent_range": lambda bounds: figures.percent_range(bounds).replace("-", "–"),
        "whole_percents": lambda bounds: f"{floor(100 * bounds[0])}–{ceil(100 * bounds[1])}",
        "is_too_close": figures.is_too_close,
        "counted": counted,
        "thousands": "{:,}".format,
        "heat": heat,
        "label": Label.parse,
        "side_name": side_name,
    }
    return templates


def _file_name(name: str) -> str:
    # `Ada` and `ada` can be two bots, but would be one file on macOS and Windows.
    mark = "" if name == name.lower() else "." + hashlib.sha256(name.encode()).hexdigest()[:6]
    return name + mark
