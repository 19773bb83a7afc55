"""Putting the routes together, with what is done for every request."""

import logging
import math
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from http import HTTPStatus
from importlib.metadata import version
from pathlib import Path
from urllib.parse import urlencode

from fastapi import Depends, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from arena.documents.server import Refusal
from arena.league.opening import League
from arena.server.background.processes import TaskOptions
from arena.server.play.league_lobby import league_tables
from arena.server.refusals import RefusedError
from arena.server.web import api, entrant, organiser, play, reviews, signing_in, spectating
from arena.server.web.access import API, address_of, spectator, visitor_who_plays
from arena.server.web.forms import see_other
from arena.server.web.mistakes import address_asked_for, form_again, section_of
from arena.server.web.rates import Rate
from arena.server.web.sent_forms import AlreadyAnsweredError, SentForms
from arena.server.web.service import BaseService, Service
from arena.user_messages.errors import InputError, MachineError, RejectedError
from arena.user_messages.text import one_line

_log = logging.getLogger(__name__)

_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    # A browser may not keep a league's pages, or Back would show them after signing out.
    "Cache-Control": "no-store",
}
_EXPECTED = (
    *(RefusedError, HTTPException, RequestValidationError, ClientDisconnect),
    *(InputError, RejectedError, MachineError, OSError),
)


def make_app(league: League, options: TaskOptions) -> FastAPI:
    @asynccontextmanager
    async def with_tables(app: FastAPI) -> AsyncIterator[None]:
        with league_tables(league, options.trusted) as app.state.tables:
            yield

    # FastAPI's own pages of documentation load their scripts from another host.
    app = FastAPI(
        title="Spades Arena",
        version=version("spades-arena"),
        docs_url=None,
        redoc_url=None,
        lifespan=with_tables,
    )
    app.state.service = service = Service(league, options)
    for routes in (
        spectating.routes,
        spectating.open_routes,
        signing_in.routes,
        entrant.routes,
        reviews.routes,
        organiser.routes,
    ):
        app.include_router(routes, include_in_schema=False)
    who_plays = [Depends(spectator), Depends(visitor_who_plays)]
    app.include_router(play.routes, dependencies=who_plays, include_in_schema=False)
    app.include_router(api.routes)
    guard_every_request(app, service, league.folder.serving / "answers")
    return app


def guard_every_request(app: FastAPI, service: BaseService, answers_folder: Path) -> None:
    for kind in _EXPECTED:
        app.add_exception_handler(kind, _refuse)
    app.add_exception_handler(AlreadyAnsweredError, lambda _, answered: answered.response)
    app.add_middleware(SentForms, folder=answers_folder, cookie=service.cookie)
    app.add_middleware(_EveryRequest)


class _EveryRequest:
    """Limits each address's requests, answers HEAD as GET, and adds the headers that guard a browser."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        answer: ASGIApp = self._app
        if scope["type"] == "http":
            request = Request(scope)
            service: BaseService = request.app.state.service
            rate = Rate("requests from your address", service.requests_a_minute, 1)
            try:
                service.rates.count(rate, address_of(request))
            except RefusedError as error:
                answer = await _refuse(request, error)
            if request.method == "HEAD":  # The server keeps its own scope, and so leaves the body out.
                scope = {**scope, "method": "GET"}
        await answer(scope, receive, send_with_headers)


async def _refuse(request: Request, error: Exception) -> Response:
    status, reason, headers = _explained(error)
    if request.scope["path"].startswith(f"{API}/") or request.headers.get("accept") == "application/json":
        return JSONResponse(Refusal(reason=reason).model_dump(), status, headers)
    is_form = request.method == "POST"
    if status == HTTPStatus.UNAUTHORIZED:
        query = (
            {"next": section_of(request), "unsent": 1} if is_form else {"next": address_asked_for(request)}
        )
        return see_other(f"/sign-in?{urlencode(query, safe='/')}")
    if status == HTTPStatus.METHOD_NOT_ALLOWED and request.method == "GET":
        # After a form, the address bar holds the path that it was posted to.
        is_organisers = section_of(request) == organiser.routes.prefix
        return see_other(organiser.routes.prefix if is_organisers else "/me")
    service: BaseService = request.app.state.service
    is_live = status == HTTPStatus.SERVICE_UNAVAILABLE and not is_form
    page = (is_form and await form_again(request, status, reason)) or service.page(
        "refused.html",
        status,
        heading="That was not done" if is_form else status.phrase,
        reason=reason,
        is_live=is_live,
    )
    page.headers.update(headers)
    return page


def _explained(error: Exception) -> tuple[HTTPStatus, str, Mapping[str, str]]:
    match error:
        case RefusedError():
            headers = {"Retry-After": str(math.ceil(error.retry_seconds))} if error.retry_seconds else {}
            headers |= {"WWW-Authenticate": "Bearer"} if error.status == HTTPStatus.UNAUTHORIZED else {}
            return error.status, one_line(str(error)), headers
        case HTTPException():
            reason = "there is no such page" if error.status_code == HTTPStatus.NOT_FOUND else error.detail
            return HTTPStatus(error.status_code), one_line(reason), error.headers or {}
        case RequestValidationError():
            problem = error.errors()[0]
            return HTTPStatus.UNPROCESSABLE_ENTITY, f"'{problem['loc'][-1]}': {problem['msg']}", {}
        case InputError() | RejectedError():
            return HTTPStatus.UNPROCESSABLE_ENTITY, one_line(str(error)), {}
        case ClientDisconnect():
            return HTTPStatus.BAD_REQUEST, "the request was cut short", {}
    _log.warning("warning: a request failed: %s", one_line(str(error)))
    reason = "the server's machine has a problem, and nothing was stored; try again, or tell the organiser"
    return HTTPStatus.SERVICE_UNAVAILABLE, reason, {}
