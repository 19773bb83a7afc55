"""What a spectator finds on a served league with a past, and with the longest names allowed."""

import re
from types import SimpleNamespace
from urllib.parse import urljoin, urlsplit

import pytest

from arena.league.course.retiring import retire
from tests.server.web.test_routes import ROUTES
from tests.support.command import Arena
from tests.support.filled_league import fill_league
from tests.support.server import PASSWORD, served
from tests.support.waiting import eventually

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("spectating")]

LONG, WIDE, ROUND = "cs4701-team-alpha-final-submission", "W" * 40, "M" * 40


@pytest.fixture(scope="module")
def season(tmp_path_factory):
    """`links` are those that the pages had before one bot was replaced and `gone` was retired."""
    arena = Arena(tmp_path_factory.mktemp("season") / "league")
    names = [LONG, WIDE, "Crashy", "faulty", "gone", "wild"]
    fill_league(
        arena.folder, names, 2, {"boards": 2, "rules.max_hands": 2, "title": WIDE * 2}, round_name=ROUND
    )
    with served(arena, "--trusted", "--jobs", 1) as server:
        visitor = server.stranger(follow_redirects=True)
        links = {
            urljoin(page, link)
            for page in ("/", "/bots/gone.html", f"/bots/{LONG}.html", f"/rounds/{ROUND}.html")
            for link in re.findall(r'<a [^>]*href="([^"]+)', visitor.get(page).text)
        }
        with server.league() as league:
            retire(league, "gone")
        site = fill_league(arena.folder, [LONG], 2, round_name="two")
        eventually(lambda: "rounds/two.html" in visitor.get("/").text)
        yield SimpleNamespace(server=server, visitor=visitor, links=links, site=site)


@pytest.fixture(scope="module")
def tab():
    from tests.support.browser import opened

    with opened("chromium") as tab:
        yield tab


def test_every_link_to_a_game_a_bot_or_a_version_lasts(season):
    games = [link for link in season.links if "#game=" in link]
    assert len(games) > 6
    for link in games:
        game = re.search("#game=([^&]+)", link)[1]
        assert urlsplit(link).path == f"/games/{game}"
        assert f'"id":"{game}"' in season.visitor.get(f"/games/{game}/board.js").text
    assert [link for link in season.links if season.visitor.get(link).status_code != 200] == []


def test_a_version_out_of_play_has_a_page_with_its_state_and_one_that_never_was_has_none(season):
    get = season.visitor.get
    eventually(lambda: "This bot is retired" in get("/bots/gone.html").text)
    assert "<small>of " not in get("/bots/gone").text.partition("</dl>")[0]
    old, new = get(f"/bots/{LONG}@1").text, get(f"/bots/{LONG}@2").text
    assert ("This version was replaced" in old, "This version was replaced" in new) == (True, False)
    assert f'href="../bots/{LONG}@1"' in new
    assert f"{LONG}@1" in re.search('<figure class="panel history">.*?</figure>', new, re.S)[0]
    assert [get(f"/bots/{name}").status_code for name in (f"{LONG}@9", "nobody.html")] == [404, 404]
    assert "gone@1</a> <small>retired" in get("/search?q=gon").text
    assert f'href="/bots/{LONG}@1"' in get(f"/search?q={LONG}@1").text


def test_the_menu_leads_to_search_to_a_closed_rounds_table_and_to_the_rules(season):
    def menu(page):
        return re.findall(r">([^<>\n]+)</a>", re.search('<nav aria-label="Site">.*?</nav>', page, re.S)[0])

    for page in "/", "/games":
        assert {"Rounds", "Rules", "Search"} <= set(menu(season.visitor.get(page).text))
    assert menu((season.site / "index.html").read_text("utf-8")) == [
        "Standings",
        "Rounds",
        "Replays",
        "Rules",
    ]
    assert "stops after 2 hands" in (season.site / "rules.html").read_text("utf-8")
    assert f"rounds/{ROUND}.html" in season.visitor.get("/rounds.html").text
    then = season.visitor.get(f"/rounds/{ROUND}/leaderboard.json").json()["standings"]
    for page in (
        season.visitor.get(f"/rounds/{ROUND}.html").text,
        (season.site / f"rounds/{ROUND}.html").read_text("utf-8"),
    ):
        shown = re.findall(r'([\w-]+)<span class="version">(@\d).*?"lead">([-\d.]+)', page, re.S)
        assert shown == [(row["name"], "@1", f"{row['rating']:.1f}") for row in then]


def test_a_name_is_found_in_any_case_and_head_is_answered_as_get(season):
    assert "Crashy@1" in season.visitor.get("/games?bot=crashy").text
    assert season.visitor.get("/api/v1/games?bot=WILD&opponent=crashy@1").json()["games"] == 4
    for page in "/", "/games", "/rules", "/bots/wild.html", "/api/v1/leaderboard", "/sign-in":
        answer = season.visitor.head(page)
        assert (answer.status_code, answer.content) == (200, b""), page


@pytest.mark.browser
def test_no_page_scrolls_sideways_at_320_px_and_a_name_has_a_line_to_itself(season, tab):
    roster = season.server.arena.folder / "roster.csv"
    roster.write_text(f"id,name,email,bot\n{'7' * 30},{WIDE} {WIDE},{WIDE}@example.org,{'N' * 40}\n")
    season.server.arena("roster", roster)
    owner = season.server.entrant(WIDE, organiser=True)
    upload = owner.submit(b"no bot", f"{WIDE}.pdf")["id"]
    game = owner.get("/api/v1/games").json()["found"][0]["id"]
    values = {"game": game, "upload": upload, "code": season.server.invitation("Q" * 40).code}
    own_game = owner.get(f"/api/v1/games?bot={WIDE}").json()["found"][0]["id"]
    asked = owner.post("/api/v1/reviews", json={"subject": own_game})
    eventually(lambda: owner.get(asked.headers["location"]).json()["result"])
    values["review"] = asked.json()["id"]
    routes = [(address or route[4:]) for route, (_, address, _) in ROUTES.items() if route.startswith("GET")]
    addresses = [each.format(**values).replace("ada", WIDE).replace("first", ROUND) for each in routes]
    addresses += ["/search", "/games", f"/bots/{LONG}@1", f"/bots/{LONG}", "/bots/faulty", f"/bots/{WIDE}x"]
    pages = [
        each for each in addresses if "html" in owner.get(each, follow_redirects=True).headers["content-type"]
    ]
    assert len(pages) > 25
    files = "index.html", "rounds.html", "rules.html", f"rounds/{ROUND}.html", f"bots/{LONG}.html"

    tab.resize(320, 700)
    tab.go(f"{season.server.url}/sign-in")
    tab.find("[name=name]").send_keys(WIDE)
    tab.find("[name=password]").send_keys(PASSWORD + "\n")
    tab.wait_for("location.pathname !== '/sign-in'")
    too_wide = []
    for page in [
        *(season.server.url + each for each in pages),
        *((season.site / each).as_uri() for each in files),
    ]:
        tab.driver.get(page)
        if tab.value("document.documentElement.scrollWidth") > 320:
            too_wide.append(page)
    assert not too_wide, "\n".join(too_wide)
    tab.go(season.server.url)
    assert tab.each(f".standings a[href*={LONG}]", "it.closest('th').clientWidth > 220") == [True]
    assert tab.each(".standings a[href*=Crashy]", "it.offsetHeight < 25") == [True]


@pytest.mark.browser
def test_the_viewer_leads_on_to_a_game_that_is_no_longer_among_its_boards(season, tab):
    game = season.visitor.get("/api/v1/games?bot=gone").json()["found"][0]["id"]
    for viewer in "replay.html", "losses/gone.html":
        tab.go(f"{season.server.url}/{viewer}#game={game}&hand=2&step=9")
        tab.wait_for("document.querySelector('#where')?.textContent === 'Hand 2 of 2, trick 1'")
        assert tab.value("location.pathname") == f"/games/{game}"


@pytest.mark.browser
def test_the_focus_stays_with_its_bot_when_the_standings_change(season, tab):
    tab.go(season.server.url)
    first, second, *_ = tab.texts(".standings a")
    tab.value("document.querySelectorAll('.standings a')[1].focus()")
    with season.server.league() as league:
        retire(league, first.partition("@")[0])
    tab.wait_for(f"!document.querySelector('.standings').textContent.includes({first!r})")
    assert (
        tab.value("document.activeElement.closest('.standings') && document.activeElement.textContent")
        == second
    )
