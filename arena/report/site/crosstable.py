"""Dividing the crosstable between pages. A browser takes seconds to draw one of 200 bots whole."""

from collections.abc import Sequence
from typing import NamedTuple

from arena.league.standings import LeagueTable
from arena.ratings.standings import Standing

CROSSTABLE_PAGES = "crosstable"
_MOST_CELLS_IN_FRONT = 1_000
_BOTS_IN_A_CORNER = 16
_MOST_CELLS_A_PAGE = 2_500


class Part(NamedTuple):
    rows: Sequence[Standing]
    columns: Sequence[Standing]
    first_row: int = 1

    @property
    def label(self) -> str:
        return f"{self.first_row}–{self.first_row + len(self.rows) - 1}"

    @property
    def path(self) -> str:
        return f"{CROSSTABLE_PAGES}/{self.first_row}.html"


def divide_crosstable(table: LeagueTable) -> tuple[Part, list[Part]]:
    """The part for the front page and, if that is only a corner, pages that together hold every cell."""
    rows, columns = table.crosstable_rows, table.crosstable_columns
    if len(rows) * len(columns) <= _MOST_CELLS_IN_FRONT:
        return Part(rows, columns), []
    step = max(10, _MOST_CELLS_A_PAGE // len(columns) // 10 * 10)
    pages = [Part(rows[start : start + step], columns, start + 1) for start in range(0, len(rows), step)]
    return Part(rows[:_BOTS_IN_A_CORNER], columns[:_BOTS_IN_A_CORNER]), pages
