"""Reading the rows of a workbook, or of the text that a spreadsheet saves. Every cell comes back as text."""

import csv
import io
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TypeAlias

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from arena.files.config_file import read_bytes, read_text
from arena.user_messages.errors import InputError

Rows: TypeAlias = Iterator[tuple[int, list[str]]]
"""Each row that is not blank, with the number of its first line, and with no empty cells at its end."""

SEPARATORS = ",;\t|"
_WORKBOOK_ENDINGS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_EXACT_DIGITS = 15
"""A spreadsheet rounds a number that has more digits than this."""
_OLD_CODE_PAGE = (
    "it may be in an old code page. Save it as a workbook or as CSV UTF-8, "
    "or name the code page, as in --encoding windows-1252"
)


def possible_tables(path: Path, limit: int, encoding: str) -> Iterator[Rows]:
    """Each way to read the file as a table: every visible sheet, or its text with each separator."""
    if path.suffix.lower() == ".numbers":
        raise InputError(f"{path} can be read only by Numbers; export it to Excel, and name that file")
    if path.suffix.lower() not in _WORKBOOK_ENDINGS:
        text = read_text(path, limit, encoding, _OLD_CODE_PAGE)
        yield from (_tidied(_text_rows(path, text, separator)) for separator in SEPARATORS)
        return
    try:
        with CalamineWorkbook.from_filelike(io.BytesIO(read_bytes(path, limit))) as workbook:
            for each in workbook.sheets_metadata:
                if each.visible == SheetVisibleEnum.Visible:
                    yield _tidied(enumerate(_sheet_rows(workbook.get_sheet_by_name(each.name)), start=1))
    except CalamineError as error:
        raise InputError(f"cannot read the workbook {path} ({error}); save it again, or as CSV") from None


def _text_rows(path: Path, text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    reader, line = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True), 1
    try:
        for row in reader:
            yield line, row
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{path}, line {line}: {error}; is a closing quote missing?") from None


def _sheet_rows(sheet: CalamineSheet) -> list[list[str]]:
    """The sheet's cells. One that is merged over several rows, as a team's name may be, is in each."""
    rows = [list(map(_as_text, row)) for row in sheet.to_python(skip_empty_area=False)]
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
        for row in rows[top + 1 : bottom + 1]:
            row[left : left + 1] = rows[top][left : left + 1]
    return rows


def _as_text(value: object) -> str:
    return f"{value:.{_EXACT_DIGITS}G}" if isinstance(value, float) else str(value)


def _tidied(rows: Iterable[tuple[int, list[str]]]) -> Rows:
    for line, row in rows:
        cells = [cell.strip() for cell in row]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield line, cells
