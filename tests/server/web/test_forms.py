"""Forms that are sent twice, with a mistake, or after the session has ended."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from arena.server import accounts
from tests.support.server import PASSWORD

pytestmark = pytest.mark.xdist_group("club")


def test_a_form_sent_again_gets_the_same_secret_which_is_not_stored_in_clear(club):
    kim = club.server.entrant("kim")
    fields = kim.hidden_fields("/me", "/me/token")
    with ThreadPoolExecutor(3) as clicks:
        answers = list(clicks.map(lambda _: kim.post("/me/token", data=fields), range(3)))
    [token] = {re.search(r'id="secret"[^>]*>(\w+)', each.text)[1] for each in answers}
    assert {each.headers["cache-control"] for each in answers} == {"no-store"}
    assert kim.get("/api/v1/me", headers={"Authorization": f"Bearer {token}"}).status_code == 200

    kept = "".join(
        each.read_text() for each in (club.server.arena.folder / ".arena/serving/answers").iterdir()
    )
    assert kept
    for secret in (token, fields["once"], *kim.cookies.values()):
        assert secret not in kept
        assert secret.encode().hex() not in kept

    assert token not in kim.post("/me/token", data=kim.hidden_fields("/me", "/me/token")).text
    assert club.bob.post("/me/token", data=fields).status_code == 403


def test_a_mistake_brings_back_the_page_with_what_was_typed_and_what_to_mend(club):
    fields = club.boss.hidden_fields("/organiser", "/organiser/rounds")
    answer = club.boss.post("/organiser/rounds", data=fields | {"name": 'Week "1"'})
    form = re.search(r'action="/organiser/rounds".*?</form>', answer.text, re.DOTALL)[0]
    assert (answer.status_code, answer.text.count('id="mistake"')) == (422, 1)
    assert 'value="Week &#34;1&#34;"' in form
    assert "not a valid name" in form

    empty = club.bob.fill("/me/uploads", files={"file": ("bot.py", b"")})
    assert re.search(r'action="/me/uploads".*it is empty.*type="file"', empty.text, re.DOTALL)
    button = club.boss.fill("/organiser/entrants/nobody/approve", page="/organiser/entrants")
    assert re.search(r'id="mistake".*nobody.*<h1>Entrants', button.text, re.DOTALL)
    assert club.boss.get("/organiser/rounds").headers["location"] == "/organiser"


def test_an_upload_from_a_session_that_has_ended_says_that_it_was_not_taken(club):
    visitor = club.server.stranger(follow_redirects=True)
    answer = visitor.fill("/me/uploads", files={"file": ("bot.py", b"1")})
    assert "what you sent was not taken" in answer.text
    assert 'name="next" value="/me"' in answer.text


def test_a_password_is_changed_only_with_the_old_one_and_that_signs_other_browsers_out(club):
    lee, elsewhere, new = club.server.entrant("lee"), club.server.stranger(), "a new long password"
    with club.server.league() as league:
        elsewhere.cookies.set(*lee.cookies, accounts.start_session(league, "lee"))
    assert elsewhere.get("/me").status_code == 200
    wrong = lee.fill("/me/password", page="/me/password", current="a guess", password=new)
    assert ("not your current password" in wrong.text, new in wrong.text) == (True, False)
    assert lee.fill("/me/password", current=PASSWORD, password=new).status_code == 303
    assert [each.get("/me").status_code for each in (lee, elsewhere)] == [200, 303]
    assert club.server.stranger().fill("/sign-in", name="lee", password=new).status_code == 303


def test_my_bot_counts_the_forfeits_and_the_logs_link_to_each(club):
    assert '<a href="/bots/ada@1/logs">4 of its 4 games</a>' in club.ada.get("/me").text
    assert 'id="faults"' not in club.bob.get("/me").text
    games = {each["id"] for each in club.ada.get("/api/v1/games?bot=ada&fault=true").json()["found"]}
    assert set(re.findall(r'href="/games/([^"]+)"', club.ada.get("/bots/ada/logs").text)) == games
