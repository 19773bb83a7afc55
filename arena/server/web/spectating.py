"""The pages that anyone may read, unless the league is private."""

import io
import zipfile
from http import HTTPStatus
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import RedirectResponse

from arena.analysis.highlights import line_up_name
from arena.bots.entry import statuses
from arena.bots.sources.kits import KITS, kit_files
from arena.records.label import Label
from arena.records.record import read_game_id
from arena.report.site.boards import one_board_script
from arena.report.site.pages import bot_page, rule_values
from arena.report.text.games import game_row
from arena.rules.ruleset import Rules
from arena.server.refusals import RefusedError
from arena.server.web.access import spectator
from arena.server.web.files import cached_page, download, static_file
from arena.server.web.lookups import FEW_AT_ONCE, GameQuery, find_board, find_entry, find_games
from arena.server.web.service import Served
from arena.store.entries import all_entries
from arena.store.league_state import league_state
from arena.store.matches import count_games

routes = APIRouter(dependencies=[Depends(spectator)])
open_routes = APIRouter()
"""The files that the sign-in page needs, which anyone may read even in a private league."""

_TOP_FILES = (
    "index.html",
    "replay.html",
    "rounds.html",
    "boards.js",
    "leaderboard.json",
    "leaderboard.csv",
    "crosstable.csv",
)


@open_routes.get("/static/{file}")
async def script_or_style(file: str, request: Request) -> Response:
    return static_file(request, file)


async def site_file(request: Request, service: Served) -> Response:
    return await cached_page(request, service.snapshot.pages, request.scope["path"][1:] or "index.html")


for _path in ("", *_TOP_FILES, "standings/{file}", "rounds/{file}", "rounds/{name}/{file}"):
    routes.add_api_route(f"/{_path}", site_file)


@routes.get("/losses/{file}")
async def page_of_losses() -> Response:
    """The viewer follows the game in the rest of the address, which the browser keeps."""
    return RedirectResponse("/replay.html")


@routes.get("/bots/{name}")
async def page_of_a_bot(name: str, request: Request, service: Served) -> Response:
    """`ada.html` is the page of the name's newest version, and `ada@1` is that version's."""
    typed = name.partition(".")[0]
    entry = await run_in_threadpool(find_entry, service, typed)
    address = f"bots/{entry.label}" if Label.parse(typed).version else bot_page(entry.name)
    if address != f"bots/{name}":
        return RedirectResponse(f"/{address}")
    return await cached_page(request, service.snapshot.pages, f"bots/{entry.label}.html")


@routes.get("/search", dependencies=[FEW_AT_ONCE])
def search(service: Served, q: str = "") -> Response:
    """Find bots by part of a name, best first. Replaced versions are found by a label, such as `ada@`."""
    if read_game_id(typed := q.strip().lower()):
        return RedirectResponse(f"/games/{typed}")
    with service.league.database.reading() as session:
        versions = statuses(all_entries(session))
    rows = service.standings().by_name
    places = {row.bot: place for place, row in enumerate(rows.values())}
    found = [
        (entry, status)
        for entry, status in versions.items()
        if typed in entry.label.lower() and (status != "replaced" or "@" in typed)
    ]
    found.sort(key=lambda each: places.get(each[0].label, len(places)))
    return service.page("search.html", typed=q, found=found, rows=rows)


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
    heading = line_up_name(board[0].line_up)
    return service.page(
        "game.html", boards_script=f"games/{game_id}/board.js", heading=heading, game_id=game_id
    )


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
    return service.page("rules.html", clock=clock, languages=list(KITS), **rule_values(rules))


@routes.get("/kits/{language}.zip")
def starter_kit(language: str) -> Response:
    if language not in KITS:
        raise RefusedError(HTTPStatus.NOT_FOUND, f"there are kits for {', '.join(KITS)}")
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in kit_files(language, "mybot").items():
            archive.writestr(f"mybot/{name}", text)
    return download(f"mybot-{language}.zip", packed.getvalue(), "application/zip")
