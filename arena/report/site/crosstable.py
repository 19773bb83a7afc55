"""Dividing the crosstable between pages. A browser takes seconds to draw one of 200 bots whole."""

from collections.abc import Sequence
from typing import NamedTuple

from arena.league.standings import LeagueTable
from arena.ratings.standings import Standing

CROSSTABLE_PAGES = "crosstable"
_MOST_CELLS_IN_FRONT = 1_000
_BOTS_IN_A_CORNER = 16
_MOST_CELLS_A_PAGE = 2_500


class CrosstablePart(NamedTuple):
    rows: Sequence[Standing]
    columns: Sequence[Standing]
    first_row: int = 1

    @property
    def label(self) -> str:
        return f"{self.first_row}–{self.first_row + len(self.rows) - 1}"

    @property
    def path(self) -> str:
        return f"{CROSSTABLE_PAGES}/{self.first_row}.html"


def divide_crosstable(table: LeagueTable) -> tuple[CrosstablePart, list[CrosstablePart]]:
    """The front page's part of the crosstable, and more pages with every cell if it does not all fit."""
    rows, columns = table.crosstable_rows, table.crosstable_columns
    if len(rows) * len(columns) <= _MOST_CELLS_IN_FRONT:
        return CrosstablePart(rows, columns), []
    step = max(10, _MOST_CELLS_A_PAGE // len(columns) // 10 * 10)
    pages = [
        CrosstablePart(rows[start : start + step], columns, start + 1) for start in range(0, len(rows), step)
    ]
    return CrosstablePart(rows[:_BOTS_IN_A_CORNER], columns[:_BOTS_IN_A_CORNER]), pages
