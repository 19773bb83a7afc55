"""Adding a column of win rates to an export from Canvas or Moodle, as their importers take it.

Those are `lib/gradebook_importer.rb` in Canvas's source, and `grade/import/csv/` in Moodle's.
"""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from arena.league.course.grades import Grade, Grades
from arena.league.course.roster_file import NAME_COLUMNS, ClassList, ListedRow, plain_heading
from arena.user_messages.errors import InputError, suggestion

_FULL_MARKS = "100.00"
_EXCUSED = "EX"


@dataclass(frozen=True, slots=True)
class Gradebook:
    title: str
    """The heading of the column of win rates."""
    rows: Sequence[Sequence[str]]
    """The header, and then each row. They all have one length."""
    name_columns: Sequence[int]
    unmarked: Sequence[Grade]
    """Those in the export who have no win rate."""
    strangers: Sequence[ListedRow]
    """The students in the export who are not on the roster."""
    left_out: Sequence[Grade]
    """Those who have a win rate, and are not in the export."""


def with_win_rates(export: ClassList, grades: Grades, round_name: str | None) -> Gradebook:
    """The export with each student's win rate in percent, now or in a closed round."""
    if round_name is not None and round_name not in grades.rounds:
        raise InputError(f"there is no closed round '{round_name}'; {suggestion(round_name, grades.rounds)}")
    if "canvasuserid" in map(plain_heading, export.header):
        raise InputError("that is Canvas's list of groups; for --into, choose Export in its gradebook")
    title = " ".join(filter(None, (grades.table.settings.name, round_name, "win rate")))
    # Canvas adds an assignment's number to its heading. With that, an import changes the same assignment.
    earlier = (at for at, each in enumerate(export.header) if re.fullmatch(rf"{title}( \(\d+\))?", each))
    column = next(earlier, len(export.header))
    width = max(len(export.header), column + 1)
    header, *rows = (
        [*cells, *[""] * (width - len(cells))] for cells in (export.header, *(r.cells for r in export.rows))
    )
    header[column] = header[column] or title
    points = next((cells for cells in rows if cells[0] == "Points Possible"), None)
    if points:
        points[column] = points[column] or _FULL_MARKS
    unit = "%" if points and points[column].replace(",", ".") != _FULL_MARKS else ""
    no_mark = "" if points else "-"  # Moodle takes an empty cell of a new column for a mark.

    found = _grades_by_line(export, grades.rows)
    for row, cells in zip(export.rows, rows, strict=True):
        if (grade := found.get(row.line)) and cells[column] != _EXCUSED:
            rate = grade.win_rate(round_name)
            cells[column] = no_mark if rate is None else f"{100 * rate:.2f}{unit}"
        cells[column] = cells[column] or no_mark
    listed = {each.person.id for each in found.values()}
    marked = [each for each in grades.rows if each.win_rate(round_name) is not None]
    return Gradebook(
        title,
        [header, *rows],
        name_columns=[export.columns[each] for each in NAME_COLUMNS if each in export.columns],
        unmarked=[each for each in found.values() if each.win_rate(round_name) is None],
        strangers=[each for each in export.rows if each.person and each.line not in found],
        left_out=[each for each in marked if each.person.id not in listed],
    )


def _grades_by_line(export: ClassList, grades: Sequence[Grade]) -> dict[int, Grade]:
    by_id = defaultdict(list)
    for each in grades:
        for id_ in filter(None, (each.person.id, each.person.email)):
            by_id[id_.casefold()].append(each)
    found = {row.line: grade for row in export.rows if (grade := _grade_of(row, by_id))}
    if not found:
        raise InputError(
            "nobody in that file has an id or an address that is on the roster; "
            "export this course's gradebook, or add the students' addresses to the roster"
        )
    return found


def _grade_of(row: ListedRow, grades_by_id: Mapping[str, Sequence[Grade]]) -> Grade | None:
    """The one grade that fits a row. Canvas's id for one student may be the roster's id for another."""
    if not (listed := row.person):
        return None
    fitting = {each.person.id: each for id_ in row.ids for each in grades_by_id.get(id_.casefold(), ())}
    words, email = _words(listed.name), listed.email.casefold()
    same_address = [each for each in fitting.values() if email and each.person.email.casefold() == email]
    # One of the two may have a middle name that the other lacks.
    same_name = [
        each
        for each in fitting.values()
        if words <= _words(each.person.name) or words >= _words(each.person.name)
    ]
    return next((each[0] for each in (same_address, same_name) if len(each) == 1), None)


def _words(name: str) -> set[str]:
    return set(re.findall(r"\w+", name.casefold()))
