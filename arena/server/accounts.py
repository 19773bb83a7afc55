"""Making accounts, and giving out and checking their credentials.

Every credential here is long and random, so SHA-256 is enough to store it. Passwords, which are not, are
hashed by the web service before they come here.
"""

import hashlib
import hmac
import secrets
import time
from dataclasses import dataclass, field, replace

from arena.league.course.entrants import find_entrant, names_in_use, reserved_names
from arena.league.names import checked_name
from arena.league.opening import League
from arena.store.database import Reading, Writing
from arena.store.entrants import all_entrants, ensure_entrant
from arena.store.roster import Person, all_people, current_roster
from arena.store.server.accounts import (
    Account,
    CredentialKind,
    account_named,
    add_credential,
    all_accounts,
    holder_of,
    remove_account,
    remove_credential,
    remove_credentials,
    remove_expired_credentials,
    store_account,
)
from arena.store.server.rejections import add_rejection, is_rejected_session
from arena.store.server.state import store_switches, switches
from arena.user_messages.errors import InputError

DAYS_VALID: dict[CredentialKind, int] = {"invitation": 14, "session": 30}
MOST_WAITING = 500
"""The most sign-ups that may wait for approval."""

_CODE_LETTERS = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"


@dataclass(frozen=True, slots=True)
class Invitation:
    account: Account
    code: str = field(repr=False)
    token: str = field(repr=False)
    is_reset: bool

    def link(self, server: str) -> str:
        return f"{server}/invite/{self.code}"


def invite(league: League, typed: str, is_organiser: bool = False) -> Invitation:
    """Make or reset the account for a bot's name or a roster's id. Its earlier credentials stop working."""
    with league.database.writing() as session:
        entrant = find_entrant(session, typed)
        name = checked_name(entrant.bot if entrant else typed)
        if name.lower() in reserved_names(league.settings):
            raise InputError(f"the name '{name}' is the arena's or the gauntlet's own; choose another")
        if not entrant and (twin := _names_taken(session).get(name.lower(), name)) != name:
            raise InputError(f"'{name}' differs from '{twin}' only in case; invite {twin}, or another name")
        entrant = entrant or ensure_entrant(session, name)
        theirs = [each.name for each in all_accounts(session) if each.entrant == entrant]
        name = typed if typed in theirs else next(iter(theirs), name)
        return _invite(session, Account(name, entrant, is_organiser))


def invite_roster(league: League) -> dict[Person, Invitation]:
    """Invite everyone on the roster who has no account yet."""
    with league.database.writing() as session:
        if not (roster := current_roster(session)):
            raise InputError("this league has no roster; give it one with `arena roster FILE`")
        entrants, invited = all_entrants(session), {each.entrant.key for each in all_accounts(session)}
        new = [each for each in roster if each.entrant not in invited]
        return {each: _invite(session, Account(each.bot, entrants[each.entrant])) for each in new}


def _invite(session: Writing, account: Account) -> Invitation:
    is_reset = account_named(session, account.name) is not None
    store_account(session, account)
    remove_credentials(session, account.name)
    code, token = (_issue(session, kind, account.name) for kind in ("invitation", "token"))
    return Invitation(account, code, token, is_reset)


def accept_invitation(league: League, code: str, password_hash: str) -> Account | None:
    """Set the password and use the invitation up. Return `None` if the code is wrong, used or expired."""
    with league.database.writing() as session:
        if account := _holder(session, "invitation", code):
            remove_credential(session, _hashed(code))
            store_account(session, account := replace(account, password_hash=password_hash))
        return account


def sign_up(league: League, name: str, password_hash: str) -> Account:
    """Make an account for someone who has the join code, under a name that nobody has a claim to."""
    checked_name(name)
    with league.database.writing() as session:
        in_teams = (member.lower() for team in league.settings.teams for member in team)
        if name.lower() in (*_names_taken(session), *reserved_names(league.settings), *in_teams):
            raise InputError(
                f"the name '{name}' is taken; choose another, or if it is yours ask for an invitation"
            )
        if sum(not each.is_approved for each in all_accounts(session)) >= MOST_WAITING:
            raise InputError(f"{MOST_WAITING} sign-ups are waiting for the organiser; try again later")
        is_approved = not league.settings.server.approve_sign_ups
        account = Account(name, ensure_entrant(session, name), False, is_approved, password_hash)
        store_account(session, account)
        return account


def _names_taken(session: Reading) -> dict[str, str]:
    """Every id and bot's name that stands for something, by its lower case."""
    people = all_people(session)
    names = (*(name for each in people for name in (each.id, each.bot)), *names_in_use(session))
    return {name.lower(): name for name in names}


def decide_sign_up(league: League, name: str, approve: bool) -> None:
    """Approve an account that is waiting, or else remove it, which frees its name."""
    with league.database.writing() as session:
        account = account_named(session, name)
        if not account or account.is_approved:
            raise InputError(f"no sign-up named '{name}' is waiting")
        if approve:
            store_account(session, replace(account, is_approved=True))
        else:
            add_rejection(session, account)
            remove_account(session, account.name)


def set_join_code(league: League, is_open: bool) -> str | None:
    """Make a new join code in place of any earlier one, or else allow no more sign-ups."""
    groups = ("".join(secrets.choice(_CODE_LETTERS) for _ in range(4)) for _ in range(3))
    code = "-".join(groups) if is_open else None
    with league.database.writing() as session:
        store_switches(
            session, replace(switches(session), join_code_hash=code and _hashed(_plain_join_code(code)))
        )
    return code


def is_join_code(league: League, typed: str) -> bool:
    with league.database.reading() as session:
        return hmac.compare_digest(switches(session).join_code_hash or "", _hashed(_plain_join_code(typed)))


def start_session(league: League, name: str) -> str:
    with league.database.writing() as session:
        remove_expired_credentials(session, time.time())
        return _issue(session, "session", name)


def end_session(league: League, secret: str) -> None:
    with league.database.writing() as session:
        remove_credential(session, _hashed(secret))


def was_rejected(league: League, secret: str) -> bool:
    """Whether this session ended because the organiser rejected its sign-up."""
    with league.database.reading() as session:
        return is_rejected_session(session, _hashed(secret))


def change_password(league: League, secret: str, password_hash: str) -> None:
    """Set the password of this session's account, and end its other sessions."""
    with league.database.writing() as session:
        if not (account := _holder(session, "session", secret)):
            raise InputError("your session has ended, so the password was not changed; sign in again")
        store_account(session, replace(account, password_hash=password_hash))
        remove_credentials(session, account.name, "session")
        add_credential(session, "session", _hashed(secret), account.name, _expiry("session"))


def renew_token(league: League, name: str) -> str:
    """A new token for the API. The account's earlier one stops working."""
    with league.database.writing() as session:
        remove_credentials(session, name, "token")
        return _issue(session, "token", name)


def holder(league: League, kind: CredentialKind, secret: str) -> Account | None:
    """The account that this credential is good for, if any."""
    with league.database.reading() as session:
        return _holder(session, kind, secret)


def _holder(session: Reading, kind: CredentialKind, secret: str) -> Account | None:
    return holder_of(session, kind, _hashed(secret), time.time())


def _issue(session: Writing, kind: CredentialKind, name: str) -> str:
    secret = secrets.token_hex(24)
    add_credential(session, kind, _hashed(secret), name, _expiry(kind))
    return secret


def _expiry(kind: CredentialKind) -> float | None:
    return time.time() + DAYS_VALID[kind] * 86_400 if kind in DAYS_VALID else None


def _hashed(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def _plain_join_code(code: str) -> str:
    """The code in capitals, with no spaces or dashes, since people copy it from a slide."""
    return "".join(filter(str.isalnum, code.upper()))
