"""Grades and feedback, and what stays private."""

import csv
import io
import json
import shutil

import pytest

from arena.bots.entry import Entry
from arena.league.course.grades import current_grades
from arena.league.course.retiring import retire
from arena.league.course.roster import replace_roster
from arena.league.folder import Folder
from arena.league.seasons import init_from
from arena.publishing.feedback_folders import write_feedback
from arena.publishing.site import publish
from arena.report.csv_files import grades_csv
from arena.store.entries import add_entry
from arena.store.roster import Person
from arena.store.submissions import Receipt, add_receipt
from arena.user_messages.errors import InputError
from tests.support.filled_league import PRIVATE_REASON, fill_league
from tests.support.reading import export, exported_games, opened, published

pytestmark = pytest.mark.xdist_group("grades")

AT = "2027-03-01T12:00:00+00:00"
TITLE = "<b>Spades</b> & **Кости**"
ROSTER = [
    Person("007", "Ada Lovelace", "lovelace@example.edu", "ada"),
    Person("../2", '=HYPERLINK("http://example.edu")', "", "faulty"),
    Person("s3", "李雷", "", "wild"),
    Person("s4", "Grace Hopper", "", "bob"),
    Person("s5", "-Alan Turing", "", "s5"),
    Person("s6", "Emmy Noether", "", "s6"),
]


@pytest.fixture(scope="module")
def league(tmp_path_factory):
    """wild is retired and bob disqualified after the first round. s5 is refused, and s6 sends nothing."""
    path = tmp_path_factory.mktemp("class")
    fill_league(
        path, ["ada", "bob", "faulty", "wild"], 2, {"rules.max_hands": 2, "title": TITLE}, round_name="one"
    )
    with opened(path) as league:
        replace_roster(league, ROSTER)
        with league.database.writing() as session:
            for name in ("ada", "faulty"):
                add_receipt(session, Receipt(name, "/sent/by/someone", AT, 1))
            add_receipt(
                session,
                Receipt("s5", "/sent/turing.zip", AT, None, "it did not build", "line 1: oops", late=True),
            )
        retire(league, "wild")
        retire(league, "s4", disqualify=True)
        league.folder.log_file("faulty@1").parent.mkdir(exist_ok=True)
        league.folder.log_file("faulty@1").write_text("my private strategy")
        publish(league)
    return path


@pytest.fixture(scope="module")
def feedback(league, tmp_path_factory):
    with opened(league) as each:
        return write_feedback(each, tmp_path_factory.mktemp("feedback") / "out")[0].parent


def grade_rows(path):
    with opened(path) as league:
        return list(csv.DictReader(io.StringIO(grades_csv(current_grades(league)))))


def text_in(folder):
    return "\n".join(path.read_text("utf-8") for path in sorted(folder.rglob("*")) if path.is_file())


def test_everyone_on_the_roster_has_a_row(league):
    rows = grade_rows(league)
    assert ",".join(rows[0]) == "id,name,bot,status,submitted_at,late,rank,win_rate,one_rank,one_win_rate"
    assert [(row["id"], row["name"], row["status"], row["submitted_at"], row["late"]) for row in rows] == [
        ("007", "Ada Lovelace", "playing", AT, "false"),
        ("../2", """'=HYPERLINK("http://example.edu")""", "playing", AT, "false"),
        ("s3", "李雷", "retired", "", "false"),
        ("s4", "Grace Hopper", "disqualified", "", "false"),
        ("s5", "'-Alan Turing", "refused", AT, "true"),
        ("s6", "Emmy Noether", "missing", "", "false"),
    ]
    for prefix, round_name in ("", None), ("one_", "one"):
        standings = published(league, round_name)["standings"]
        places = {each["name"]: (str(each["rank"]), str(each["win_rate"])) for each in standings}
        assert [(row[f"{prefix}rank"], row[f"{prefix}win_rate"]) for row in rows] == [
            places.get(each.bot, ("", "")) for each in ROSTER
        ]


def test_with_no_roster_each_bot_has_a_row(tmp_path):
    fill_league(tmp_path, ["ada", "boss"], 1, {"rules.max_hands": 1, "gauntlet": ["boss"]}, published=False)
    assert [(row["id"], row["rank"]) for row in grade_rows(tmp_path)] == [("ada", "1")]


def test_a_final_keeps_the_roster_and_who_is_disqualified(league, tmp_path):
    season = Folder(shutil.copytree(league, tmp_path / "season"))
    for name in ("ada", "faulty"):
        (season.bots_folder / name / "source").mkdir(parents=True)
    [winner] = init_from(Folder(tmp_path / "final"), season, {}, top=1)
    statuses = {row["bot"]: row["status"] for row in grade_rows(tmp_path / "final")}
    assert statuses == {"ada": "retired", "faulty": "retired", "wild": "retired", winner.name: "playing"} | {
        "bob": "disqualified",
        "s5": "refused",
        "s6": "missing",
    }


def test_no_name_address_or_disqualification_is_published(league):
    public = text_in(league / "leaderboards") + export(league)
    private = ["lovelace", "hopper", "李雷", json.dumps("李雷")[1:-1], "example.edu", "disqualif", "/sent/"]
    assert [word for word in private if word in public.lower()] == []


def test_the_title_is_text_on_the_pages(league):
    front = (league / "leaderboards/local/index.html").read_text("utf-8")
    assert ">&lt;b&gt;Spades&lt;/b&gt; &amp; **Кости**</h1>" in front
    assert published(league)["title"] == TITLE


def test_each_entrant_has_a_private_folder_with_what_there_is_to_say(feedback):
    whole = ["check.txt", "games.jsonl", "games.txt", "logs.txt", "report.txt", "summary.txt"]
    assert {folder.name: sorted(file.name for file in folder.iterdir()) for folder in feedback.iterdir()} == {
        name: ["check.txt", "summary.txt"] if name in ("s5", "s6") else whole
        for name in ("007", "faulty", "s3", "s4", "s5", "s6")
    }
    assert {path.stat().st_mode & 0o077 for path in (feedback, *feedback.iterdir())} == {0}
    assert "(late): not entered, since it did not build.\n  | line 1: oops" in text_in(feedback / "s5")
    assert "Nothing was received" in text_in(feedback / "s6")
    assert "Contracts made" in text_in(feedback / "007")
    assert "\x1b" not in text_in(feedback)


def test_a_folder_holds_nothing_private_of_a_rivals(feedback):
    secrets = {
        "007": ["Lovelace"],
        "faulty": ["HYPERLINK", PRIVATE_REASON, "private output", "my private strategy"],
        "s5": ["Turing", "oops"],
    }
    for owner, words in secrets.items():
        for word in words:
            assert [folder.name for folder in feedback.iterdir() if word in text_in(folder)] == [owner]


def test_the_games_to_look_at_are_the_bots_own_and_include_its_faults(league, feedback):
    games = [json.loads(line) for line in (feedback / "faulty/games.jsonl").read_text().splitlines()]
    own = exported_games(league, "faulty")
    assert all(game in own for game in games)
    assert games[0]["fault"]
    assert games[0]["id"] in (feedback / "faulty/logs.txt").read_text("utf-8")


def test_the_games_in_feedback_say_what_their_deals_depend_on(tmp_path):
    fill_league(tmp_path, ["bob", "cy"], 0, {"rules.max_hands": 1}, published=False)
    with opened(tmp_path) as each, each.database.writing() as session:
        add_entry(session, Entry("ada", 1, "trusted", "sha256:1", "sha256:1", "ada", deal_digest="sha256:1"))
    fill_league(tmp_path, [], 1, published=False)
    with opened(tmp_path) as each:
        write_feedback(each, tmp_path / "feedback")
    lines = (tmp_path / "feedback/ada/games.jsonl").read_text().splitlines()
    assert sorted(lines) == sorted(export(tmp_path, "ada").splitlines())
    assert json.loads(lines[0])["deal_digests"] == {"ada@1": "sha256:1"}


def test_team_mates_whose_ids_cannot_name_a_folder_have_one_each(tmp_path):
    fill_league(tmp_path, ["bob", "cy"], 0, published=False)
    with opened(tmp_path) as each:
        replace_roster(each, [Person(name, name, "", "pair", team="Pair") for name in ("李雷", "韩梅梅")])
        folders = write_feedback(each, tmp_path / "feedback")
    assert [(each.name, "李雷" in text_in(each)) for each in folders] == [("pair", True), ("pair~2", False)]


def test_feedback_replaces_only_earlier_feedback_and_is_never_published(league, feedback, tmp_path):
    again = shutil.copytree(feedback, tmp_path / "again")
    (again / "s6/report.txt").write_text("stale")
    with opened(league) as each:
        write_feedback(each, again)
        assert text_in(again) == text_in(feedback)
        (again / "007/bot.py").touch()
        with pytest.raises(InputError, match="holds 007, which is not feedback"):
            write_feedback(each, again)
        with pytest.raises(InputError, match="is for publishing"):
            write_feedback(each, league / "leaderboards/local/feedback")
