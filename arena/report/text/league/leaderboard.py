"""The standings and the crosstable, for a terminal and as Markdown."""

from collections.abc import Sequence

from arena.league.standings import LeagueTable
from arena.ratings.standings import Standing
from arena.report.figures import is_too_close, percent, percent_range
from arena.report.rule_words import house_rules_sentence
from arena.report.table_notes import (
    EXCUSED_NOTE,
    gauntlet_note,
    ladder_note,
    rule_set_name,
    uneven_note,
    voided_note,
)
from arena.report.text.blocks import Blocks, TextTable
from arena.user_messages.text import counted

_HEADINGS = ("#", "Bot", "Rating", "Games", "Won", "95% interval", "Faults")
_TOO_CLOSE = "~"


def leaderboard_markdown(table: LeagueTable, crosstable: bool = False) -> str:
    headings, rows, notes = _grid(table, crosstable)
    rule = [":--" if place == 1 else "--:" for place in range(len(headings))]
    lines = [f"| {' | '.join(row)} |" for row in (headings, rule, *rows)]
    text = "\n\n".join([_summary(table), "\n".join(lines), *notes]) + "\n"
    return text.replace("_", r"\_").replace("~", r"\~")


def leaderboard_text(table: LeagueTable, crosstable: bool = False) -> Blocks:
    headings, rows, notes = _grid(table, crosstable)
    yield _summary(table) + "\n"
    yield TextTable(headings, rows, left=[1])
    yield "\n" + "\n".join(notes)


def _summary(table: LeagueTable) -> str:
    settings, preset = table.settings, rule_set_name(table)
    name = f"{settings.name}, round {table.round}" if table.round else settings.name
    schedule = "a gauntlet" if settings.gauntlet else "a ladder" if table.is_ladder else settings.partnerships
    return (
        f"League {name}: {preset} rules to {table.rules.target:,}, {schedule}, {counted(table.games, 'game')}"
    )


def _grid(table: LeagueTable, crosstable: bool) -> tuple[Sequence[str], list[list[str]], list[str]]:
    headings, rows, notes = _crosstable(table) if crosstable else _standings(table)
    if any(_TOO_CLOSE in cell for row in rows for cell in row):
        notes.append(
            f"{_TOO_CLOSE} too close to call: the 95% interval holds 50%."
            if crosstable
            else f"{_TOO_CLOSE} too close to the next bot to call; more boards may separate them."
        )
    if house_rules := house_rules_sentence(table.rules):
        notes.append(house_rules)
    if table.missing_games:
        notes.append(f"Unfinished: `arena run-league` has {counted(table.missing_games, 'game')} to play.")
    if table.is_uneven:
        longest = max(boards.total() for boards in table.totals.values())
        fix = "" if table.round else f" `arena run-league --boards {longest}` evens them."
        notes.append(uneven_note(table) + fix)
    return headings, rows, notes


def _standings(table: LeagueTable) -> tuple[Sequence[str], list[list[str]], list[str]]:
    rows = [_row(each) for each in table.standings]
    headings, notes = list(_HEADINGS), []
    if table.voided:
        headings.append("Voided")
        rows = [
            [*row, f"{table.count_voided(each.bot):,}"]
            for row, each in zip(rows, table.standings, strict=True)
        ]
        notes.append(voided_note(table))
    if table.is_ladder:
        headings[headings.index("Won")] = "v field"
        for row, each in zip(rows, table.standings, strict=True):
            row.insert(2, "{}-{}".format(*each.rank_interval) if each.rank_interval else "-")
        ranks = "Ranks are those that it may well hold, at 95%."
        return [*headings[:2], "Ranks", *headings[2:]], rows, [ladder_note(table), ranks, *notes]
    if not table.settings.gauntlet:
        return headings, rows, ["Rating is TrueSkill's mu - 3 sigma. A draw is half a win.", *notes]
    headings, *rows = ([*row[:2], *row[3:]] for row in (headings, *rows))
    return headings, rows, [gauntlet_note(table), *notes]


def _crosstable(table: LeagueTable) -> tuple[Sequence[str], list[list[str]], list[str]]:
    columns = table.crosstable_columns
    headings = "#", "Bot", *(f"v {each.rank or each.bot} " for each in columns)
    rows = [
        [str(row.rank or "-"), row.bot, *(_cell(row, column) for column in columns)]
        for row in table.crosstable_rows
    ]
    column = "that bot" if table.settings.gauntlet else "the bot of that rank"
    notes = [f"Each cell is the row's win rate against {column}."]
    return headings, rows, [*notes, EXCUSED_NOTE] if table.excuses_a_partner else notes


def _row(standing: Standing) -> list[str]:
    outcomes = standing.outcomes
    if not outcomes.games:
        return ["-", standing.bot, "-", "0", "-", "-", str(standing.faults)]
    return [
        str(standing.rank or "-"),
        standing.bot + (f" {_TOO_CLOSE}" if standing.too_close_to_next else ""),
        f"{standing.skill.rating:.1f}",
        f"{outcomes.games:,}",
        percent(standing.win_rate),
        percent_range(standing.interval),
        f"{standing.faults:,}",
    ]


def _cell(row: Standing, column: Standing) -> str:
    outcomes = row.against(column.bot)
    if not outcomes.games:
        return "- "
    mark = _TOO_CLOSE if is_too_close(row.interval_against(column.bot)) else " "
    return percent(outcomes.win_rate) + mark
