"""Reading what is posted, within limits, and refusing a form that another site made a browser send.

No route lets FastAPI read its body, since FastAPI reads all of it before it checks who is asking.
"""

import contextlib
import hashlib
import hmac
import secrets
import time
from collections.abc import AsyncIterator, Mapping
from http import HTTPStatus
from typing import Annotated
from urllib.parse import urlsplit

from fastapi import Depends, Request, Response
from fastapi.concurrency import run_in_threadpool
from starlette.datastructures import FormData, UploadFile
from starlette.types import Message

from arena.server.accounts import DAYS_VALID
from arena.server.addresses import public_host
from arena.server.refusals import RefusedError
from arena.server.uploads import accept_upload, require_may_upload
from arena.server.web.access import address_of
from arena.server.web.rates import UPLOADS
from arena.server.web.service import Served, Service
from arena.store.server.accounts import Account
from arena.store.server.uploads import Upload

MAX_FORM_BYTES = 16 * 1024
_MAX_FIELDS = 100
_MB = 2**20


def form_page(
    request: Request, service: Service, template: str, status: int = HTTPStatus.OK, /, **values: object
) -> Response:
    """Render a page whose forms carry a guard against other sites, made from this browser's cookie."""
    secret = request.cookies.get(service.cookie) or secrets.token_hex(24)
    page = service.page(template, status, guard=_guard(secret), **values)
    if not request.cookies.get(service.cookie):
        set_cookie(request, service, page, secret)
    return page


def set_cookie(request: Request, service: Service, response: Response, secret: str) -> None:
    is_secure = request.url.scheme == "https"
    seconds = DAYS_VALID["session"] * 86_400
    response.set_cookie(service.cookie, secret, seconds, secure=is_secure, httponly=True, samesite="lax")


async def guarded_fields(request: Request, service: Served) -> Mapping[str, str]:
    too_large = f"a form may hold {MAX_FORM_BYTES // 1024} KiB"
    async with _read(request, MAX_FORM_BYTES, too_large, files=0) as form:
        _require_guard(request, service, form)
        return {name: value for name, value in form.items() if isinstance(value, str)}


Fields = Annotated[Mapping[str, str], Depends(guarded_fields)]


async def receive_upload(request: Request, service: Service, account: Account, is_form: bool) -> Upload:
    """Add the posted file to the queue. Whoever may not upload is refused before any of it is read."""
    league = service.league

    def admit() -> None:
        with league.database.reading() as session:
            require_may_upload(session, league, account, time.time())

    if service.options.trusted:
        _require_local(request, league.settings.server.url)
    await run_in_threadpool(admit)
    service.rates.count(UPLOADS, account.name)
    limit_mb = league.settings.server.upload_mb
    too_large = f"an upload may be {limit_mb:,} MB; leave out what the bot does not need to build and play"
    async with _read(request, limit_mb * _MB + MAX_FORM_BYTES, too_large, files=1) as form:
        if is_form:
            _require_guard(request, service, form)
        if not isinstance(file := form.get("file"), UploadFile) or not file.size:
            reason = "no file was sent, or it is empty; send a zip or a Python file, in the field `file`"
            raise RefusedError(HTTPStatus.UNPROCESSABLE_ENTITY, reason)
        if file.size > limit_mb * _MB:
            raise RefusedError(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, too_large)
        return await run_in_threadpool(
            accept_upload, league, account, file.filename or "", file.file, service.options.trusted
        )


def _require_local(request: Request, url: str | None) -> None:
    """Refuse an upload if the league's `url`, the request's host or its sender shows a public proxy."""
    if public_host(url and urlsplit(url).hostname, request.url.hostname, address_of(request)):
        reason = "this server has no sandbox, so it takes no uploads from other machines"
        raise RefusedError(HTTPStatus.FORBIDDEN, f"{reason}; the organiser must start it without --trusted")


@contextlib.asynccontextmanager
async def _read(request: Request, limit: int, too_large: str, files: int) -> AsyncIterator[FormData]:
    claimed, size = request.headers.get("content-length", ""), 0
    refusal = RefusedError(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, too_large)
    if claimed.isdecimal() and int(claimed) > limit:
        raise refusal

    async def receive() -> Message:
        nonlocal size
        message = await request.receive()
        if (size := size + len(message.get("body", b""))) > limit:
            raise refusal
        return message

    limited = Request(request.scope, receive)
    async with limited.form(max_files=files, max_fields=_MAX_FIELDS, max_part_size=MAX_FORM_BYTES) as form:
        yield form


def _require_guard(request: Request, service: Service, form: FormData) -> None:
    secret, given = request.cookies.get(service.cookie), str(form.get("guard", "")).encode(errors="replace")
    is_foreign = request.headers.get("sec-fetch-site", "same-origin") not in ("same-origin", "none")
    if is_foreign or not secret or not hmac.compare_digest(given, _guard(secret).encode()):
        reason = "this form is out of date, or came from another site; load its page again, with cookies on"
        raise RefusedError(HTTPStatus.FORBIDDEN, reason)


def _guard(secret: str) -> str:
    return hashlib.sha256(f"form {secret}".encode(errors="replace")).hexdigest()
