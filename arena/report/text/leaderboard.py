"""The standings and the crosstable, for a terminal and as Markdown."""

from collections.abc import Sequence

from arena.league.standings import LeagueTable
from arena.ratings.standings import Standing
from arena.report.figures import is_too_close, percent, percent_range
from arena.report.text.blocks import Blocks, TextTable
from arena.rules.ruleset import PRESETS
from arena.text import counted

_HEADINGS = ("#", "Bot", "Rating", "Games", "Won", "95% interval", "Faults")
_TOO_CLOSE = "~"


def leaderboard_markdown(table: LeagueTable, crosstable: bool = False) -> str:
    headings, rows, notes = _grid(table, crosstable)
    rule = [":--" if place == 1 else "--:" for place in range(len(headings))]
    lines = [f"| {' | '.join(row)} |" for row in (headings, rule, *rows)]
    text = "\n\n".join([summary(table), "\n".join(lines), *notes]) + "\n"
    return text.replace("_", r"\_").replace("~", r"\~")


def leaderboard_text(table: LeagueTable, crosstable: bool = False) -> Blocks:
    headings, rows, notes = _grid(table, crosstable)
    yield summary(table) + "\n"
    yield TextTable(headings, rows, left=[1])
    yield "\n" + "\n".join(notes)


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
