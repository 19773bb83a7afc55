"""The standings and the crosstable, in each format."""

import csv
import io
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from arena.cli.terminal import say, say_table
from arena.league.standings import LeagueTable
from arena.ratings.standings import Standing
from arena.report.figures import is_too_close, outcomes_json, percent, percent_range
from arena.rules.ruleset import PRESETS
from arena.text import counted

_HEADINGS = ("#", "Bot", "Rating", "Games", "Won", "95% interval", "Faults")
_CSV_FIELDS = (
    *(
        "rank",
        "bot",
        "name",
        "version",
        "digest",
        "rating",
        "mu",
        "sigma",
        "games",
        "wins",
        "draws",
        "losses",
    ),
    *("win_rate", "interval_low", "interval_high", "too_close_to_next", "faults"),
)
_CROSSTABLE_CSV_FIELDS = (
    *(
        "bot",
        "opponent",
        "games",
        "wins",
        "draws",
        "losses",
        "win_rate",
        "interval_low",
        "interval_high",
        "too_close",
    ),
)
_TOO_CLOSE = "~"


def leaderboard_json(table: LeagueTable, crosstable: bool = False) -> dict[str, object]:
    document: dict[str, object] = {
        "league": table.settings.name,
        "secret_hash": table.secret_hash,
        "rules": asdict(table.rules),
        "partnerships": table.settings.partnerships,
        "boards": table.boards,
        "games": table.games,
        "missing_games": table.missing_games,
        "standings": [_standing_json(table, each) for each in table.standings],
    }
    return document | {"crosstable": crosstable_json(table)} if crosstable else document


def crosstable_json(table: LeagueTable) -> list[dict[str, Any]]:
    """One item for each bot and each opponent that it has met."""
    cells = []
    for row in table.standings:
        for column in table.standings:
            if (outcomes := row.against(column.bot)).games:
                bounds = row.interval_against(column.bot)
                cells.append(
                    {
                        "bot": row.bot,
                        "opponent": column.bot,
                        **outcomes_json(outcomes, bounds),
                        "too_close": is_too_close(bounds),
                    }
                )
    return cells


def leaderboard_csv(table: LeagueTable, crosstable: bool = False) -> str:
    """No name can begin with a character that a spreadsheet takes for a formula."""
    rows = crosstable_json(table) if crosstable else [_standing_json(table, each) for each in table.standings]
    text = io.StringIO()
    writer = csv.DictWriter(text, _CROSSTABLE_CSV_FIELDS if crosstable else _CSV_FIELDS, lineterminator="\n")
    writer.writeheader()
    for row in rows:
        row["interval_low"], row["interval_high"] = row.pop("interval")
        writer.writerow(
            {key: str(value).lower() if isinstance(value, bool) else value for key, value in row.items()}
        )
    return text.getvalue()


def leaderboard_markdown(table: LeagueTable, crosstable: bool = False) -> str:
    headings, rows, notes = _grid(table, crosstable)
    rule = [":--" if place == 1 else "--:" for place in range(len(headings))]
    lines = [f"| {' | '.join(row)} |" for row in (headings, rule, *rows)]
    text = "\n\n".join([summary(table), "\n".join(lines), *notes]) + "\n"
    return text.replace("_", r"\_").replace("~", r"\~")


def say_leaderboard(table: LeagueTable, crosstable: bool = False) -> None:
    headings, rows, notes = _grid(table, crosstable)
    say(summary(table) + "\n")
    say_table(headings, rows, left=[1])
    say("\n" + "\n".join(notes))


def summary(table: LeagueTable) -> str:
    settings = table.settings
    preset = next(
        (name for name, rules in PRESETS.items() if rules == table.rules), f"adjusted {settings.rules.preset}"
    )
    games = counted(table.games, "game")
    return (
        f"League {settings.name}: {preset} rules to {table.rules.target:,}, {settings.partnerships}, {games}"
    )


def _grid(table: LeagueTable, crosstable: bool) -> tuple[Sequence[str], list[list[str]], list[str]]:
    if crosstable:
        headings: Sequence[str] = ("#", "Bot", *(f"v {each.rank} " for each in table.standings))
        rows = [
            [str(row.rank), row.bot, *(_cell(row, column) for column in table.standings)]
            for row in table.standings
        ]
        notes = ["Each cell is the row's win rate against the bot of that rank."]
        mark = f"{_TOO_CLOSE} too close to call: the 95% interval holds 50%."
    else:
        headings, rows = _HEADINGS, [_row(each) for each in table.standings]
        notes = ["Rating is TrueSkill's mu - 3 sigma. A draw is half a win."]
        mark = f"{_TOO_CLOSE} too close to the next bot to call; more boards may separate them."
    if any(_TOO_CLOSE in cell for row in rows for cell in row):
        notes.append(mark)
    if table.missing_games:
        notes.append(f"Unfinished: `arena run-league` has {counted(table.missing_games, 'game')} to play.")
    return headings, rows, notes


def _row(standing: Standing) -> list[str]:
    outcomes = standing.outcomes
    if not outcomes.games:
        return [str(standing.rank), standing.bot, "-", "0", "-", "-", str(standing.faults)]
    return [
        str(standing.rank),
        standing.bot + (f" {_TOO_CLOSE}" if standing.too_close_to_next else ""),
        f"{standing.skill.rating:.1f}",
        f"{outcomes.games:,}",
        percent(outcomes.win_rate),
        percent_range(standing.interval),
        f"{standing.faults:,}",
    ]


def _cell(row: Standing, column: Standing) -> str:
    outcomes = row.against(column.bot)
    if not outcomes.games:
        return "- "
    mark = _TOO_CLOSE if is_too_close(row.interval_against(column.bot)) else " "
    return percent(outcomes.win_rate) + mark


def _standing_json(table: LeagueTable, standing: Standing) -> dict[str, Any]:
    entry = table.entries[standing.bot]
    return {
        "rank": standing.rank,
        "bot": standing.bot,
        "name": entry.name,
        "version": entry.version,
        "digest": entry.digest,
        "rating": round(standing.skill.rating, 6),
        "mu": round(standing.skill.mu, 6),
        "sigma": round(standing.skill.sigma, 6),
        **outcomes_json(standing.outcomes, standing.interval),
        "too_close_to_next": standing.too_close_to_next,
        "faults": standing.faults,
    }
