"""A made-up class, in the files that Canvas and Moodle write, and what their importers take from one."""

import csv
import hashlib
import io
import re
from typing import NamedTuple

from openpyxl import Workbook


class Student(NamedTuple):
    first: str
    last: str
    number: int
    team: str = ""

    @property
    def email(self):
        return f"u{self.number}@example.edu"


def as_csv(rows, delimiter=","):
    csv.writer(text := io.StringIO(), delimiter=delimiter, lineterminator="\n").writerows(rows)
    return text.getvalue()


def save_workbook(path, rows, merged=()):
    """The rows are on the second sheet."""
    workbook = Workbook()
    workbook.active.append(["Notes on the class"])
    sheet = workbook.create_sheet("Grades")
    for row in rows:
        sheet.append(row)
    for cells in merged:
        sheet.merge_cells(cells)
    workbook.save(path)
    return path


def canvas_gradebook(students, assignment="Essay (311)", points="10.00", mark="7.50", split_names=False):
    """As `GradebookExporter` writes it, with a hidden assignment and the test student."""

    def names(first, last):
        return [last, first] if split_names else [f"{last}, {first}"]

    blank, totals = [""] * (4 + split_names), ["Current Score", "Unposted Current Score", "Final Score"]
    heading = ["LastName", "FirstName"] if split_names else ["Student"]
    login = hashlib.sha1(b"Test Student_9999").hexdigest()
    return [
        [*heading, "ID", "SIS User ID", "SIS Login ID", "Section", assignment, *totals],
        ["", *blank, "Manual Posting", "", "", ""],
        ["    Points Possible", *blank, points, *["(read only)"] * 3],
        *(
            [*names(s.first, s.last), s.number, f"00{s.number}7", s.email, "Lab A", mark, *["75.00"] * 3]
            for s in students
        ),
        [*names("Test", "Student"), 9999, "", login, "Lab A and Lab B", "", "", "", "0.00"],
    ]


def canvas_groups(students):
    header = "name,canvas_user_id,user_id,login_id,sections,group_name,canvas_group_id,group_id"
    return [
        header.split(","),
        *(
            [f"{s.last}, {s.first}", s.number, f"00{s.number}7", s.email, "Lab A", s.team, s.team and 55, ""]
            for s in students
        ),
    ]


def _id_number(student):
    """It is optional in Moodle. Here only an odd number has one."""
    return str(student.number) if student.number % 2 else ""


def moodle_gradebook(students, suspended=()):
    people = ["First name", "Last name", "ID number", "Institution", "Department", "Email address"]
    marks = ["Assignment: Essay (Real)", "Course total (Real)", "Last downloaded from this course"]
    return [
        [*people, "Suspended", *marks],
        *(
            [s.first, s.last, _id_number(s), "", "", s.email, "Yes" * (s in suspended), "-", "-", 1804000000]
            for s in students
        ),
    ]


def moodle_participants(students):
    return [
        ["First name", "Last name", "ID number", "Email address", "Groups"],
        *([s.first, s.last, _id_number(s), s.email, s.team] for s in students),
    ]


def imported_by_canvas(text, title):
    """An assignment's points, and its marks by Canvas's id. It fails where `GradebookImporter` would."""
    header, *rows = csv.reader(io.StringIO(text))
    assert header[:5] == ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
    assert not re.search("(Current|Final|Override) (Score|Points|Grade)", title)
    column = header.index(title)
    [points] = (row[column] for row in rows if "Points Possible" in row[0])
    students = [row for row in rows if row[1]]
    others = [row for row in rows if not row[1] and "Points Possible" not in row[0]]
    assert {cell for row in others for cell in row} <= {"", "Manual Posting"}
    return points, {int(row[1]): row[column] for row in students}


def imported_by_moodle(text, title):
    """A new item's marks by address. Each row must be as long as the header, and only - is no mark."""
    header, *rows = csv.reader(io.StringIO(text))
    marks = {(row := dict(zip(header, cells, strict=True)))["Email address"]: row[title] for cells in rows}
    assert all(mark == "-" or 0 <= float(mark) <= 100 for mark in marks.values())
    return marks
