"""A served class, from the organiser's Entrants page: states, accounts, a team and an extension."""

import csv
import re
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest

from arena.league.course.roster import replace_roster
from arena.league.entries.submission import Submission
from arena.league.entries.submit import refuse, submit_typed
from arena.store.roster import Person
from arena.store.server.accounts import account_to_sign_in, remove_credentials
from tests.support.command import Arena
from tests.support.server import PASSWORD, served
from tests.support.small_bots import stdio_bot

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("entrants page")]

DEADLINE = datetime.now(UTC).replace(microsecond=0) - timedelta(days=1)
TOMORROW = f"{DEADLINE + timedelta(days=2):%Y-%m-%dT%H:%M}"
SOLO = {"007": "invited", "s2": "refused", "s3": "late", "s4": "missing", "s5": "expired", "s6": "dropped"}
ROSTER = [
    *(Person(id_, f"Student {id_}", "", f"{state}-bot") for id_, state in SOLO.items()),
    *(Person(id_, f"Member {id_}", "", "red", team="Reds") for id_ in ("t1", "t2")),
]


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    """The deadline was yesterday. Each student who is in no team is in the state that `SOLO` gives."""
    root = tmp_path_factory.mktemp("entrants")
    with served(Arena(root / "league"), "--trusted", deadline=DEADLINE) as server, server.league() as league:
        replace_roster(league, ROSTER)
        people = {id_: server.entrant(id_, signed_in=False) for id_ in ("007", "s5", "s6", "t1")}
        people |= {id_: server.entrant(id_) for id_ in ("s4", "t2")}
        refuse(league.folder, Submission("essay.pdf", "refused-bot", received=DEADLINE), "it is not a bot")
        submit_typed(league.folder, Submission(str(stdio_bot(root / "late")), "s3", trusted=True))
        with league.database.writing() as session:
            remove_credentials(session, account_to_sign_in(session, "s5").name, "invitation")
        replace_roster(league, [each for each in ROSTER if each.id != "s6"])
        yield SimpleNamespace(server=server, boss=server.entrant("boss", True), people=people, root=root)


def states(course):
    page = course.boss.get("/organiser/entrants").text
    return dict(re.findall(r'</bdi> · <bdi>(\w+)</bdi>.*\n<td.*?class="status \w+">(\w+)<', page))


def test_the_page_and_grades_give_each_person_the_same_state(course):
    expected = SOLO | {"t1": "invited", "t2": "missing"}
    assert states(course) == expected
    grades = course.server.arena.json("grades")["grades"]
    assert {each["id"]: each["state"] for each in grades} | {"s6": "dropped"} == expected
    assert [each["status"] for each in grades[:5]] == ["missing", "refused", "refused", "missing", "missing"]


def test_unused_links_are_renewed_in_bulk_and_their_tokens_still_work(course):
    text = course.boss.fill("/organiser/roster-invitations", renew="yes").text
    links = {row["id"]: row["link"] for row in csv.DictReader(text.splitlines())}
    assert list(links) == ["007", "s5", "t1"]
    assert states(course)["s5"] == "invited"
    assert course.server.stranger().get(links["s5"]).status_code == 200
    assert course.people["s5"].get("/api/v1/me").status_code == 200


def test_a_student_signs_in_by_their_id(course):
    member = course.server.stranger()
    assert member.fill("/sign-in", name="T2", password=PASSWORD).status_code == 303
    assert "<h1>red-2</h1>" in member.get("/me").text


def test_an_extension_lets_late_work_play_and_a_team_upload_on_one_quota(course):
    one, two, bot = course.people["t1"], course.people["t2"], stdio_bot(course.root / "red", bid=2)
    assert "the deadline was" in one.upload(bot).json()["reason"]
    assert course.boss.fill("/organiser/extensions", who="Reds, s3, s6", until=TOMORROW).status_code == 303

    upload = one.submit(bot)
    assert (upload["bot"], two.get(f"/api/v1/submissions/{upload['id']}").status_code) == ("red@1", 200)
    me = two.get("/api/v1/me").json()
    assert (me["uploads_left"], me["deadline"][:16]) == (me["uploads_a_day"] - 1, TOMORROW)
    assert [states(course)[id_] for id_ in ("s3", "t1", "t2")] == ["playing"] * 3
    assert "the deadline was" in course.people["s4"].upload(bot).json()["reason"]
    assert "no longer on the roster" in course.people["s6"].upload(bot).json()["reason"]

    assert course.boss.fill("/organiser/extensions", all="on", until=TOMORROW).status_code == 303
    assert course.people["s4"].get("/api/v1/me").json()["deadline"][:16] == TOMORROW


def test_a_slip_for_an_id_is_not_invited_and_a_stray_account_can_be_removed(course):
    assert "did you mean &#39;007&#39;" in course.boss.fill("/organiser/invitations", name="07").text
    link = course.boss.secret("/organiser/invitations", name="stray")
    assert course.boss.fill("/organiser/entrants/stray/remove").status_code == 303
    assert "stray" not in course.boss.get("/organiser/entrants").text
    assert course.server.stranger().get(link).status_code == 404


def test_the_only_organiser_cannot_lock_themselves_out(course):
    assert "the only organiser" in course.boss.fill("/organiser/entrants/boss/remove").text
    for path in ("/organiser/invitations", "/organiser/entrants/boss/reset"):
        link = course.boss.secret(path, name="boss")
        assert course.boss.get("/organiser/entrants").status_code == 200
        assert course.server.stranger().fill(link, password=PASSWORD).headers["location"] == "/organiser"
