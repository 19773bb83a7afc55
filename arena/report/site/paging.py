"""How much of a large field one page shows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from arena.analysis.bot_report import BotReport, ResultByBot
from arena.league.standings import LeagueTable
from arena.ratings.standings import Standing

ROWS_A_PAGE = 100
_MOST_CELLS = 1_000
_BOTS_IN_A_CORNER = 12
_MOST_RESULTS = 20
_RIVALS = 10

_Row = TypeVar("_Row")


@dataclass(frozen=True, slots=True)
class Page(Generic[_Row]):
    path: str
    first_row: int
    rows: Sequence[_Row]

    @property
    def label(self) -> str:
        return f"{self.first_row}–{self.first_row + len(self.rows) - 1}"


def in_pages(rows: Sequence[_Row], path_of: Callable[[int], str]) -> list[Page[_Row]]:
    """The rows, divided between pages that are numbered from 1. With no rows there is still one page."""
    return [
        Page(path_of(number), start + 1, rows[start : start + ROWS_A_PAGE])
        for number, start in enumerate(range(0, len(rows) or 1, ROWS_A_PAGE), 1)
    ]


def crosstable_part(table: LeagueTable) -> tuple[Sequence[Standing], Sequence[Standing], bool]:
    """The crosstable's rows and columns, or its top corner's if it is large, and whether that is all."""
    rows, columns = table.crosstable_rows, table.crosstable_columns
    if len(rows) * len(columns) <= _MOST_CELLS:
        return rows, columns, True
    return rows[:_BOTS_IN_A_CORNER], columns[:_BOTS_IN_A_CORNER], False


def nearest_rivals(
    table: LeagueTable, report: BotReport, results: Sequence[ResultByBot]
) -> list[ResultByBot]:
    """All of these results if they are few, or else those with the bots nearest to it in the standings.

    A version that is out of play has no place there, so it gets the bots that it played most.
    """
    if len(results) <= _MOST_RESULTS:
        return list(results)
    places = {each.bot: place for place, each in enumerate(table.standings)}

    def distance(result: ResultByBot) -> int:
        if not report.standing:
            return -result.outcomes.games
        return abs(places.get(result.bot, 2 * len(places)) - places[report.entry.label])

    nearest = {each.bot for each in sorted(results, key=distance)[:_RIVALS]}
    return [each for each in results if each.bot in nearest]
