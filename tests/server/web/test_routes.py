"""Every route, as a stranger, a rival, the owner and an organiser."""

import re

import pytest
from starlette.routing import compile_path

from arena.server.background.processes import TaskOptions
from arena.server.web.app import make_app
from arena.store.league_state import league_state
from tests.server.conftest import MARKUP
from tests.support.server import PASSWORD
from tests.support.waiting import eventually

pytestmark = pytest.mark.xdist_group("club")

OPEN, SPECTATORS, ACCOUNTS, OWNER, ORGANISERS = "open", "spectators", "accounts", "owner", "organisers"

# Who may use each route, an address of it that is about Ada, and the status that they get. A post has no
# fields but the guard, so that the walk changes little.
ROUTES = {
    "GET /openapi.json": (OPEN, None, 200),
    "GET /static/{file}": (OPEN, "/static/site.css", 200),
    "GET /sign-in": (OPEN, None, 200),
    "POST /sign-in": (OPEN, None, 403),
    "GET /join": (OPEN, None, 200),
    "POST /join": (OPEN, None, 422),
    "GET /invite/{code}": (OPEN, "/invite/{code}", 200),
    "POST /invite/{code}": (OPEN, "/invite/{code}", 422),
    "GET /": (SPECTATORS, None, 200),
    "GET /index.html": (SPECTATORS, None, 200),
    "GET /replay.html": (SPECTATORS, None, 200),
    "GET /boards.js": (SPECTATORS, None, 200),
    "GET /leaderboard.json": (SPECTATORS, None, 200),
    "GET /leaderboard.csv": (SPECTATORS, None, 200),
    "GET /crosstable.csv": (SPECTATORS, None, 200),
    "GET /standings/{file}": (SPECTATORS, "/standings/2.html", 404),
    "GET /losses/{file}": (SPECTATORS, "/losses/ada.html", 307),
    "GET /rounds.html": (SPECTATORS, None, 200),
    "GET /rounds/{file}": (SPECTATORS, "/rounds/first.html", 200),
    "GET /rounds/{name}/{file}": (SPECTATORS, "/rounds/first/leaderboard.json", 200),
    "GET /bots/{name}": (SPECTATORS, "/bots/ada.html", 200),
    "GET /search": (SPECTATORS, "/search?q=ad", 200),
    "GET /games": (SPECTATORS, "/games?bot=ada", 200),
    "GET /games/{game_id}": (SPECTATORS, "/games/{game}", 200),
    "GET /games/{game_id}/board.js": (SPECTATORS, "/games/{game}/board.js", 200),
    "GET /rules": (SPECTATORS, None, 200),
    "GET /kits/{language}.zip": (SPECTATORS, "/kits/go.zip", 200),
    "GET /play": (SPECTATORS, None, 200),
    "POST /play": (SPECTATORS, None, 303),
    "GET /play/{game_id}": (SPECTATORS, "/play/gone", 404),
    "GET /play/{game_id}/position": (SPECTATORS, "/play/gone/position", 404),
    "GET /play/{game_id}/hint": (SPECTATORS, "/play/gone/hint", 404),
    "GET /play/{game_id}/game.jsonl": (SPECTATORS, "/play/gone/game.jsonl", 404),
    "POST /play/{game_id}/moves": (SPECTATORS, "/play/gone/moves", 404),
    "POST /play/{game_id}/end": (SPECTATORS, "/play/gone/end", 404),
    "POST /play/{game_id}/review": (SPECTATORS, "/play/gone/review", 404),
    "GET /api/v1/leaderboard": (SPECTATORS, None, 200),
    "GET /api/v1/bots/{name}": (SPECTATORS, "/api/v1/bots/ada", 200),
    "GET /api/v1/games": (SPECTATORS, "/api/v1/games?bot=ada", 200),
    "GET /api/v1/games/{id}": (SPECTATORS, "/api/v1/games/{game}", 200),
    "GET /me": (ACCOUNTS, None, 200),
    "POST /me/uploads": (ACCOUNTS, None, 422),
    "POST /me/put-back": (ACCOUNTS, None, 404),
    "POST /me/withdraw": (ACCOUNTS, None, 404),
    "POST /me/challenges": (ACCOUNTS, None, 422),
    "POST /me/reviews": (ACCOUNTS, None, 422),
    "POST /api/v1/reviews": (ACCOUNTS, None, 422),
    "GET /me/password": (ACCOUNTS, None, 200),
    "POST /me/password": (ACCOUNTS, None, 403),
    "POST /api/v1/challenges": (ACCOUNTS, None, 422),
    "GET /api/v1/challenges/{id}": (ACCOUNTS, "/api/v1/challenges/99", 404),
    "GET /api/v1/me": (ACCOUNTS, None, 200),
    "POST /api/v1/submissions": (ACCOUNTS, None, 422),
    "GET /entrants/{name}": (OWNER, "/entrants/ada", 200),
    "GET /uploads/{upload_id}": (OWNER, "/uploads/{upload}", 200),
    "GET /uploads/{upload_id}/file": (OWNER, "/uploads/{upload}/file", 200),
    "GET /bots/{name}/logs": (OWNER, "/bots/ada@1/logs", 200),
    "GET /reviews/{review_id}": (OWNER, "/reviews/{review}", 200),
    "GET /reviews/{review_id}/games": (OWNER, "/reviews/{review}/games", 200),
    "GET /reviews/{review_id}/games.js": (OWNER, "/reviews/{review}/games.js", 200),
    "GET /api/v1/reviews/{id}": (OWNER, "/api/v1/reviews/{review}", 200),
    "GET /api/v1/submissions/{id}": (OWNER, "/api/v1/submissions/{upload}", 200),
    "GET /api/v1/bots/{name}/logs": (OWNER, "/api/v1/bots/ada/logs", 200),
    "GET /organiser": (ORGANISERS, None, 200),
    "GET /organiser/entrants": (ORGANISERS, None, 200),
    "GET /organiser/grades": (ORGANISERS, None, 200),
    "GET /organiser/grades.csv": (ORGANISERS, None, 200),
    "POST /organiser/pause": (ORGANISERS, None, 303),
    "POST /organiser/rounds": (ORGANISERS, None, 422),
    "POST /organiser/rounds/cancel": (ORGANISERS, None, 422),
    "POST /organiser/uploads/{upload_id}/again": (ORGANISERS, "/organiser/uploads/{upload}/again", 409),
    "POST /organiser/entrants/{name}/{action}": (ORGANISERS, "/organiser/entrants/ada/reinstate", 303),
    "POST /organiser/extensions": (ORGANISERS, None, 422),
    "POST /organiser/invitations": (ORGANISERS, None, 422),
    "POST /organiser/roster-invitations": (ORGANISERS, None, 422),
    "POST /organiser/join-code": (ORGANISERS, None, 303),
    # These end the credentials that the others need, so they are last.
    "POST /me/token": (ACCOUNTS, None, 200),
    "POST /sign-out": (OPEN, None, 303),
}


@pytest.fixture
def people(club):
    """Their credentials are made again afterwards, since the walk ends them."""
    yield {"stranger": club.server.stranger(), "rival": club.bob, "owner": club.ada, "organiser": club.boss}
    club.server.set(server__private=False)
    club.ada, club.bob = club.server.entrant("ada"), club.server.entrant("bob")
    club.boss = club.server.entrant("boss", organiser=True)


def addresses(club):
    values = {"game": club.game, "upload": club.upload, "code": club.server.invitation("guest").code}
    asked = club.ada.post("/api/v1/reviews", json={"subject": club.game})
    eventually(lambda: club.ada.get(asked.headers["location"]).json()["result"])
    values["review"] = asked.json()["id"]
    for route, (who, address, status) in ROUTES.items():
        method, path = route.split()
        address = (address or path).format(**values)
        assert compile_path(path)[0].fullmatch(address.partition("?")[0])
        yield method, address, who, status


def test_the_walk_knows_every_route(club):
    def routes_of(router, prefix=""):
        for route in router.routes:
            if included := getattr(route, "original_router", None):
                yield from routes_of(included)
            else:
                yield from (f"{method} {route.path}" for method in route.methods - {"HEAD"})

    with club.server.league() as league:
        app = make_app(league, TaskOptions(league.folder, None, True))
    assert sorted(routes_of(app)) == sorted(ROUTES)


@pytest.mark.parametrize("private", [False, True], ids=["public", "private"])
def test_each_route_lets_in_only_those_it_should(club, people, private):
    club.server.set(server__private=private)
    with club.server.league() as league, league.database.reading() as session:
        secret = league_state(session).secret.hex()
    admitted = {OPEN: set(people), ACCOUNTS: set(people) - {"stranger"}, ORGANISERS: {"organiser"}}
    admitted |= {SPECTATORS: admitted[ACCOUNTS if private else OPEN], OWNER: {"owner", "organiser"}}
    for method, address, who, status in addresses(club):
        for role, person in people.items():
            answer = person.get(address) if method == "GET" else person.fill(address)
            if role in admitted[who]:
                assert answer.status_code == status, (role, address, answer.text)
            elif role == "stranger" and not address.startswith("/api/"):
                assert answer.headers["location"].startswith("/sign-in?next="), address
            else:
                assert answer.status_code == (401 if role == "stranger" else 403), (role, address)
            assert secret not in answer.text
            assert str(club.server.arena.folder) not in answer.text
            assert "default-src 'none'" in answer.headers["content-security-policy"]
            if role in ("stranger", "rival"):
                assert "ada-private" not in answer.text
                assert "bid 99" not in answer.text
            if "html" in answer.headers.get("content-type", ""):
                assert MARKUP not in answer.text
                assert not re.search(r'(src|href|action)="(https?:)?//', answer.text)


def test_no_form_can_be_sent_from_another_site(club):
    theirs = club.bob.guard()
    for method, address, *_ in addresses(club):
        if method == "POST" and not address.startswith("/api/"):
            own = {"guard": club.boss.guard()}
            for fields, headers in (
                ({}, {}),
                ({"guard": theirs}, {}),
                (own, {"Sec-Fetch-Site": "same-site"}),
            ):
                answer = club.boss.post(address, data=fields, headers=headers)
                assert answer.status_code == 403, address
                assert "came from another site" in answer.text


def test_the_api_takes_no_cookie_and_the_pages_take_no_token(club):
    with_cookie, with_token = club.server.stranger(cookies=club.ada.cookies), club.server.stranger()
    with_token.headers["Authorization"] = club.ada.headers["Authorization"]
    assert (with_cookie.get("/me").status_code, with_cookie.get("/api/v1/me").status_code) == (200, 401)
    assert (with_token.get("/me").status_code, with_token.get("/api/v1/me").status_code) == (303, 200)


def test_a_sign_up_that_is_waiting_sees_nothing_of_a_private_league(club, people):
    code, newcomer = club.boss.secret("/organiser/join-code", open="yes"), club.server.stranger()
    assert newcomer.fill("/join", code=code, name="lurker", password=PASSWORD).status_code == 303
    newcomer.headers["Authorization"] = f"Bearer {newcomer.secret('/me/token')}"
    club.server.set(server__private=True)
    for method, address, who, _ in addresses(club):
        if who in (SPECTATORS, OWNER):
            answer = newcomer.get(address) if method == "GET" else newcomer.fill(address)
            assert answer.status_code == 403, address


@pytest.mark.parametrize(
    "address",
    [
        "/static/..%2f..%2fapp.py",
        "/static/%2e%2e",
        "/rounds/%2e%2e/%2e%2e",
        "/rounds/%2e%2e/leaderboard.json",
        "/standings/%00",
        "/standings/" + "a" * 300,
        "/bots/" + "a" * 300,
        "/kits/..zip",
        "/uploads/99",
        "/games/0-0-0",
        "/docs",
    ],
)
def test_an_address_that_leads_nowhere_says_so(club, address):
    assert club.boss.get(address).status_code == 404


def test_a_bots_output_is_shown_to_its_owner_as_text(club):
    page = club.ada.get("/bots/ada/logs").text
    assert "ada-private &lt;script&gt;alert(1)&lt;/script&gt;" in page
    assert "bid 99" in page
