"""Exports from Canvas and Moodle: as a roster, and with a column of win rates."""

import pytest

from arena.league.course.grades import current_grades
from arena.league.course.roster import replace_roster
from arena.league.course.roster_file import read_class_list, read_roster
from arena.league.course.writing_marks import with_win_rates
from arena.report.csv_files import gradebook_csv
from arena.report.text.league.course import gradebook_notes
from arena.store.roster import Person
from arena.user_messages.errors import InputError
from tests.support import course_sites as sites
from tests.support.course_sites import Student, as_csv
from tests.support.filled_league import fill_league
from tests.support.reading import opened

ADA, ZOE = Student("Ada", "Lovelace", 5531, "Engines"), Student("Zoë", "O'Neil", 5532)
BOB = Student("Robert", "=Smith", 5533)


def saved(tmp_path, rows, encoding="utf-8", delimiter=","):
    (path := tmp_path / "export.csv").write_text(as_csv(rows, delimiter), encoding)
    return path


def listed(path, **options):
    return [(each.id, each.name, each.email, each.team) for each in read_roster(path, **options)]


def test_canvas_exports_give_the_students_and_not_the_test_student(tmp_path):
    students = [("5531", "Lovelace, Ada", ADA.email, ""), ("5532", "O'Neil, Zoë", ZOE.email, "")]
    assert listed(saved(tmp_path, sites.canvas_gradebook([ADA, ZOE]))) == students
    european = sites.canvas_gradebook([ADA, ZOE], points="10,00", mark="7,50")
    european[-1][0] = "Teilnehmer, Test"
    assert listed(saved(tmp_path, european, "utf-8-sig", ";")) == students
    split = saved(tmp_path, sites.canvas_gradebook([ADA], split_names=True))
    assert listed(split) == [("5531", "Ada Lovelace", ADA.email, "")]
    groups = saved(tmp_path, sites.canvas_groups([ADA, ZOE]))
    assert listed(groups) == [(*students[0][:3], "Engines"), students[1]]


def test_moodle_exports_give_an_address_as_the_id_of_someone_with_no_id_number(tmp_path):
    students = [("5531", "Ada Lovelace", ADA.email, ""), (ZOE.email, "Zoë O'Neil", ZOE.email, "")]
    rows = sites.moodle_gradebook([ADA, ZOE, BOB], suspended=[BOB])
    assert listed(saved(tmp_path, rows)) == students
    assert listed(sites.save_workbook(tmp_path / "grades.xlsx", rows)) == students
    participants = saved(tmp_path, sites.moodle_participants([ADA, ZOE]))
    assert listed(participants) == students, "a group is often a tutorial, so it is no team by default"
    assert listed(participants, team_heading="groups")[0][3] == "Engines"
    with pytest.raises(InputError, match="no column 'Group'; did you mean 'Groups'"):
        listed(participants, team_heading="Group")
    assert listed(saved(tmp_path, [["Username", "First name", "Surname"], ["al", "A", "L"]]))[0][0] == "al"


@pytest.fixture(scope="module")
def grades(tmp_path_factory):
    """The roster has the school's ids. Ada's number in Canvas is Zoë's id here. Robert has no bot."""
    path = tmp_path_factory.mktemp("gradebook") / "league"
    fill_league(path, ["ada", "wild"], 2, {"name": "cs", "rules.max_hands": 1}, 0.001, False, "one")
    roster = [
        Person("0055317", "Ada King Lovelace", "", "ada"),
        Person("5531", "Zoe", ZOE.email, "wild"),
        Person("5533", "Robert =Smith", BOB.email),
    ]
    with opened(path) as league:
        replace_roster(league, roster)
        return current_grades(league)


def percent(grades):
    rates = [f"{100 * each.standing.outcomes.win_rate:.2f}" for each in grades.rows[:2]]
    assert rates[0] != rates[1]
    return rates


def test_canvas_gets_its_own_file_back_with_each_win_rate_beside_the_right_student(tmp_path, grades):
    rows, (ada, zoe) = sites.canvas_gradebook([ADA, ZOE, BOB, Student("New", "Comer", 1)]), percent(grades)
    gradebook = with_win_rates(read_class_list(saved(tmp_path, rows)), grades, None)
    marks = {5531: ada, 5532: zoe, 5533: "", 1: "", 9999: ""}
    assert sites.imported_by_canvas(text := gradebook_csv(gradebook), "cs win rate") == ("100.00", marks)
    assert sites.imported_by_canvas(text, "Essay (311)") == sites.imported_by_canvas(
        as_csv(rows), "Essay (311)"
    )
    assert '"\'=Smith, Robert"' in text
    _, unmarked, strangers = gradebook_notes(gradebook)
    assert ("Robert =Smith (missing)" in unmarked, "Comer, New" in strangers) == (True, True)


def test_a_second_import_fills_the_same_assignment_whatever_its_points_are_now(tmp_path, grades):
    rows = sites.canvas_gradebook([ADA, ZOE, BOB], title := "cs one win rate (312)", points="20.00")
    rows[4][5] = "EX"
    text = gradebook_csv(with_win_rates(read_class_list(saved(tmp_path, rows)), grades, "one"))
    marks = {5531: f"{percent(grades)[0]}%", 5532: "EX", 5533: "", 9999: ""}
    assert sites.imported_by_canvas(text, title) == ("20.00", marks)
    assert text.count("win rate") == 1


def test_moodle_gets_a_dash_for_no_mark_and_the_organiser_hears_who_is_not_in_the_file(tmp_path, grades):
    export = read_class_list(sites.save_workbook(tmp_path / "a.xlsx", sites.moodle_gradebook([ZOE, BOB])))
    gradebook = with_win_rates(export, grades, None)
    marks = {ZOE.email: percent(grades)[1], BOB.email: "-"}
    assert sites.imported_by_moodle(gradebook_csv(gradebook), "cs win rate") == marks
    assert "no row of that file matches them: Ada King Lovelace" in list(gradebook_notes(gradebook))[-1]


@pytest.mark.parametrize(
    ("rows", "round_name", "words"),
    [
        (sites.canvas_gradebook([ADA]), "once", "did you mean 'one'"),
        (sites.canvas_groups([ADA]), None, "choose Export in its gradebook"),
        (sites.canvas_gradebook([Student("New", "Comer", 2)]), None, "nobody in that file"),
    ],
)
def test_the_wrong_file_or_round_is_refused(tmp_path, grades, rows, round_name, words):
    with pytest.raises(InputError, match=words):
        with_win_rates(read_class_list(saved(tmp_path, rows)), grades, round_name)
