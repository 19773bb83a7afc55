"""The pages that anyone may read, unless the league is private."""

import io
import zipfile
from dataclasses import asdict
from http import HTTPStatus
from importlib.resources import files
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.responses import RedirectResponse

from arena.analysis.highlights import side_name
from arena.bots.sources.kits import KITS, kit_files
from arena.records.label import Label
from arena.records.record import read_game_id
from arena.report.rule_words import house_rules_sentence, rules_in_words
from arena.report.site.boards import one_board_script
from arena.report.site.pages import bot_page
from arena.report.text.games import game_row
from arena.rules.ruleset import Rules
from arena.server.refusals import RefusedError
from arena.server.web.access import spectator
from arena.server.web.files import download, file_response
from arena.server.web.lookups import FEW_AT_ONCE, GameQuery, find_board, find_games
from arena.server.web.service import Served, once_written
from arena.store.league_state import league_state
from arena.store.matches import count_games

routes = APIRouter(dependencies=[Depends(spectator)])
open_routes = APIRouter()
"""The files that the sign-in page needs, which anyone may read even in a private league."""

_STATIC = [Path(str(files(package) / "static")) for package in ("arena.server.web", "arena.report.site")]
_TOP_FILES = (
    "index.html",
    "replay.html",
    "boards.js",
    "leaderboard.json",
    "leaderboard.csv",
    "crosstable.csv",
)


@open_routes.get("/static/{file}")
async def static_file(file: str, request: Request) -> Response:
    return file_response(
        request, _STATIC[file not in ("live.js", "times.js", "server.css")], file, may_be_kept=True
    )


@routes.api_route("/", methods=["GET", "HEAD"])
async def front_page(request: Request, service: Served) -> Response:
    await once_written(service.snapshot.site / "index.html")
    return file_response(request, service.snapshot.site, "index.html")


async def site_file(request: Request, service: Served) -> Response:
    """A file of the site, as it was last written."""
    return file_response(request, service.snapshot.site, *request.scope["path"].split("/")[1:])


for _path in (*_TOP_FILES, "losses/{file}", "crosstable/{file}", "rounds/{name}/{file}"):
    routes.add_api_route(f"/{_path}", site_file)


@routes.get("/bots/{name}")
async def page_of_a_bot(name: str, request: Request, service: Served) -> Response:
    """Send a bot's page. `/bots/ada` leads to `/bots/ada.html`."""
    if row := service.standings().by_name.get(Label.parse(name).name):
        return RedirectResponse(f"/{bot_page(row.bot.partition('@')[0])}")
    if any(bot_page(each) == f"bots/{name}" for each in service.standings().by_name if name.startswith(each)):
        await once_written(service.snapshot.site / "bots" / name)
    return await site_file(request, service)


@routes.get("/search")
async def search(service: Served, q: str = "") -> Response:
    if read_game_id(typed := q.strip().lower()):
        return RedirectResponse(f"/games/{typed}")
    found = [row for row in service.standings().by_name.values() if typed in row.bot.lower()]
    return service.page("search.html", typed=q, found=found)


@routes.get("/games", dependencies=[FEW_AT_ONCE])
def games(query: Annotated[GameQuery, Query()], service: Served) -> Response:
    values = {"query": query, "names": service.standings().by_name}
    try:
        found = find_games(service, query)
    except RefusedError as error:
        return service.page("games.html", error.status, **values, problem=str(error))
    rows = [game_row(game, found.wanted) for game in found.games]
    return service.page("games.html", **values, rows=rows, next_query=found.next_query)


@routes.get("/games/{game_id}", dependencies=[FEW_AT_ONCE])
def game(game_id: str, service: Served) -> Response:
    board, _ = find_board(service, game_id)
    heading = " against ".join(map(side_name, board[0].line_up))
    return service.page("game.html", boards_script=f"games/{game_id}/board.js", heading=heading)


@routes.get("/games/{game_id}/board.js", dependencies=[FEW_AT_ONCE])
def script_of_a_game(game_id: str, service: Served) -> Response:
    return Response(one_board_script(*find_board(service, game_id)), media_type="text/javascript")


@routes.get("/rules")
def rules_in_force(service: Served) -> Response:
    settings = service.league.settings
    rules, clock = settings.rules.resolved(), settings.clock.model_dump()
    with service.league.database.reading() as session:
        if count_games(session):
            rules, clock = Rules(**league_state(session).rules), dict(league_state(session).clock)
    words = {"words": list(rules_in_words(rules)), "house_rules": house_rules_sentence(rules)}
    return service.page("rules.html", rules=asdict(rules), clock=clock, languages=list(KITS), **words)


@routes.get("/kits/{language}.zip")
def starter_kit(language: str) -> Response:
    if language not in KITS:
        raise RefusedError(HTTPStatus.NOT_FOUND, f"there are kits for {', '.join(KITS)}")
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in kit_files(language, "mybot").items():
            archive.writestr(f"mybot/{name}", text)
    return download(f"mybot-{language}.zip", packed.getvalue(), "application/zip")
