"""Reading a roster as spreadsheets save it, and telling from a file's name who sent it."""

import csv
import io
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena.league.course.file_names import Senders
from arena.league.course.roster import known_roster, replace_roster
from arena.league.course.roster_file import MAX_ENTRANTS, read_roster
from arena.league.folder import Folder
from arena.league.opening import init_league
from arena.report.csv_files import roster_csv
from arena.store.roster import Person
from arena.user_messages.errors import InputError
from tests.support.course_sites import save_workbook
from tests.support.reading import opened

CLEAN = """id,name,email,bot
007,"Lovelace, Ada",ada@example.edu,
s2,李雷,,dragon
s3,Zoë O'Neil-Smith,zoe@example.edu,
"""
ENTRANTS = [
    Person("007", "Lovelace, Ada", "ada@example.edu", ""),
    Person("s2", "李雷", "", "dragon"),
    Person("s3", "Zoë O'Neil-Smith", "zoe@example.edu", ""),
]


def read(tmp_path, content):
    path = tmp_path / "roster.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_roster(path)


def rewritten(change=list, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(map(change, csv.reader(CLEAN.splitlines())))
    return text.getvalue()


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r").rstrip(),
        rewritten(delimiter=";"),
        "sep=;\n" + rewritten(delimiter=";"),
        rewritten(delimiter="\t"),
        rewritten(quoting=csv.QUOTE_ALL),
        rewritten(lambda row: ["", *reversed(row), "more", ""]),
        rewritten(lambda row: [f" {cell}\u00a0" for cell in row]),
        "Spring class,,,\n,,,\n" + CLEAN.replace("\n", "\n,,,\n\n"),
        CLEAN.replace("id,name,email,bot", "Student ID,Full Name,E-mail,BOT"),
        CLEAN.replace("007", '"=""007"""').replace(".edu,\n", ".edu\n"),
        unicodedata.normalize("NFD", CLEAN),
        CLEAN.replace("s3", "id,name,email,bot\ns3"),
        pytest.param(rewritten(delimiter="\t").encode("utf-16"), id="Excel's Unicode Text"),
    ],
)
def test_a_roster_reads_the_same_however_it_was_saved(tmp_path, text):
    assert read(tmp_path, text) == ENTRANTS


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("id,name\n1,Zoë".encode("cp1252"), "is not UTF-8 text; .* old code page.* --encoding"),
        ("id,name,bot,team\n1,Ada,a,Reds\n2,Bob,b,reds", "line 3: the team Reds has two bots"),
        ("id,name,bot,team\n1,Ada,a,Reds\n2,Bob,a,-", "line 3: 'a' is on line 2 too"),
        ("", "needs a header with the columns id and name"),
        ("number;who\n1;Ada", "its columns seem to be number, who"),
        ("id,name\n", "no entrants"),
        ("id,name,ID\n1,Ada,2", "two columns for 'id'"),
        ("id,name\n1,Lovelace, Ada", "line 2: it has more cells than the header"),
        ("id,name,email\n1,Lovelace, Ada", "line 2: 'Ada' is not an email address"),
        ('id,name\n1,"Ada\n2,Bob\n', "line 2: the name runs on into the next rows"),
        ("id,name\n\n,Ada", "line 3: Ada has no id"),
        ("id,name\nab,Ada\nAB,Bob", "line 3: 'AB' is on line 2 too"),
        ("id,name,bot\n1,Ada,2\n2,Bob,x", "line 3: '2' is on line 2 too"),
        ("id,name,bot\n1.23457E+11,Ada,a", "a spreadsheet has rounded or formatted the id"),
        ("id,name,bot\n1,Ada,my bot", "line 2: 'my bot' is not a valid name"),
        ("id,name\n1,\x1b[2JAda", "holds a control character"),
        pytest.param(
            "id,name\n" + "".join(f"{n},A\n" for n in range(MAX_ENTRANTS + 1)),
            "over the limit of 10,000",
            id="long",
        ),
    ],
)
def test_a_roster_that_cannot_be_trusted_is_refused_with_the_cause(tmp_path, content, words):
    with pytest.raises(InputError, match=words):
        read(tmp_path, content)


def test_slips_of_the_hand_or_of_a_spreadsheet_change_no_id_and_split_no_team(tmp_path):
    text = "id,name,team\n---,---\n5531.0,Ada,Team 1\n\uff12,Bob,team1.\n3,Cy,#N/A\n5536,Total"
    people = [(each.id, each.team) for each in read(tmp_path, text)]
    assert people == [("5531", "Team 1"), ("2", "Team 1"), ("3", "")]


def test_a_roster_in_an_old_code_page_is_read_once_that_is_named(tmp_path):
    (path := tmp_path / "old.csv").write_text("id,name\n1,Иван", "cp1251")
    assert read_roster(path, "windows-1251") == [Person("1", "Иван")]
    with pytest.raises(InputError, match="'russian' is not an encoding"):
        read_roster(path, "russian")


def test_a_workbook_gives_whole_numbers_as_typed_and_a_merged_team_to_each_of_its_rows(tmp_path):
    rows = [["id", "name", "team"], ["007", "Ada", 3], [20271234567, "Bob"], [8, "Cy", "none"]]
    path = save_workbook(tmp_path / "class.xlsx", rows, merged=["C2:C3"])
    assert [(each.id, each.team) for each in read_roster(path)] == [
        ("007", "3"),
        ("20271234567", "3"),
        ("8", ""),
    ]
    with pytest.raises(InputError, match="line 2: a spreadsheet has rounded or formatted the id"):
        read_roster(save_workbook(path, [rows[0], [1.2345678901234567e17, "Ada"]]))
    path.write_bytes(path.read_bytes()[:500])
    with pytest.raises(InputError, match="cannot read the workbook"):
        read_roster(path)


@given(st.lists(st.text(st.characters(categories="LNPS"), min_size=1, max_size=12), min_size=1, max_size=4))
def test_any_name_comes_out_as_text_that_no_spreadsheet_runs(names):
    roster = [Person(f"00{at}", name, "", f"b{at}") for at, name in enumerate(names)]
    rows = list(csv.DictReader(io.StringIO(roster_csv(roster))))
    assert [row["id"] for row in rows] == [each.id for each in roster]
    for row, name in zip(rows, names, strict=True):
        assert row["name"] in (name, f"'{name}")
        assert row["name"][0] not in "=+-@"


def test_the_form_for_excel_keeps_zeros_and_reads_back_the_same(tmp_path):
    text = roster_csv(ENTRANTS, for_excel=True)
    assert text.startswith('\ufeffid,name,email,bot\n"=""007""",')
    assert read(tmp_path, text) == ENTRANTS


def test_a_new_roster_takes_the_place_of_the_old_unless_it_is_refused(tmp_path):
    init_league(Folder(tmp_path), {"gauntlet": ["boss"]})
    with opened(tmp_path) as league:
        replace_roster(league, ENTRANTS[:2])
        change = replace_roster(league, ENTRANTS[1:])
        assert [each.id for each in (*change.added, *change.removed)] == ["s3", "007"]
        for name in ("Greedy", "boss"):
            with pytest.raises(InputError, match=f"cannot be called '{name}'"):
                replace_roster(league, [Person("1", "Eve", "", name)])
    assert known_roster(Folder(tmp_path)) == change.roster


CLASS = Senders(
    [
        *ENTRANTS,
        Person("4411", "Sam Lee", "", "4411"),
        Person("4412", "Sam Lee", "", "4412"),
        Person("bob", "Jean-Luc de la Cruz", "", "bob"),
        Person("r1", "Rene Roy", "", "r1"),
        Person("r2", "René Roy", "", "r2"),
    ]
)


@pytest.mark.parametrize(
    ("file_name", "sender"),
    [
        ("007.zip", "007"),
        ("7.zip", None),
        ("S3.tar.gz", "s3"),
        ("dragon", "s2"),
        ("007_final (2).zip", "007"),
        ("bob-smith.zip", None),
        ("ada.py", "007"),
        ("ada@example.edu", "007"),
        ("Ada Lovelace.zip", "007"),
        ("李雷.zip", "s2"),
        ("lovelaceada_5531_880012_my_bot-1.zip", "007"),
        ("lovelaceada_LATE_5531_880012_s3.py", "007"),
        ("oneilsmithzoe_5532_880013_bot.py", "s3"),
        ("delacruzjeanluc_5533_text.html", "bob"),
        ("leesam_4412_880014_bot.py", "4412"),
        ("leesamuel_4411_880015_bot.py", "4411"),
        ("strangersid_9_880016_007.zip", None),
        ("Ada Lovelace_77_assignsubmission_file", "007"),
        ("李 雷_4411_assignsubmission_file_", "s2"),
        (unicodedata.normalize("NFD", "René Roy_79_assignsubmission_file_bot_1_2_x.zip"), "r2"),
        ("Rene Roy_80_assignsubmission_file_", "r1"),
    ],
)
def test_a_files_name_tells_who_sent_it(file_name, sender):
    found = CLASS.of(file_name)
    assert (found and found.id) == sender


@pytest.mark.parametrize("file_name", ["Sam Lee_81_assignsubmission_file_", "4411_Ada Lovelace.py"])
def test_a_name_that_fits_two_entrants_is_given_to_neither(file_name):
    with pytest.raises(InputError, match="could be from 2 entrants; rename it"):
        CLASS.of(file_name)
