"""Invitations, sign-ups and signing in."""

import csv
import time

import pytest

from arena.bots.entry import Entry
from arena.league.course.grades import current_grades
from arena.league.course.retiring import reinstate, retire
from arena.league.course.roster import replace_roster
from arena.league.entries.submission import Submission
from arena.league.entries.submit import refuse
from arena.league.folder import Folder
from arena.league.opening import init_league, open_league
from arena.server import accounts
from arena.store.entrants import disqualified_names
from arena.store.entries import add_entry
from arena.store.roster import Person, store_people
from arena.user_messages.errors import InputError
from tests.support.server import PASSWORD

pytestmark = pytest.mark.xdist_group("club")

ROSTER = [Person("007", "=James Bond", "jb@example.org", "agent"), Person("s2", "Zoë", "", "s2")]


@pytest.fixture
def league(tmp_path):
    init_league(folder := Folder(tmp_path), {})
    with open_league(folder) as league:
        replace_roster(league, ROSTER)
        yield league


def test_an_invitation_leads_to_this_server_and_is_good_once(club):
    invited = club.server.arena.json("invite", "cleo")
    assert invited["link"].startswith(f"{club.server.url}/invite/")
    cleo = club.server.stranger()
    assert "Welcome, cleo" in cleo.get(invited["link"]).text
    assert "from 10 to 200 characters" in cleo.fill(invited["link"], password="short").text
    accepted = cleo.fill(invited["link"], password=PASSWORD)
    assert {"HttpOnly", "SameSite=lax"} <= set(accepted.headers["set-cookie"].split("; "))
    assert "<h1>cleo</h1>" in cleo.get("/me").text
    assert club.server.stranger().fill(invited["link"], password="another password").status_code == 404
    assert (
        cleo.get("/api/v1/me", headers={"Authorization": f"Bearer {invited['token']}"}).json()["name"]
        == "cleo"
    )


def test_inviting_again_ends_the_password_the_session_and_the_token(club):
    dan = club.server.entrant("dan")
    assert "no longer work" in club.boss.fill("/organiser/invitations", name="dan").text
    assert (dan.get("/me").status_code, dan.get("/api/v1/me").status_code) == (303, 401)
    assert dan.fill("/sign-in", name="dan", password=PASSWORD).status_code == 403


def test_signing_out_ends_the_session_on_the_server_too(club):
    eve = club.server.entrant("eve")
    thief = club.server.stranger(cookies=dict(eve.cookies))
    eve.fill("/sign-out")
    assert thief.get("/me").status_code == 303
    assert eve.fill("/sign-in", name=" Eve", password=PASSWORD, next="/games?bot=ada").headers[
        "location"
    ] == ("/games?bot=ada")


def test_signing_in_never_leads_to_another_site(club):
    fay = club.server.entrant("fay")
    for elsewhere in ("https://example.org", "//example.org", "/\\example.org", "/\t/example.org"):
        assert (
            fay.fill("/sign-in", name="fay", password=PASSWORD, next=elsewhere).headers["location"] == "/me"
        )


@pytest.mark.slow
def test_guessing_a_password_locks_out_the_guesser_and_not_its_owner(club):
    club.server.entrant("gus")
    guesser, gus = club.server.stranger("192.0.2.1"), club.server.stranger("192.0.2.2")
    answers = [guesser.fill("/sign-in", name="gus", password=f"guess {number}") for number in range(10)]
    assert {each.status_code for each in answers} == {403}
    refused = guesser.fill("/sign-in", name="GUS", password=PASSWORD)
    assert (refused.status_code, int(refused.headers["retry-after"]) <= 900) == (429, True)
    assert gus.fill("/sign-in", name="gus", password=PASSWORD).status_code == 303


def test_guessing_the_join_code_is_stopped(club):
    code, guesser = club.boss.secret("/organiser/join-code", open="yes"), club.server.stranger("192.0.2.3")
    assert {guesser.fill("/join", code=str(number)).status_code for number in range(30)} == {422}
    assert guesser.fill("/join", code=code, name="guesser", password=PASSWORD).status_code == 429


def test_an_address_may_make_only_so_many_requests(club):
    club.server.set(server__requests_a_minute=10)
    try:
        crawler = club.server.stranger("192.0.2.4")
        assert [crawler.get("/static/icon.svg").status_code for _ in range(11)] == [200] * 10 + [429]
        assert club.server.stranger("192.0.2.5").get("/").status_code == 200
    finally:
        club.server.set(server__requests_a_minute=6000)


def test_a_sign_up_waits_for_approval_and_a_rejection_frees_its_name(club):
    code, hal = club.boss.secret("/organiser/join-code", open="yes"), club.server.stranger()
    typed = {"code": code.lower().replace("-", " "), "name": "hal", "password": PASSWORD}
    assert hal.fill("/join", **typed).status_code == 303
    assert "waiting for the organiser" in hal.fill("/me/uploads", files={"file": ("bot.py", b"1")}).text
    club.boss.fill("/organiser/entrants/hal/reject")
    assert hal.get("/me").status_code == 303

    assert hal.fill("/join", **typed).status_code == 303
    assert 'aria-label="Approve hal"' in club.boss.get("/organiser/entrants").text
    club.boss.fill("/organiser/entrants/hal/approve")
    assert 'action="/me/uploads"' in hal.get("/me").text

    assert "is taken" in hal.fill("/join", **typed | {"name": "ADA"}).text
    club.boss.fill("/organiser/join-code", open="no")
    assert hal.fill("/join", **typed | {"name": "ivy"}).status_code == 422


def test_no_credential_is_stored_as_it_is(club):
    invitation, code = club.server.invitation("jon"), club.boss.secret("/organiser/join-code", open="yes")
    secrets = [invitation.code, invitation.token, code, code.replace("-", ""), PASSWORD]
    secrets += club.boss.cookies.values()
    files = [club.server.log, *(club.server.arena.folder / ".arena").glob("league.db*")]
    stored = b"".join(file.read_bytes() for file in files)
    assert b"$argon2id$" in stored
    assert [each for each in secrets if each.encode() in stored] == []


def test_the_whole_roster_is_invited_in_one_file(club):
    with club.server.league() as league:
        replace_roster(league, [*ROSTER, Person("a1", "Ada", "", "ada")], owners=[("ada", "a1")])
        rows = list(csv.DictReader(club.boss.fill("/organiser/roster-invitations").text.splitlines()))
        with league.database.writing() as session:
            store_people(session, [])  # An empty roster would drop Ada, whom other tests need.
    assert [(row["id"], row["name"]) for row in rows] == [("007", "'=James Bond"), ("s2", "Zoë")]
    assert "Welcome, agent" in club.server.stranger().get(rows[0]["link"]).text


@pytest.mark.parametrize("name", ["007", "Agent", "S2", "tactician", "SEARCHER", "attach", "Invited"])
def test_a_sign_up_cannot_take_a_name_from_the_roster_or_the_league(league, name):
    accounts.invite(league, "invited")
    with pytest.raises(InputError, match="is taken"):
        accounts.sign_up(league, name, "hash")


def test_a_roster_cannot_name_a_bot_that_is_an_account_in_another_case(league):
    accounts.sign_up(league, "Cleo", "hash")
    with pytest.raises(InputError, match="differs from 'Cleo' only in case"):
        replace_roster(league, [Person("s3", "Cleo", "", "cleo")])


def test_a_sign_up_who_is_not_on_the_roster_still_gets_a_grade(league):
    accounts.sign_up(league, "guest", "hash")
    accounts.sign_up(league, "idle", "hash")
    refuse(league.folder, Submission("bot.zip", "guest", route="upload"), "it is empty")
    rows = current_grades(league).rows
    assert [(each.person.id, each.status) for each in rows] == [
        ("007", "missing"),
        ("s2", "missing"),
        ("guest", "refused"),
    ]


def test_a_disqualified_name_can_be_reinstated_after_its_files_are_pruned(league):
    with league.database.writing() as session:
        add_entry(session, Entry("agent", 1, "trusted", "", "", location="", retired=True))
    retire(league, "agent", disqualify=True)
    reinstate(league, "agent")
    with league.database.reading() as session:
        assert disqualified_names(session) == set()


def test_an_id_from_the_roster_is_invited_under_its_bots_name(league):
    assert accounts.invite(league, "007").account.name == "agent"


@pytest.mark.parametrize(
    ("name", "reason"), [("greedy", "arena's"), ("AGENT", "only in case"), ("../x", "not a valid name")]
)
def test_a_name_that_no_bot_could_have_is_not_invited(league, name, reason):
    with pytest.raises(InputError, match=reason):
        accounts.invite(league, name)


def test_an_invitation_and_a_session_expire_and_a_token_does_not(league, monkeypatch):
    invitation, now = accounts.invite(league, "ada"), time.time()
    secrets = {"invitation": invitation.code, "session": accounts.start_session(league, "ada")}
    secrets["token"] = invitation.token

    def good_after(days):
        monkeypatch.setattr(time, "time", lambda: now + days * 86_400)
        return [kind for kind, secret in secrets.items() if accounts.holder(league, kind, secret)]

    assert [good_after(days) for days in (13, 15, 31)] == [list(secrets), ["session", "token"], ["token"]]
    assert accounts.holder(league, "session", invitation.token) is None
