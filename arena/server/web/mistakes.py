"""Bringing a refused form back on its page, with what was typed and what to mend."""

import asyncio
import re
from collections.abc import Mapping
from dataclasses import dataclass
from http import HTTPStatus
from pathlib import PurePosixPath
from urllib.parse import quote, unquote

from fastapi import Request, Response
from starlette.types import Message

from arena.server.web.sent_forms import whole_response

OWN_PATH = re.compile(r"/(?![/\\])[!-\[\]-~]*")
"""An address that a browser takes to be on this site."""


@dataclass(frozen=True, slots=True)
class Mistake:
    action: str
    """The path that the form was posted to."""
    typed: Mapping[str, str]
    reason: str


def address_asked_for(request: Request) -> str:
    query = request.scope["query_string"].decode("latin-1")
    return quote(request.scope["path"], safe="/@") + (query and f"?{query}")


def section_of(request: Request) -> str:
    """The first part of the request's path: `/me` for `/me/uploads`."""
    return quote("".join(PurePosixPath(request.scope["path"]).parts[:2]))


async def form_again(request: Request, status: HTTPStatus, reason: str) -> Response | None:
    """The page that the form was on, as its sender would get it now, or `None` if they may not have it."""
    typed = getattr(request.state, "typed", {})
    # An upload can be refused before its fields are read, so its page is known only by its path.
    page = typed["page"] if OWN_PATH.fullmatch(typed.get("page", "")) else section_of(request)
    path, _, query = page.partition("?")
    state: dict[str, object] = {"mistake": Mistake(request.scope["path"], typed, reason)}
    scope = {key: request.scope[key] for key in ("type", "scheme", "server", "client", "headers")} | {
        "method": "GET",
        "path": unquote(path),
        "query_string": query.encode(),
        "state": state,
    }
    page_again = await whole_response(request.app, scope, asyncio.Queue[Message]().get)
    page_again.status_code = status
    return page_again if state.get("has_forms") else None
