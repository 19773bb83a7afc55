"""The routes of a person's game. A served league and `arena play --web` both have them."""

import asyncio
from collections.abc import AsyncIterator
from http import HTTPStatus
from typing import Annotated
from weakref import WeakValueDictionary

from fastapi import APIRouter, Depends, Request, Response
from fastapi.responses import JSONResponse

from arena.records.json_lines import game_line
from arena.report.rule_words import house_rules_sentence, rules_in_words
from arena.rules.seats import SEAT_NAMES
from arena.server.play.lobby import Visitor
from arena.server.play.saved_games import DAYS_KEPT, person_of
from arena.server.play.seen_game import hint
from arena.server.play.tables import PeoplesTables
from arena.server.refusals import RefusedError
from arena.server.web.files import download
from arena.server.web.forms import Fields, form_page, see_other
from arena.server.web.rates import MOVES, NEW_GAMES
from arena.server.web.service import AnyService

routes = APIRouter(prefix="/play")
"""An app that includes them must set `app.state.tables`, and `request.state.visitor` in a dependency."""

_LOCKS: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()


async def _tables(request: Request) -> PeoplesTables:
    tables: PeoplesTables = request.app.state.tables
    if not tables.lobby.most_tables():
        raise RefusedError(HTTPStatus.FORBIDDEN, "the organiser has switched off play in the browser")
    return tables


async def _visitor(request: Request) -> Visitor:
    visitor: Visitor = request.state.visitor
    return visitor


OpenTables = Annotated[PeoplesTables, Depends(_tables)]
Visiting = Annotated[Visitor, Depends(_visitor)]


async def _in_turn(service: AnyService, game_id: str) -> AsyncIterator[None]:
    """Do one person's requests one by one. Those that wait hold no thread."""
    service.rates.count(MOVES, game_id[:100])
    async with _LOCKS.setdefault(person_of(game_id), asyncio.Lock()):
        yield


_Turn = Annotated[None, Depends(_in_turn, scope="function")]


@routes.get("")
def lobby(request: Request, service: AnyService, tables: OpenTables, visitor: Visiting) -> Response:
    games = [(each, each.table().game) for each in tables.games.of_person(visitor.key)]
    values = {"offer": tables.lobby.offer(visitor), "games": games}
    return form_page(request, service, "play.html", seats=SEAT_NAMES, days_kept=DAYS_KEPT, **values)


@routes.post("")
def new_game(fields: Fields, service: AnyService, tables: OpenTables, visitor: Visiting) -> Response:
    service.rates.count(NEW_GAMES, visitor.key if visitor.account else visitor.address)
    return see_other(f"/play/{tables.start(visitor, fields).id}")


@routes.get("/{game_id}")
def table(
    game_id: str, request: Request, service: AnyService, tables: OpenTables, visitor: Visiting
) -> Response:
    game = tables.find(visitor, game_id)
    rules = [*rules_in_words(game.rules), *filter(None, [house_rules_sentence(game.rules)])]
    return form_page(request, service, "play-table.html", game_id=game.id, rules=rules)


@routes.get("/{game_id}/position")
def position(game_id: str, tables: OpenTables, visitor: Visiting) -> Response:
    return JSONResponse(tables.seen(visitor, tables.find(visitor, game_id)).json_fields())


@routes.post("/{game_id}/moves")
def move(game_id: str, fields: Fields, tables: OpenTables, visitor: Visiting, _: _Turn) -> Response:
    seen = tables.move(visitor, game_id, fields.get("at", ""), fields.get("move", ""))
    return JSONResponse(seen.json_fields())


@routes.get("/{game_id}/hint")
def hint_for_the_move(game_id: str, tables: OpenTables, visitor: Visiting, _: _Turn) -> Response:
    return JSONResponse(hint(tables.find(visitor, game_id)).json_fields())


@routes.post("/{game_id}/end")
def end(game_id: str, _: Fields, tables: OpenTables, visitor: Visiting, _turn: _Turn) -> Response:
    is_kept = tables.leave(visitor, game_id)
    return see_other(f"/play/{game_id}" if is_kept else "/play")


@routes.get("/{game_id}/game.jsonl")
def record(game_id: str, tables: OpenTables, visitor: Visiting) -> Response:
    line = game_line(tables.find_finished(visitor, game_id).table().record())
    return download("game.jsonl", line, "application/jsonl")


@routes.post("/{game_id}/review")
def review(game_id: str, _: Fields, tables: OpenTables, visitor: Visiting) -> Response:
    address = tables.lobby.review_address(tables.find_finished(visitor, game_id), visitor)
    return see_other(address)
