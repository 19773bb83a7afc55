"""The organiser's buttons and settings, on one served class."""

from types import SimpleNamespace

import pytest

from tests.support.command import Arena
from tests.support.filled_league import fill_league
from tests.support.server import PASSWORD, served
from tests.support.waiting import eventually

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("organising")]


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    """Ada has played one board of two against each gauntlet bot. No bot has files, so the rest must wait."""
    path = tmp_path_factory.mktemp("organising") / "league"
    changes = {"rules.max_hands": 1, "boards": 2, "gauntlet": ["bob", "cy"], "server.private": True}
    fill_league(path, ["ada", "bob", "cy"], 1, changes)
    with served(Arena(path), "--trusted") as server:
        boss = server.entrant("boss", organiser=True)
        eventually(lambda: boss.get("/api/v1/leaderboard").json().get("missing_games"))
        yield SimpleNamespace(server=server, boss=boss)


def test_the_gauntlets_games_stay_through_a_misspelling_and_a_press_of_retire(course):
    course.server.set(gauntlet=["bobb", "cy"])
    try:
        eventually(lambda: "which is not in play" in course.boss.get("/organiser").text)
        assert course.boss.get("/organiser/grades.csv").text.count("\n") == 2
        assert "is in the gauntlet" in course.boss.fill("/organiser/entrants/bob/retire").text
        assert course.boss.get("/api/v1/leaderboard").json()["games"] == 4
    finally:
        course.server.set(gauntlet=["bob", "cy"])


def test_the_grades_page_gives_the_commands_warnings(course):
    warning = course.server.arena("grades").stderr.removeprefix("warning: ").strip()
    assert "4 games to play" in warning
    assert warning in course.boss.get("/organiser/grades").text
    assert "not-final" in course.boss.get("/organiser/grades.csv").headers["content-disposition"]


def test_a_round_is_begun_once_by_two_presses_and_can_be_cancelled(course):
    assert [course.boss.fill("/organiser/rounds", name="one").status_code for _ in range(2)] == [303, 303]
    assert "Cancel the round" in course.boss.get("/organiser").text
    assert course.boss.fill("/organiser/rounds/cancel", name="one").status_code == 303
    assert "Close a round" in course.boss.get("/organiser").text


def test_a_server_with_no_sandbox_takes_no_upload_through_a_public_proxy(course):
    def upload(**headers):
        return course.boss.post("/api/v1/submissions", files={"file": ("bot.py", b"")}, headers=headers)

    assert upload().status_code == 422
    assert upload(**{"X-Forwarded-For": "192.0.2.7"}).status_code == 403
    assert upload(Host="spades.example.org").status_code == 403
    course.server.set(server__url="https://spades.example.org")
    try:
        assert "without --trusted" in upload().json()["reason"]
    finally:
        course.server.set(server__url=course.server.url)


def test_with_no_approval_needed_a_sign_up_may_upload_and_see_the_league_at_once(course):
    course.server.set(server__approve_sign_ups=False)
    code, hal = course.boss.secret("/organiser/join-code", open="yes"), course.server.stranger()
    assert hal.fill("/join", code=code, name="hal", password=PASSWORD).status_code == 303
    assert 'action="/me/uploads"' in hal.get("/me").text
    assert hal.get("/").status_code == 200


def test_a_browser_may_not_keep_the_standings(course):
    assert course.boss.get("/").headers["cache-control"] == "no-store"


@pytest.mark.browser
@pytest.mark.parametrize("browser", ["chromium", "firefox"])
def test_back_after_signing_out_of_a_private_league_shows_the_sign_in_page(course, browser):
    from tests.support.browser import opened

    with opened(browser, whole=True) as tab:
        tab.go(f"{course.server.url}/sign-in?next=/")
        tab.find("[name=name]").send_keys("boss")
        tab.find("[name=password]").send_keys(PASSWORD)
        tab.press("ENTER")
        tab.wait_for("document.querySelector('.standings') && document.readyState === 'complete'")
        tab.follow("nav a[href$=me]")
        tab.click("form[action='/sign-out'] button")
        tab.wait_for("location.pathname === '/sign-in' && document.readyState === 'complete'")
        for _ in range(2):
            tab.driver.back()
            assert (tab.texts(".standings"), tab.text("h1")) == ([], "Sign in")
