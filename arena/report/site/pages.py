"""The site's pages. They are a function of the stored games, so they have no dates and no move times."""

import hashlib
from collections.abc import Iterator, Sequence
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined

from arena.analysis.bot_report import LeagueAnalysis
from arena.analysis.highlights import choose_highlights, side_name
from arena.league.rounds import RoundResult
from arena.league.standings import LeagueTable
from arena.report import figures, play_figures, table_notes
from arena.report.rule_words import house_rules_sentence
from arena.report.site.boards import boards_script
from arena.report.site.plots import heat, rank_plot, rating_plot, win_rate_plot
from arena.rules.ruleset import PRESETS
from arena.text import counted

BOT_PAGES = "bots"


def site_files(
    table: LeagueTable, analysis: LeagueAnalysis, rounds: Sequence[RoundResult] = ()
) -> Iterator[tuple[str, str]]:
    """Each file's path and text. The front page comes last, so that its links are never dead."""
    for file in files(__package__).joinpath("static").iterdir():
        yield f"static/{file.name}", file.read_text(encoding="utf-8")
    highlights = choose_highlights(analysis.sample.games, table.totals)
    yield "boards.js", boards_script(highlights)

    templates = _templates(table)
    yield "replay.html", templates.get_template("replay.html").render(root="")

    reports = [analysis.report(table.entries[each.bot]) for each in table.standings]
    for report in reports:
        page = templates.get_template("bot.html").render(
            root="../",
            report=report,
            rounds=rounds,
            figures=play_figures.play_figures(report, table.rules),
            bids=play_figures.bid_rows(report),
            faults=play_figures.fault_figure(report),
            sample_note=play_figures.sample_note(report),
            highlights=[each for each in highlights if report.entry.label in each.game.players],
        )
        yield _page_of(report.entry.name), page

    front = templates.get_template("index.html").render(
        root="",
        rating_plot=rating_plot(table.ranked),
        win_rate_plot=win_rate_plot(table.ranked),
        rounds=rounds,
        rank_plot=rank_plot(rounds) if rounds else None,
        crosstable={each.entry.label: {cell.bot: cell for cell in each.by_opponent} for each in reports},
        highlights=highlights,
        chosen_from="every board"
        if analysis.sample.complete
        else play_figures.sampled_boards(analysis.sample),
    )
    yield "index.html", front


def _templates(table: LeagueTable) -> Environment:
    templates = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    templates.globals |= {
        "table": table,
        "title": table.settings.title or f"League {table.settings.name}",
        "notes": table_notes,
        "rule_set": next((name for name, rules in PRESETS.items() if rules == table.rules), None)
        or f"adjusted {table.settings.rules.preset}",
        "house_rules": house_rules_sentence(table.rules),
        "pages": {label: _page_of(entry.name) for label, entry in table.entries.items()},
    }
    templates.filters |= {
        "percent": figures.percent,
        "percent_range": lambda bounds: figures.percent_range(bounds).replace("-", "–"),
        "is_too_close": figures.is_too_close,
        "counted": counted,
        "thousands": "{:,}".format,
        "heat": heat,
        "side_name": side_name,
    }
    return templates


def _page_of(name: str) -> str:
    # `Ada` and `ada` can be two bots, but would be one file on macOS and Windows.
    mark = "" if name == name.lower() else "." + hashlib.sha256(name.encode()).hexdigest()[:6]
    return f"{BOT_PAGES}/{name}{mark}.html"
