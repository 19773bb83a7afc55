"""Reading what is posted, within limits, and refusing a form that another site made a browser send.

No route lets FastAPI read its body, since FastAPI reads all of it before it checks who is asking.
"""

import hashlib
import hmac
import secrets
import time
from collections.abc import Mapping
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from http import HTTPStatus
from typing import Annotated
from urllib.parse import urlsplit

from fastapi import Depends, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import RedirectResponse
from pydantic import TypeAdapter, ValidationError
from starlette.datastructures import FormData, UploadFile
from starlette.types import Message

from arena.bots.entry import checked_note
from arena.server.accounts import DAYS_VALID
from arena.server.addresses import public_host
from arena.server.refusals import RefusedError
from arena.server.uploads import accept_upload, refusal_of_changes, refusal_of_uploads
from arena.server.web.access import address_of
from arena.server.web.mistakes import Mistake, address_asked_for
from arena.server.web.rates import UPLOADS
from arena.server.web.sent_forms import require_first_sending
from arena.server.web.service import AnyService, BaseService, Service
from arena.store.server.accounts import Account
from arena.store.server.uploads import Upload
from arena.user_messages.errors import InputError

MAX_FORM_BYTES = 16 * 1024
_MAX_FIELDS = 100
_MB = 2**20
_TOO_LARGE = f"a form may hold {MAX_FORM_BYTES // 1024} KiB"


@dataclass(frozen=True, slots=True)
class Guard:
    """What the macros of `forms.html` need to write one page's forms."""

    against_other_sites: str
    page: str
    """The page's address, where a form that is refused is shown again."""
    mistake: Mistake | None

    def once(self) -> str:
        return secrets.token_hex(16)


def form_page(request: Request, service: BaseService, template: str, /, **values: object) -> Response:
    """Render a page whose forms carry a guard against other sites, made from this browser's cookie."""
    secret = request.cookies.get(service.cookie) or secrets.token_hex(24)
    mistake, request.state.has_forms = getattr(request.state, "mistake", None), True
    if mistake:
        values["is_live"] = False  # An update would take the message away.
    guard = Guard(_guard(secret), address_asked_for(request), mistake)
    page = service.page(template, guard=guard, **values)
    if not request.cookies.get(service.cookie):
        set_cookie(request, service, page, secret)
    return page


def see_other(address: str) -> Response:
    """Send the browser on to a page, so that a reload does not post the form again."""
    return RedirectResponse(address, HTTPStatus.SEE_OTHER)


def set_cookie(request: Request, service: BaseService, response: Response, secret: str) -> None:
    is_secure = request.url.scheme == "https"
    seconds = DAYS_VALID["session"] * 86_400
    response.set_cookie(service.cookie, secret, seconds, secure=is_secure, httponly=True, samesite="lax")


async def guarded_fields(request: Request, service: AnyService) -> Mapping[str, str]:
    async with _form_of(_limited(request, MAX_FORM_BYTES, _TOO_LARGE), files=0) as form:
        return await _admitted(request, service, form)


Fields = Annotated[Mapping[str, str], Depends(guarded_fields)]


async def _api_fields(request: Request) -> Mapping[str, str]:
    """The text fields of a small request to the API, sent as a JSON object or as a form."""
    limited = _limited(request, MAX_FORM_BYTES, _TOO_LARGE)
    if "json" not in request.headers.get("content-type", "json"):
        async with _form_of(limited, files=0) as form:
            return _text_of(form)
    try:
        return _text_of(TypeAdapter(dict[str, object]).validate_json(await limited.body()))
    except ValidationError:
        raise InputError("the request's body is not a JSON object") from None


ApiFields = Annotated[Mapping[str, str], Depends(_api_fields)]


async def receive_upload(request: Request, service: Service, account: Account, is_form: bool) -> Upload:
    """Add the posted file to the queue. Whoever may not upload is refused before any of it is read."""
    league = service.league

    def admit() -> None:
        # A form may be a second click, after the first took the last of the quota.
        refusal_of = refusal_of_changes if is_form else refusal_of_uploads
        with league.database.reading() as session:
            if refusal := refusal_of(session, league, account, time.time()):
                raise refusal

    if service.options.trusted:
        _require_local(request, league.settings.server.url)
    await run_in_threadpool(admit)
    service.rates.count(UPLOADS, account.name)
    limit_mb = league.settings.server.upload_mb
    too_large = f"an upload may be {limit_mb:,} MB; leave out what the bot does not need to build and play"
    async with _form_of(_limited(request, limit_mb * _MB + MAX_FORM_BYTES, too_large), files=1) as form:
        if is_form:
            await _admitted(request, service, form)
        if not isinstance(file := form.get("file"), UploadFile) or not file.size:
            reason = "no file was sent, or it is empty; send a zip or a Python file"
            reason += "" if is_form else ", in the field `file`"
            raise InputError(reason)
        if file.size > limit_mb * _MB:
            raise RefusedError(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, too_large)
        note = checked_note(str(form.get("note", "")))
        return await run_in_threadpool(
            accept_upload, league, account, file.filename or "", file.file, service.options.trusted, note
        )


def _require_local(request: Request, url: str | None) -> None:
    """Refuse an upload if the league's `url`, the request's host or its sender shows a public proxy."""
    if public_host(url and urlsplit(url).hostname, request.url.hostname, address_of(request)):
        reason = "this server has no sandbox, so it takes no uploads from other machines"
        raise RefusedError(HTTPStatus.FORBIDDEN, f"{reason}; the organiser must start it without --trusted")


def _limited(request: Request, limit: int, too_large: str) -> Request:
    """The same request, which is refused once its body is over `limit` bytes."""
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

    return Request(request.scope, receive)


def _form_of(request: Request, files: int) -> AbstractAsyncContextManager[FormData]:
    return request.form(max_files=files, max_fields=_MAX_FIELDS, max_part_size=MAX_FORM_BYTES)


async def _admitted(request: Request, service: BaseService, form: FormData) -> Mapping[str, str]:
    """The form's text, unless it came from another site or was sent before."""
    reason = "this form is out of date, or came from another site; send it again, with cookies on"
    if request.headers.get("sec-fetch-site", "same-origin") not in ("same-origin", "none"):
        raise RefusedError(HTTPStatus.FORBIDDEN, reason)
    await require_first_sending(request, form)  # The first sending may have changed the cookie.
    secret, given = request.cookies.get(service.cookie), str(form.get("guard", "")).encode(errors="replace")
    if not secret or not hmac.compare_digest(given, _guard(secret).encode()):
        raise RefusedError(HTTPStatus.FORBIDDEN, reason)
    request.state.typed = typed = _text_of(form)
    return typed


def _text_of(fields: Mapping[str, object]) -> Mapping[str, str]:
    return {name: value for name, value in fields.items() if isinstance(value, str)}


def _guard(secret: str) -> str:
    return hashlib.sha256(f"form {secret}".encode(errors="replace")).hexdigest()
