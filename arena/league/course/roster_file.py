"""Reading a roster from a CSV file, as a spreadsheet saves it. Every value is text, and stays as typed."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path

from arena.files.config_file import read_text
from arena.league.names import checked_name
from arena.store.roster import Person
from arena.user_messages.errors import InputError

MAX_ROSTER_BYTES = 8 * 2**20
MAX_ENTRANTS = 10_000
MAX_CELL_CHARACTERS = 200

_SEPARATORS = ",;\t|"
_ROWS_TO_FIND_THE_HEADER = 20
# The headings of each column, in lower case and with no spaces or marks. An earlier one is preferred.
_HEADINGS = {
    "id": ("id", "studentid", "idnumber"),
    "name": ("name", "fullname", "studentname", "student"),
    "email": ("email", "emailaddress"),
    "bot": ("bot", "botname"),
}
_KEPT_AS_TEXT = re.compile(r'="([^"]*)"|\'(\d+)')
_ROUNDED_NUMBER = re.compile(r"\d[.,]\d+E\+\d+", re.IGNORECASE)


def read_roster(path: Path) -> list[Person]:
    if path.suffix.lower() in (".xlsx", ".xls", ".ods", ".numbers"):
        raise InputError(f"{path} is a workbook; save its sheet as CSV in UTF-8, and name that file")
    rows, header = _below_the_header(path, read_text(path, MAX_ROSTER_BYTES))
    columns = _columns(path, header)
    roster: list[Person] = []
    lines_by_name: dict[str, int] = {}
    for line, cells in rows:
        if cells == header:
            continue
        if len(roster) == MAX_ENTRANTS:
            raise InputError(f"{path} is over the limit of {MAX_ENTRANTS:,} entrants")
        try:
            roster.append(person := _person(cells, columns, len(header)))
        except ValueError as error:
            raise InputError(f"{path}, line {line}: {error}") from None
        # An id and a bot's name both stand for the entrant, in file names and in commands.
        for name in filter(None, (person.id, person.bot)):
            if (first := lines_by_name.setdefault(name.casefold(), line)) != line:
                raise InputError(
                    f"{path}, line {line}: '{name}' is on line {first} too; "
                    "give each entrant an id and a bot of their own"
                )
    if not roster:
        raise InputError(f"{path} has a header and no entrants; add a row for each")
    return roster


def _below_the_header(path: Path, text: str) -> tuple[Iterator[tuple[int, list[str]]], list[str]]:
    """The rows after the header, and the header, which is the first row that has an id and a name."""
    likeliest: list[str] = []
    for separator in _SEPARATORS:
        rows = _rows(path, text, separator)
        for _, cells in islice(rows, _ROWS_TO_FIND_THE_HEADER):
            headings = set(map(_plain_heading, cells))
            if all(headings.intersection(_HEADINGS[column]) for column in ("id", "name")):
                return rows, cells
            likeliest = max(likeliest, cells, key=len)
    found = f"; its columns seem to be {', '.join(likeliest):.200}" if likeliest else ""
    raise InputError(
        f"{path} needs a header with the columns id and name, and optionally email and bot{found}"
    )


def _rows(path: Path, text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    """Each row that is not blank, with the number of its first line, and with no empty cells at its end."""
    reader, line = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True), 1
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{path}, line {line}: {error}; is a closing quote missing?") from None


def _plain_heading(cell: str) -> str:
    return "".join(filter(str.isalnum, cell.casefold()))


def _columns(path: Path, header: Sequence[str]) -> dict[str, int]:
    """The index of each known column that the header has."""
    headings, columns = list(map(_plain_heading, header)), {}
    for column, choices in _HEADINGS.items():
        if heading := next((each for each in choices if each in headings), None):
            if headings.count(heading) > 1:
                raise InputError(f"{path} has two columns for '{column}'; remove or rename one")
            columns[column] = headings.index(heading)
    return columns


def _person(cells: Sequence[str], columns: Mapping[str, int], width: int) -> Person:
    if len(cells) > width:
        raise ValueError('it has more cells than the header; put a name that holds a comma in "quotes"')
    given = {column: _text(column, cells[place]) for column, place in columns.items() if place < len(cells)}
    id_, name, email, bot = (given.get(column, "") for column in _HEADINGS)
    if not id_ or not name:
        raise ValueError(
            f"{id_ or name or 'it'} has no {'name' if id_ else 'id'}; fill it in, or delete the row"
        )
    if _ROUNDED_NUMBER.fullmatch(id_):
        raise ValueError(
            f"a spreadsheet has rounded the id {id_}; format that column as text, and fill it again"
        )
    if email and "@" not in email:
        raise ValueError(f"'{email}' is not an email address; correct it, or leave the cell empty")
    return Person(id_, name, email, bot and checked_name(bot))


def _text(column: str, cell: str) -> str:
    if any(separator in cell.partition("\n")[2] for separator in _SEPARATORS):
        raise ValueError(f"the {column} runs on into the next rows; is a closing quote missing?")
    if kept := _KEPT_AS_TEXT.fullmatch(cell):
        cell = kept[1] or kept[2] or ""
    text = unicodedata.normalize("NFC", " ".join(cell.split()))
    if len(text) > MAX_CELL_CHARACTERS:
        raise ValueError(f"the {column} is over the limit of {MAX_CELL_CHARACTERS} characters")
    if any(unicodedata.category(character) == "Cc" for character in text):
        raise ValueError(f"the {column} holds a control character; type it again")
    return text
