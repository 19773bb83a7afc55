"""Reading a list of people: an organiser's own spreadsheet, or an export from Canvas or Moodle.

Every value is text, and stays as typed. The exports are written by `lib/gradebook_exporter.rb` in Canvas's
source, and by `grade/export/` in Moodle's.
"""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from arena.files.sheets import SEPARATORS, Rows, possible_tables
from arena.league.names import checked_name
from arena.store.roster import Person
from arena.user_messages.errors import InputError, suggestion

MAX_ROSTER_BYTES = 8 * 2**20
MAX_ENTRANTS = 10_000
MAX_CELL_CHARACTERS = 200

_ROWS_TO_FIND_THE_HEADER = 20
# The headings of each column, in lower case and with no spaces or marks. An earlier one is preferred.
_HEADINGS = {
    "id": ("id", "studentid", "canvasuserid"),
    "id number": ("idnumber", "sisuserid"),
    "username": ("username", "sisloginid", "loginid"),
    "email": ("email", "emailaddress"),
    "name": ("name", "fullname", "studentname", "student"),
    "first name": ("firstname", "givenname"),
    "last name": ("lastname", "surname", "familyname"),
    "bot": ("bot", "botname"),
    "team": ("team", "teamname", "groupname"),
    "section": ("section",),
    "suspended": ("suspended",),
}
_IDS = ("id", "id number", "username", "email")
NAME_COLUMNS = ("name", "first name", "last name")
_MISSING = re.compile(r"[-–—]+|(?i:n/a)|NaN|#N/A|#[A-Z/0]+[!?]")
_NO_TEAM = re.compile(r"na|none|no (team|groups?)|solo|individual", re.IGNORECASE)
_KEPT_AS_TEXT = re.compile(r'="([^"]*)"|\'(\d+)')
_FORMATTED_NUMBER = re.compile(r"\d([.,]\d+)?E\+\d+|\d{1,3}(,\d{3})+", re.IGNORECASE)
# Canvas gives its test student a SHA-1 to sign in with, in every language.
_TEST_STUDENTS_LOGIN = re.compile(r"[0-9a-f]{40}")


@dataclass(frozen=True, slots=True)
class ListedRow:
    line: int
    cells: Sequence[str]
    person: Person | None
    """`None` for Canvas's rows about assignments, its test student, and a student who is suspended."""
    ids: Sequence[str] = ()
    """Every id, username and address in the row."""


@dataclass(frozen=True, slots=True)
class ClassList:
    header: Sequence[str]
    columns: Mapping[str, int]
    """The index of each known column that the header has."""
    rows: Sequence[ListedRow]


def read_roster(path: Path, encoding: str = "UTF-8", team_heading: str | None = None) -> list[Person]:
    """The file's people. A team's rows all get its first spelling, and the bot that any of them names."""
    listed = [(row.line, row.person) for row in read_class_list(path, encoding, team_heading).rows]
    first_uses: dict[str, tuple[int, Person]] = {}
    bots_by_team: dict[str, str] = {}
    spellings, people = dict[str, str](), []
    for line, as_typed in ((line, person) for line, person in listed if person):
        plain_team = unicodedata.normalize("NFKC", as_typed.team).casefold().replace(" ", "").rstrip(".")
        people.append(
            person := replace(as_typed, team=(team := spellings.setdefault(plain_team, as_typed.team)))
        )
        # An id and a bot's name both stand for the entrant, in file names and in commands.
        for name in filter(None, (person.id, person.bot)):
            first, other = first_uses.setdefault(name.casefold(), (line, person))
            is_teams_bot = name == person.bot != person.id and team and team == other.team
            if first != line and not is_teams_bot:
                raise InputError(
                    f"{path}, line {line}: '{name}' is on line {first} too; "
                    "give each person an id of their own, and share a bot only within a team"
                )
        if team and person.bot and (bot := bots_by_team.setdefault(team, person.bot)) != person.bot:
            raise InputError(f"{path}, line {line}: the team {person.team} has two bots; keep {bot} or this")
    return [replace(each, bot=bots_by_team.get(each.team, each.bot)) for each in people]


def read_class_list(path: Path, encoding: str = "UTF-8", team_heading: str | None = None) -> ClassList:
    rows, header = _below_the_header(path, encoding)
    columns, listed = _columns(path, header, team_heading), list[ListedRow]()
    for line, cells in rows:
        if cells == header or not plain_heading("".join(cells)):  # A ruled line has no letter or digit.
            continue
        if len(listed) == MAX_ENTRANTS:
            raise InputError(f"{path} is over the limit of {MAX_ENTRANTS:,} entrants")
        try:
            if len(cells) > len(header):
                raise ValueError('it has more cells than the header; put a name with a comma in "quotes"')
            given = {name: _value(name, cells[at]) for name, at in columns.items() if at < len(cells)}
            given = dict.fromkeys(_HEADINGS, "") | given
            person = _person(given, columns) if _is_a_student(given, columns) else None
        except ValueError as error:
            raise InputError(f"{path}, line {line}: {error}") from None
        listed.append(ListedRow(line, cells, person, [given[each] for each in _IDS if given[each]]))
    if not any(each.person for each in listed):
        raise InputError(f"{path} has a header and no entrants; add a row for each")
    return ClassList(header, columns, listed)


def _below_the_header(path: Path, encoding: str) -> tuple[Rows, list[str]]:
    """The rows after the header, and the header, which is the first row that has an id and a name."""
    likeliest: list[str] = []
    for rows in possible_tables(path, MAX_ROSTER_BYTES, encoding):
        for _, cells in islice(rows, _ROWS_TO_FIND_THE_HEADER):
            headings = set(map(plain_heading, cells))
            found = {column for column, choices in _HEADINGS.items() if headings.intersection(choices)}
            if found.intersection(_IDS) and found.intersection(NAME_COLUMNS):
                return rows, cells
            likeliest = max(likeliest, cells, key=len)
    seen = f"; its columns seem to be {', '.join(likeliest):.200}" if likeliest else ""
    raise InputError(
        f"{path} needs a header with the columns id and name, and optionally email, bot and team{seen}"
    )


def plain_heading(cell: str) -> str:
    return "".join(filter(str.isalnum, cell.casefold()))


def _columns(path: Path, header: Sequence[str], team_heading: str | None) -> dict[str, int]:
    headings, columns, known = list(map(plain_heading, header)), {}, dict(_HEADINGS)
    if team_heading is not None:
        if plain_heading(team_heading) not in headings:
            raise InputError(f"{path} has no column '{team_heading}'; {suggestion(team_heading, header)}")
        known["team"] = (plain_heading(team_heading),)
    for column, choices in known.items():
        if heading := next((each for each in choices if each in headings), None):
            if headings.count(heading) > 1:
                raise InputError(f"{path} has two columns for '{column}'; remove or rename one")
            columns[column] = headings.index(heading)
    return columns


def _name(given: Mapping[str, str]) -> str:
    return given["name"] or f"{given['first name']} {given['last name']}".strip()


def _is_a_student(given: Mapping[str, str], columns: Mapping[str, int]) -> bool:
    if "section" in columns:  # Canvas's gradebook always has it.
        if not any(given[each] for each in _IDS):
            return _name(given) not in ("", "Points Possible")
        if _name(given) in ("Student, Test", "Test Student"):
            return False
    if _name(given) == "Total" and not given["email"]:
        return False
    return not _TEST_STUDENTS_LOGIN.fullmatch(given["username"]) and given["suspended"].casefold() != "yes"


def _person(given: Mapping[str, str], columns: Mapping[str, int]) -> Person:
    # Moodle's ID number is optional, and often empty.
    id_ = given["id"] if "id" in columns else next(filter(None, map(given.get, _IDS)), "")
    name, email = _name(given), given["email"] or (given["username"] if "@" in given["username"] else "")
    if not id_ or not name:
        raise ValueError(
            f"{id_ or name or 'it'} has no {'name' if id_ else 'id'}; fill it in, or delete the row"
        )
    if _FORMATTED_NUMBER.fullmatch(id_):
        raise ValueError(
            f"a spreadsheet has rounded or formatted the id {id_}; make that column text, and fill it again"
        )
    if email and "@" not in email:
        raise ValueError(f"'{email}' is not an email address; correct it, or leave the cell empty")
    return Person(id_, name, email, given["bot"] and checked_name(given["bot"]), team=given["team"])


def _value(column: str, cell: str) -> str:
    """A cell's text. An id or a team is empty where a person or a spreadsheet has marked it as missing."""
    text = _text(column, cell)
    if column in ("id", "id number"):
        # A table with an empty cell comes out of pandas with 5531.0 for 5531.
        text = re.sub(r"^(\d+)\.0$", r"\1", unicodedata.normalize("NFKC", text))
        return "" if _MISSING.fullmatch(text) else text
    return "" if column == "team" and (_MISSING.fullmatch(text) or _NO_TEAM.fullmatch(text)) else text


def _text(column: str, cell: str) -> str:
    if any(separator in cell.partition("\n")[2] for separator in SEPARATORS):
        raise ValueError(f"the {column} runs on into the next rows; is a closing quote missing?")
    if kept := _KEPT_AS_TEXT.fullmatch(cell):
        cell = kept[1] or kept[2] or ""
    text = unicodedata.normalize("NFC", " ".join(cell.split()))
    if len(text) > MAX_CELL_CHARACTERS and column != "section":
        raise ValueError(f"the {column} is over the limit of {MAX_CELL_CHARACTERS} characters")
    if any(unicodedata.category(character) == "Cc" for character in text):
        raise ValueError(f"the {column} holds a control character; type it again")
    return text
