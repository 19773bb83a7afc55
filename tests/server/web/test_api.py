"""The API gives what the commands give."""

import io
import subprocess
import sys
import tomllib
import zipfile
from html import unescape
from pathlib import Path

import pytest
from fastapi import FastAPI

from arena.league.settings import Settings
from arena.server.web.api import routes
from tests.support.command import Arena
from tests.support.server import served
from tests.support.small_bots import stdio_bot

pytestmark = pytest.mark.xdist_group("club")


def schemas_in(value):
    if isinstance(value, dict):
        yield value
    if isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from schemas_in(inner)


def test_the_openapi_document_describes_every_field_of_every_reply():
    app = FastAPI()
    app.include_router(routes)
    document = app.openapi()
    for path, methods in document["paths"].items():
        for reply in (reply for method in methods.values() for reply in method["responses"].values()):
            assert all("$ref" in each["schema"] for each in reply.get("content", {}).values()), path
    models = document["components"]["schemas"]
    assert {"mu", "voided"} < models["StandingsRow"]["properties"].keys()
    assert "nil_bonus" in models["Rules"]["properties"]
    for name, model in models.items():
        for field, schema in model.get("properties", {}).items():
            assert schema.get("description"), f"{name}.{field}"
            assert schema.keys() & {"type", "$ref", "anyOf"}, f"{name}.{field}"
        for schema in schemas_in(model):
            if schema.get("type") == "object":
                assert schema.get("additionalProperties") is not True, name
                assert schema.get("properties") or schema.get("additionalProperties"), name
            if schema.get("type") == "array":
                assert schema.get("items") or schema.get("prefixItems"), name


@pytest.mark.parametrize(
    ("address", "command"),
    [
        ("leaderboard", "leaderboard"),
        ("bots/ada", "report ada"),
        ("bots/ada@1/logs", "logs ada"),
        ("games?bot=bob&result=win", "games --bot bob --result win"),
        ("games/{game}", "replay {game}"),
    ],
)
def test_a_document_is_the_commands_own(club, address, command):
    document = club.ada.get(f"/api/v1/{address.format(game=club.game)}").json()
    assert document.pop("next", None) is None
    assert document == club.server.arena.json(*command.format(game=club.game).split())


def test_pages_of_games_follow_each_other_to_the_end(club):
    pages = [club.bob.get("/api/v1/games?bot=ada&limit=3").json()]
    pages.append(club.bob.get(pages[0]["next"]).json())
    assert [(each["games"], each["more"]) for each in pages] == [(3, True), (1, False)]
    assert [game["id"] for each in pages for game in each["found"]] == [
        game["id"] for game in club.bob.get("/api/v1/games").json()["found"]
    ]


@pytest.mark.parametrize(
    ("query", "status", "reason"),
    [
        ("bot=nobody", 404, "there is no bot named 'nobody'"),
        ("limit=201", 422, "'limit': Input should be less than or equal to 200"),
        ("after=abc-0-0", 404, "this league has no game 'abc-0-0'"),
    ],
)
def test_a_bad_search_is_refused_with_its_reason(club, query, status, reason):
    answer = club.bob.get(f"/api/v1/games?{query}")
    assert (answer.status_code, answer.json()) == (status, {"format_version": 1, "reason": reason})


def test_a_search_finds_a_bot_by_part_of_its_name_and_a_game_by_its_id(club):
    page = club.bob.get("/search?q=+AD").text
    assert ("ada@1" in page, "bob@1" in page) == (True, False)
    assert club.bob.get(f"/search?q={club.game}").headers["location"] == f"/games/{club.game}"
    assert club.bob.get("/bots/ada").headers["location"] == "/bots/ada.html"


def test_a_page_that_has_not_changed_is_not_sent_again(club):
    version = club.bob.get("/static/live.js").headers["etag"]
    again = club.bob.get("/static/live.js", headers={"If-None-Match": version})
    assert (again.status_code, again.content) == (304, b"")


def test_the_rules_page_gives_settings_that_play_the_same_game(club):
    toml = unescape(
        club.bob.get("/rules").text.partition('id="toml" tabindex="0">')[2].partition("</pre>")[0]
    )
    shown = Settings.model_validate(tomllib.loads(toml))
    with club.server.league() as league:
        assert (shown.rules.resolved(), shown.clock) == (
            league.settings.rules.resolved(),
            league.settings.clock,
        )


@pytest.mark.slow
def test_a_kit_holds_what_new_bot_writes(club, arena):
    arena("new-bot", "mybot", "--lang", "java")
    written = {each.relative_to(arena.folder).as_posix(): each for each in arena.folder.rglob("*")}
    with zipfile.ZipFile(io.BytesIO(club.bob.get("/kits/java.zip").content)) as kit:
        assert {name: kit.read(name) for name in kit.namelist()} == {
            name: file.read_bytes() for name, file in written.items() if file.is_file()
        }


@pytest.mark.slow
def test_schemathesis_finds_nothing_wrong(tmp_path):
    with served(Arena(tmp_path / "league"), "--trusted", server__uploads_a_day=10_000) as server:
        for bid, name in enumerate(("ada", "bob"), 2):
            server.entrant(name).submit(stdio_bot(tmp_path / name, bid=bid))
        server.finished("ada@1", "bob@1")
        boss = server.entrant("boss", organiser=True)
        game = boss.get("/api/v1/games").json()["found"][0]["id"]
        # Half of its requests name things that exist.
        (tmp_path / "schemathesis.toml").write_text(f"""
            [dictionaries.bots]
            values = ["ada", "bob@1"]
            [dictionaries.games]
            values = ["{game}"]
            [parameters]
            "path.name" = {{ dictionary = "bots", probability = 0.5 }}
            "query.bot" = {{ dictionary = "bots", probability = 0.5 }}
            [[operations]]
            include-path = "/api/v1/games/{{id}}"
            parameters = {{ "path.id" = {{ dictionary = "games", probability = 0.5 }} }}
        """)
        command = [Path(sys.executable).with_name("schemathesis"), "run", f"{server.url}/openapi.json"]
        command += ["--checks=all", "--seed=1", "--max-examples=30", "--generation-database=none"]
        command += ["--suppress-health-check=too_slow", "--request-timeout=60"]
        command += ["--header", f"Authorization: Bearer {boss.token}"]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stdout + done.stderr
        assert "Tested: 12" in done.stdout
