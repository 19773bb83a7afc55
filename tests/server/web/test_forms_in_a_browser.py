"""Every form of the server, sent twice by a real browser."""

import re
import sqlite3
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime
from types import SimpleNamespace

import pytest
from starlette.routing import compile_path

from arena.league.course.roster import replace_roster
from arena.league.folder import Folder
from arena.league.opening import open_league
from arena.server.play.saved_games import SavedGames, person_key
from arena.store.roster import Person
from arena.store.server.state import Switches, store_switches
from arena.store.server.uploads import UPLOAD_QUEUE, add_upload
from tests.server.web.test_routes import ROUTES
from tests.support.command import Arena
from tests.support.filled_league import fill_league
from tests.support.people import with_random_moves
from tests.support.server import PASSWORD, served
from tests.support.waiting import eventually

pytestmark = [pytest.mark.browser, pytest.mark.xdist_group("forms")]

# The server takes the first click of a double click, and the browser throws its answer away.
FIRST_CLICK = """
const [form, done] = arguments;
fetch(form.action, { method: "POST", body: new FormData(form), redirect: "manual" })
  .then(async (it) => done([it.status, await it.text(), it.headers.has("content-disposition")]));
"""
TABLES = ("account", "credential", "server", "round", "entrant", "entry")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """A private league that is paused. Ada has two versions, and the arena has failed an upload of Bob's."""
    from tests.support.browser import opened

    path = tmp_path_factory.mktemp("forms") / "league"
    changes = {"rules.max_hands": 1, "boards": 1, "deadline": datetime(2999, 1, 1, 12, tzinfo=UTC)}
    changes |= {"server.private": True, "server.uploads_a_day": 2}
    fill_league(path, ["ada", "ada", "bob", "cy"], 1, changes, published=False)
    with open_league(Folder(path)) as league:
        people = [Person("s1", "Ada Byron", "", "ada"), Person("s2", "Dee Dale", "", "dee")]
        replace_roster(league, people, owners=[("ada", "s1")])
        with league.database.writing() as session:
            store_switches(session, Switches(is_paused=True))
            upload = add_upload(session, "bob", "0/bot.py", 0.0, True)
            UPLOAD_QUEUE.store(session, replace(upload, status="refused", failure="the disk was full"))
    with served(Arena(path), "--trusted") as server, opened("chromium") as tab:
        tab.on_desktop()
        yield SimpleNamespace(server=server, tab=tab, database=Folder(path).database)
        assert tab.take_problems() == []


def stored(site):
    with closing(sqlite3.connect(site.database)) as database:
        # The server works on these two by itself, so only their numbers are compared.
        queries = ["SELECT count(*) FROM upload", "SELECT count(*) FROM challenge"]
        queries += [f"SELECT * FROM {table}" for table in TABLES]
        return [database.execute(query).fetchall() for query in queries]


def fill(tab, form, fields):
    for name, value in fields.items():
        field = tab.find(f"{form} [name={name}]")
        if field.get_attribute("type") == "file":
            field.send_keys(str(value))
        else:
            tab.value("arguments[0].value = arguments[1]", field, value)


def click(tab, form):
    tab.value("window.isOld = true")
    tab.click(f"{form} button")
    tab.wait_for("!window.isOld && document.readyState === 'complete'")


def test_every_form_sent_twice_does_what_one_click_does(site, tmp_path):
    tab, server, seen, sent = site.tab, site.server, set(), set()

    def twice(page, action=None, where="", **fields):
        """Send a page's form twice, and reload what it shows. Return the link, code or token in that."""
        tab.go(f"{server.url}{page}")
        # These two clicks are slower than a person's, and an update between them could take the form away.
        tab.value("void Object.defineProperty(document, 'hidden', {value: true})")
        form = f"form[action$='{action}']{where}" if action else "main form"
        tab.wait_for(f"document.querySelector({form!r})")
        tab.each("details", "it.open = true")
        seen.update(tab.each("form[method=post]", "new URL(it.action).pathname"))
        fill(tab, form, fields)
        sent.add(tab.value("new URL(arguments[0].action).pathname", tab.find(form)))
        first = status, text, is_download = tab.driver.execute_async_script(FIRST_CLICK, tab.find(form))
        assert status < 400, text
        after_one = stored(site)
        if is_download:
            assert tab.driver.execute_async_script(FIRST_CLICK, tab.find(form)) == first
            assert "/invite/" in text
        else:
            click(tab, form)
            for _ in range(2):
                assert (tab.texts("#mistake"), "was not done" in tab.text("h1")) == ([], False), (
                    page,
                    action,
                )
                assert tab.texts("#secret") == re.findall(r'id="secret"[^>]*>([^<]+)', text)
                if status == 200:
                    tab.reload()
        assert stored(site) == after_one, (page, action)
        return "".join(tab.texts("#secret"))

    def entrants(action, where="", **fields):
        return twice("/organiser/entrants", action, where, **fields)

    twice(f"/invite/{server.invitation('boss', organiser=True).code}", password=PASSWORD)
    link, code = entrants("/invitations", name="s1"), entrants("/join-code")
    entrants("/roster-invitations", ":not(:has([name=renew]))")
    entrants("/extensions", who="s2", until="2999-02-01T12:00")
    for action in ("cy/retire", "cy/reinstate", "cy/disqualify", "dee/reset", "dee/remove"):
        entrants(action)
    twice("/organiser", "/rounds", name="week-1")
    twice("/organiser", "/rounds/cancel")
    twice("/me", "/sign-out")

    twice(link.removeprefix(server.url), password=PASSWORD)
    token = twice("/me", "/me/token")
    me = server.stranger().get("/api/v1/me", headers={"Authorization": f"Bearer {token}"}).json()
    assert (me["name"], me["deadline"]) == ("ada", "2999-01-01T12:00:00+00:00")
    twice("/me/password", current=PASSWORD, password=PASSWORD.upper())
    twice("/me", "/me/withdraw")
    assert "out of play" in tab.text("#state")
    assert "No bot" not in tab.text("main")
    twice("/me", "/me/put-back", ":has([value='ada@1'])")
    twice("/me", "/me/challenges", opponent="bob")
    assert (tab.text("#in-play"), len(tab.texts("#challenges tbody tr"))) == ("ada@3", 1)
    twice("/me", "/me/reviews", subject="ada@2")
    assert (tab.text("h1"), tab.text(".status")) == ("Review of ada@2", "queued")
    twice("/play", "/play", partner="random", opponent="random")
    games = SavedGames(Folder(server.arena.folder).peoples_games)
    (game,) = games.of_person(person_key("account ada"))
    twice(f"/play/{game.id}", "/end")
    games.save(with_random_moves(game := replace(game, rules=game.rules.adjusted(max_hands=1), moves=())))
    twice(f"/play/{game.id}", "/review")
    assert tab.text("h1") == "Review of your game"
    (tmp_path / "essay.txt").write_text("No bot.")
    twice("/me", "/me/uploads", file=tmp_path / "essay.txt")
    assert tab.text("#quota").startswith("0 ")
    eventually(lambda: tab.texts("#latest .status") == ["refused"])

    twice("/join", code=code, name="hal", password=PASSWORD)
    assert server.stranger().fill("/join", code=code, name="ivy", password=PASSWORD).status_code == 303
    hals = tab.driver.get_cookies()
    tab.driver.delete_all_cookies()
    twice("/sign-in", name="boss", password=PASSWORD)
    entrants("ivy/approve")
    entrants("hal/reject")
    twice("/organiser", "/again")
    twice("/organiser", "/pause")

    tab.driver.add_cookie(*hals)
    tab.go(f"{server.url}/me")
    assert "did not approve your sign-up" in tab.text("main")
    assert "did not approve" in server.stranger().fill("/sign-in", name="hal", password=PASSWORD).text

    posts = [each.split()[1] for each in ROUTES if each.startswith("POST") and "/api/" not in each]
    posts.remove(
        "/play/{game_id}/moves"
    )  # It is no form. A move quotes the number of moves, so is made once.
    assert [each for each in posts if not any(map(compile_path(each)[0].fullmatch, sent))] == []
    assert {each.rpartition("/")[2] for each in seen} == {each.rpartition("/")[2] for each in sent}


def test_a_position_opens_after_a_mistake_and_signing_in_by_id_and_times_are_in_the_readers_zone(site):
    tab, server = site.tab, site.server
    game = server.entrant("ada").get("/api/v1/games").json()["found"][0]["id"]
    tab.go(f"{server.url}/sign-in")
    tab.driver.delete_all_cookies()
    tab.go(f"{server.url}/games/{game}#game={game}&hand=1&step=9")
    fill(tab, "form", {"name": "S1", "password": "a wrong password"})
    click(tab, "form")
    assert "is wrong" in tab.text("#mistake")
    fill(tab, "form", {"password": PASSWORD})
    click(tab, "form")
    assert tab.value("location.pathname + location.hash") == f"/games/{game}#game={game}&hand=1&step=9"

    tab.driver.execute_cdp_cmd("Emulation.setTimezoneOverride", {"timezoneId": "Asia/Tokyo"})
    tab.go(f"{server.url}/me")
    server.set(title="Renamed")
    assert "1 Jan 2999, 21:00" in tab.text("#deadline")
    tab.wait_for("document.title.includes('Renamed')")
    assert "1 Jan 2999, 21:00" in tab.text("#deadline")
