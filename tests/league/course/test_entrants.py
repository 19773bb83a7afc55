"""Whose work is whose: one key for each entrant, made-up names, and the latest submission."""

import re
import shutil
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from arena.league.course.entrants import find_entry
from arena.league.course.grades import current_grades
from arena.league.course.retiring import reinstate, retire
from arena.league.course.roster import known_roster, replace_roster
from arena.league.course.senders import by_sender
from arena.league.entries.bulk import submissions_in, submit_each
from arena.league.entries.submission import Submission
from arena.league.entries.submit import submit_or_refuse, submit_typed
from arena.league.folder import Folder
from arena.league.opening import init_league
from arena.report.json.course import grade_json
from arena.server import accounts
from arena.store.entries import playing_entries
from arena.store.roster import Person
from arena.user_messages.errors import InputError
from tests.promises.class_release import copy_of_class
from tests.support.reading import opened
from tests.support.small_bots import stdio_bot

MADE_UP = re.compile(r"[a-z]+-[a-z]+-\d\d")
ADA, BOB, EVE = Person("007", "Ada Lovelace"), Person("5531", "Robert Smith"), Person("s9", "Eve Adams")
MONDAY = datetime(2021, 3, 1, tzinfo=UTC)


@pytest.fixture
def league(tmp_path):
    init_league(Folder(tmp_path / "league"), {"reference_bots": False, "rules.max_hands": 1})
    with opened(tmp_path / "league") as league:
        yield league


@pytest.fixture
def autumn(tmp_path):
    """Id 007 has `ada` and won round week1. `eve` signed up and plays, and is not on the roster."""
    with opened(copy_of_class(tmp_path).folder) as league:
        yield league


def bots(league):
    return {each.id: each.bot for each in known_roster(league.folder)}


def grades(league):
    return {each.person.id: grade_json(each).json_fields() for each in current_grades(league).rows}


def playing(league):
    with league.database.reading() as session:
        return sorted(each.label for each in playing_entries(session).values())


def named(league, *file_names):
    """Each file's bot, or else why it is refused."""
    sent = by_sender(league.folder, [Submission(name, name, route="bulk") for name in file_names])
    return {each.source: each.refusal or each.name for each in sent}


def load(league, sent, at=None):
    given = {"received": at, "is_time_given": True} if at else {}
    submissions = submissions_in(league.folder, Submission(str(sent), trusted=True, **given))
    return list(submit_each(league.folder, submissions))


def test_a_made_up_name_lasts_until_the_roster_gives_another(league):
    replace_roster(league, [ADA, BOB])
    first = bots(league)
    assert all(map(MADE_UP.fullmatch, first.values()))
    replace_roster(league, [EVE])
    replace_roster(league, [BOB, ADA])
    assert bots(league) == first
    replace_roster(league, [ADA, replace(BOB, bot=first["007"])])
    assert bots(league)["5531"] == first["007"] != bots(league)["007"]
    replace_roster(league, [ADA, replace(BOB, bot="dragon")], public_ids=True)
    assert bots(league) == {"007": "007", "5531": "dragon"}


def test_an_address_can_be_an_id_but_not_a_public_one(league):
    replace_roster(league, rows := [Person("ada@example.edu", "Ada")])
    with pytest.raises(InputError, match="leave out --public-ids"):
        replace_roster(league, rows, public_ids=True)


def test_downloads_with_no_roster_get_made_up_names_that_a_later_roster_keeps(league):
    canvas, moodle = "lovelaceada_42_88_bot.zip", "Eve Adams_71_assignsubmission_file"
    first = named(league, canvas, moodle, "leesam_1_2_bot.py", "leesam_3_4_bot.py")
    assert len(set(filter(MADE_UP.fullmatch, first.values()))) == 4
    next_week = named(league, "lovelaceada_LATE_42_99_b.py", "Eve Adams_93_assignsubmission_file")
    assert set(next_week.values()) == {first[canvas], first[moodle]}
    assert grades(league)["42"]["name"] == "lovelaceada"

    replace_roster(league, [ADA, BOB, EVE, Person("s4", "Sam Lee")])
    kept = {id_: bot for id_, bot in bots(league).items() if bot in first.values()}
    assert kept == {"007": first[canvas], "s9": first[moodle]}


def test_the_order_of_entry_does_not_follow_the_students_names(league):
    found = named(league, *(f"{name}_{at}_1_b.py" for at, name in enumerate("abcdefgh")))
    assert list(found.values()) == sorted(set(found.values()))


def test_a_file_whose_sender_is_unclear_is_refused(league):
    replace_roster(league, [BOB, replace(EVE, bot="eve"), Person("s1", "Al Roy")])
    found = named(league, "lovelaceada_5531_88_bot.zip", "s9.zip", "eve.py", "s1_Robert Smith.zip")
    assert "disagree: on the roster, 5531 is Robert Smith" in found["lovelaceada_5531_88_bot.zip"]
    assert found["s9.zip"] == found["eve.py"]
    assert "another file seems to be from the same entrant" in found["s9.zip"]
    assert "could be from 2 entrants" in found["s1_Robert Smith.zip"]


def test_a_bot_toml_cannot_claim_the_bot_of_someone_on_the_roster(league, tmp_path):
    replace_roster(league, [replace(EVE, bot="eve")])
    homework = stdio_bot(tmp_path / "eve").rename(tmp_path / "homework")
    with pytest.raises(InputError, match="is eve's; say whose it is with --name"):
        submit_typed(league.folder, Submission(str(homework), trusted=True))


@pytest.mark.parametrize("row", [replace(EVE, bot="eve"), replace(EVE, id="eve"), replace(EVE, bot="ada")])
def test_a_roster_does_not_give_away_a_bot_that_someone_else_may_own(autumn, row):
    before = grades(autumn)
    with pytest.raises(InputError, match=f"may not be Eve Adams .* --owner {row.bot or 'eve'}={row.id};"):
        replace_roster(autumn, [row])
    assert grades(autumn) == before


def test_the_organiser_says_that_a_sign_up_is_someone_else(autumn):
    replace_roster(autumn, [replace(EVE, bot="adams")])
    assert (grades(autumn)["s9"]["status"], grades(autumn)["eve"]["rank"]) == ("missing", 1)
    assert [each.account.name for each in accounts.invite_roster(autumn).values()] == ["adams"]


def test_the_organiser_says_that_a_sign_up_is_on_the_roster(autumn):
    replace_roster(autumn, [EVE])
    replace_roster(autumn, [replace(EVE, bot="eve")], owners=[("eve", "s9")])
    replace_roster(autumn, [replace(EVE, bot="eve")])
    assert (grades(autumn)["s9"]["rank"], "eve" in grades(autumn)) == (1, False)
    assert accounts.invite_roster(autumn) == {}


def test_two_bots_of_one_person_leave_the_one_that_was_sent_last_in_play(autumn):
    replace_roster(autumn, [ADA], owners=[("eve", "007")])
    assert playing(autumn) == ["eve@1", "greedy@1", "s1042@1"]
    assert grades(autumn)["007"]["rounds"]["week1"]["bot"] == "ada@1"


def test_marks_and_the_account_follow_the_id_when_its_bot_is_renamed(autumn, tmp_path):
    before = grades(autumn)["007"]
    replace_roster(autumn, [replace(ADA, name=before["name"], email=before["email"], bot="engine")])
    assert grades(autumn)["007"] == before | {"bot": "engine"}
    assert accounts.invite(autumn, "007").account.name == "ada"

    upload = Submission(str(stdio_bot(tmp_path / "sent")), "ada", trusted=True, route="upload")
    assert submit_or_refuse(autumn.folder, upload).entry.label == "engine@1"
    retire(autumn, "007")
    reinstate(autumn, "ada")
    assert playing(autumn) == ["engine@1", "eve@1", "greedy@1", "s1042@1"]
    assert grades(autumn)["007"]["rounds"] == before["rounds"]
    with autumn.database.reading() as session:
        found = [find_entry(session, each).label for each in ("007", "007@1", "ada@1")]
    assert found == ["engine@1", "engine@1", "ada@1"]


@pytest.mark.slow
@pytest.mark.parametrize(
    "loads", [[(1, None), (2, None), (1, None)], [(2, 8), (1, 1), (1, None)], [(1, 1), (2, 8), (1, 1)]]
)
def test_the_latest_submission_stays_in_play_in_whatever_order_the_weeks_are_loaded(league, tmp_path, loads):
    replace_roster(league, [replace(ADA, bot="ada"), replace(BOB, bot="bob")])
    for week in (1, 2):
        stdio_bot(tmp_path / f"week{week}/007", bid=week)
    for week, day in loads[:2]:
        load(league, tmp_path / f"week{week}", day and MONDAY + timedelta(day))
    before, grade = playing(league), grades(league)["007"]
    assert grade["reason"] is None

    stdio_bot(tmp_path / "week1/5531")
    hers, stragglers = load(league, tmp_path / "week1", loads[2][1] and MONDAY + timedelta(loads[2][1]))
    assert (hers.is_superseded, hers.check, stragglers.entry.label) == (True, None, "bob@1")
    assert (playing(league), grades(league)["007"]) == ([*before, "bob@1"], grade)

    shutil.copytree(tmp_path / "week1/007", tmp_path / "week3/007")
    [going_back] = load(league, tmp_path / "week3")
    assert going_back.entry.version == grade["version"] + 1


def test_loading_a_folder_again_does_not_bring_back_a_retired_bot(league, tmp_path):
    load(league, sent := stdio_bot(tmp_path / "sent/ada").parent)
    retire(league, "ada")
    assert (load(league, sent)[0].reason, playing(league)) == ("ada@1 was retired after it", [])


@pytest.mark.slow
def test_ids_work_in_commands_and_are_published_nowhere(arena, tmp_path):
    arena("init", "--no-reference-bots", "--gauntlet", "greedy", "--max-hands", 1)
    (roster := tmp_path / "roster.csv").write_text("id,name\nq1042x,Ada Lovelace\n")
    [row] = arena.json("roster", roster)["entrants"]
    sent = shutil.copytree(stdio_bot(tmp_path / "bot"), tmp_path / "sent/q1042x_final").parent
    arena("submit", "--each", sent, "--trusted")
    arena("run-league", "--round", "one", "--boards", 1, "--jobs", 1)
    for command in ("report", "logs", "games --bot", "export --bot", "export --round one --bot", "submit"):
        assert row["bot"] in arena(*command.split(), "q1042x").stdout

    public = [*(arena.folder / "leaderboards").rglob("*.*"), *(arena.folder / ".arena/bots").rglob("*.*")]
    text = arena("export").stdout + "".join(f"{each.name} {each.read_text('utf-8')}" for each in public)
    assert row["bot"] in text
    assert not re.search("q1042x|lovelace", text, re.IGNORECASE)
    arena("feedback", tmp_path / "out")
    assert row["bot"] in (tmp_path / "out/q1042x/summary.txt").read_text()
