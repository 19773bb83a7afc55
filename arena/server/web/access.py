"""Who is asking, and whether they may. Every route but the open ones depends on one of these."""

from http import HTTPStatus
from typing import Annotated

from fastapi import Depends, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from arena.records.label import Label
from arena.server.accounts import holder
from arena.server.play.lobby import Visitor
from arena.server.play.saved_games import person_key
from arena.server.refusals import RefusedError
from arena.server.web.service import Served, Service
from arena.store.server.accounts import Account
from arena.store.server.uploads import UPLOAD_QUEUE, Upload

API = "/api/v1"

_Bearer = Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))]


def address_of(request: Request) -> str:
    """The client's address. Behind a proxy on this machine, it is the one that the proxy reports."""
    return request.client.host if request.client else ""


def signed_in(request: Request, service: Served) -> Account:
    secret = request.cookies.get(service.cookie)
    if account := secret and holder(service.league, "session", secret):
        return account
    raise RefusedError(HTTPStatus.UNAUTHORIZED, "sign in first")


def _by_token(bearer: _Bearer, service: Served) -> Account:
    """The token's account. The API takes no cookie, so no other site can make a browser call it."""
    if not bearer:
        raise RefusedError(HTTPStatus.UNAUTHORIZED, "send your token, as `Authorization: Bearer TOKEN`")
    if account := holder(service.league, "token", bearer.credentials):
        return account
    raise RefusedError(HTTPStatus.UNAUTHORIZED, "that token is wrong, or was replaced; make one at /me")


SignedIn = Annotated[Account, Depends(signed_in)]
TokenHolder = Annotated[Account, Depends(_by_token)]


async def organiser(account: SignedIn) -> Account:
    if not account.is_organiser:
        raise RefusedError(HTTPStatus.FORBIDDEN, "only an organiser may do this")
    return account


async def spectator(request: Request, service: Served) -> None:
    """Let anyone in, or in a private league only an approved account."""
    if service.league.settings.server.private:
        _require_approved(await run_in_threadpool(signed_in, request, service))


async def api_spectator(bearer: _Bearer, service: Served) -> None:
    if service.league.settings.server.private:
        _require_approved(await run_in_threadpool(_by_token, bearer, service))


def visitor_who_plays(request: Request, service: Served) -> None:
    """Note who is asking, for the routes of a person's game. One with no account is known by their cookie."""
    secret = request.cookies.get(service.cookie, "")
    account = holder(service.league, "session", secret) if secret else None
    identity = f"account {account.name}" if account else f"cookie {secret}"
    request.state.visitor = Visitor(person_key(identity), address_of(request), account)


def require_owner(account: Account, bot: str) -> None:
    """Refuse all but the organisers and the owner of `bot`, which is `ada` or `ada@2`."""
    if not account.is_organiser:
        _require_approved(account)
        if Label.parse(bot).name not in account.entrant.names:
            raise RefusedError(HTTPStatus.FORBIDDEN, "only its owner and the organisers may see this")


def own_upload(service: Service, account: Account, upload_id: int) -> Upload:
    with service.league.database.reading() as session:
        upload = UPLOAD_QUEUE.with_id(session, upload_id)
    if not upload:
        raise RefusedError(HTTPStatus.NOT_FOUND, f"there is no upload {upload_id}")
    require_owner(account, upload.account)
    return upload


def _require_approved(account: Account) -> None:
    if not account.is_approved:
        raise RefusedError(HTTPStatus.FORBIDDEN, "your account is waiting for the organiser's approval")
