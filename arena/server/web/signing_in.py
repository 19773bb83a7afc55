"""The ways in, which are an invitation, a join code and a password; and changing a password."""

import unicodedata
from collections.abc import AsyncIterator
from http import HTTPStatus
from typing import Annotated

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError
from fastapi import APIRouter, Depends, Request, Response

from arena.server import accounts
from arena.server.refusals import RefusedError
from arena.server.web import rates
from arena.server.web.access import SignedIn, address_of
from arena.server.web.forms import Fields, form_page, see_other, set_cookie
from arena.server.web.mistakes import OWN_PATH
from arena.server.web.service import Served, Service
from arena.store.server.accounts import Account, account_to_sign_in, rejected_password_hash
from arena.store.server.state import switches
from arena.user_messages.errors import InputError

routes = APIRouter()

SHORTEST_PASSWORD, LONGEST_PASSWORD = 10, 200
_LENGTHS = {"shortest": SHORTEST_PASSWORD, "longest": LONGEST_PASSWORD}
_LONGEST_NAME = 254  # An id on the roster may be an email address.
_HASHER = PasswordHasher()
_REJECTED = "the organiser did not approve your sign-up; ask them why, or sign up again"
_USED_UP = (
    f"this invitation was used already, or is over {accounts.DAYS_VALID['invitation']} days old; "
    "sign in, or ask the organiser for a new one"
)


async def _one_at_a_time(_: Fields, service: Served) -> AsyncIterator[None]:
    """Hash one password at a time, since each takes 64 MiB and a core. A waiting request holds no thread."""
    async with service.hashing:
        yield


_Turn = Annotated[None, Depends(_one_at_a_time, scope="function")]


@routes.get("/sign-in")
def sign_in_page(request: Request, service: Served, next: str = "/me", unsent: bool = False) -> Response:
    notice = "your session had ended, so what you sent was not taken; sign in, and send it again" * unsent
    if accounts.was_rejected(service.league, request.cookies.get(service.cookie, "")):
        notice = _REJECTED
    return form_page(request, service, "sign-in.html", next=next, notice=notice, is_open=_is_open(service))


@routes.post("/sign-in")
def sign_in(request: Request, fields: Fields, _: _Turn, service: Served) -> Response:
    name = fields.get("name", "").strip()[:_LONGEST_NAME].lower()
    with service.league.database.reading() as session:
        account = account_to_sign_in(session, name)
        stored = account.password_hash if account else rejected_password_hash(session, name)
    if not _is_right_password(request, service, name, stored, fields.get("password", "")):
        reason = (
            "the name or the password is wrong. If you have lost it, ask the organiser for a new invitation"
        )
        raise RefusedError(HTTPStatus.FORBIDDEN, reason)
    if not account:
        raise RefusedError(HTTPStatus.FORBIDDEN, _REJECTED)
    return _signed_in(request, service, account, fields.get("next", ""))


@routes.get("/me/password")
def password_page(request: Request, account: SignedIn, service: Served, changed: bool = False) -> Response:
    return form_page(request, service, "password.html", account=account, changed=changed, **_LENGTHS)


@routes.post("/me/password")
def change_password(
    request: Request, account: SignedIn, fields: Fields, _: _Turn, service: Served
) -> Response:
    name, current = account.name.lower(), fields.get("current", "")
    if not _is_right_password(request, service, name, account.password_hash, current):
        raise RefusedError(HTTPStatus.FORBIDDEN, "that is not your current password; type it again")
    new_hash = _hashed(fields.get("password", ""))
    accounts.change_password(service.league, request.cookies[service.cookie], new_hash)
    return see_other("/me/password?changed=1")


@routes.post("/sign-out")
def sign_out(request: Request, _: Fields, service: Served) -> Response:
    accounts.end_session(service.league, request.cookies[service.cookie])
    response = see_other("/sign-in")
    response.delete_cookie(service.cookie)
    return response


@routes.get("/invite/{code}")
def invitation_page(code: str, request: Request, service: Served) -> Response:
    """Opening the link does not use the invitation up, since mail programs open links by themselves."""
    return form_page(request, service, "invitation.html", account=_invited(service, code), **_LENGTHS)


@routes.post("/invite/{code}")
def accept_invitation(code: str, request: Request, fields: Fields, _: _Turn, service: Served) -> Response:
    _invited(service, code)
    account = accounts.accept_invitation(service.league, code, _hashed(fields.get("password", "")))
    if not account:
        raise RefusedError(HTTPStatus.NOT_FOUND, _USED_UP)
    return _signed_in(request, service, account, "/organiser" if account.is_organiser else "/me")


@routes.get("/join")
def sign_up_page(request: Request, service: Served) -> Response:
    return form_page(request, service, "join.html", is_open=_is_open(service), **_LENGTHS)


@routes.post("/join")
def sign_up(request: Request, fields: Fields, _: _Turn, service: Served) -> Response:
    """The code is checked first, so that nobody without it learns which names are on the roster."""
    league, address = service.league, address_of(request)
    service.rates.count(rates.SIGN_UPS, address)
    service.rates.require_room(rates.WRONG_CODES, address)
    if not accounts.is_join_code(league, fields.get("code", "")):
        service.rates.count(rates.WRONG_CODES, address)
        raise InputError("that is not this league's join code; ask the organiser for it")
    account = accounts.sign_up(league, fields.get("name", "").strip(), _hashed(fields.get("password", "")))
    return _signed_in(request, service, account, "/me")


def _signed_in(request: Request, service: Service, account: Account, back: str) -> Response:
    response = see_other(back if OWN_PATH.fullmatch(back) else "/me")
    set_cookie(request, service, response, accounts.start_session(service.league, account.name))
    return response


def _invited(service: Service, code: str) -> Account:
    if account := accounts.holder(service.league, "invitation", code):
        return account
    raise RefusedError(HTTPStatus.NOT_FOUND, _USED_UP)


def _is_open(service: Service) -> bool:
    with service.league.database.reading() as session:
        return switches(session).join_code_hash is not None


def _hashed(password: str) -> str:
    if not SHORTEST_PASSWORD <= len(password) <= LONGEST_PASSWORD:
        raise InputError(f"a password needs from {SHORTEST_PASSWORD} to {LONGEST_PASSWORD} characters")
    return _HASHER.hash(_as_bytes(password))


def _is_right_password(request: Request, service: Service, name: str, stored: str | None, typed: str) -> bool:
    """Check a password, within the limits on wrong ones.

    They count by the name as typed, or a lock-out would tell a stranger which id goes with which bot.
    """
    address = address_of(request)
    limits = {
        rates.WRONG_PASSWORDS: (name, address),
        rates.WRONG_PASSWORDS_FOR_A_NAME: (name,),
        rates.WRONG_PASSWORDS_FROM_AN_ADDRESS: (address,),
    }
    for rate, whose in limits.items():
        service.rates.require_room(rate, *whose)
    if _matches(stored, typed):
        return True
    for rate, whose in limits.items():
        service.rates.count(rate, *whose)
    return False


def _matches(stored: str | None, password: str) -> bool:
    """It takes as long with no stored hash, so timing reveals no account's name."""
    if not stored:
        _HASHER.hash(_as_bytes(password))
        return False
    try:
        return _HASHER.verify(stored, _as_bytes(password))
    except VerificationError:
        return False


def _as_bytes(password: str) -> bytes:
    """Put a password in Unicode's normal form, since keyboards differ in how they send an accent."""
    return unicodedata.normalize("NFKC", password).encode(errors="replace")
