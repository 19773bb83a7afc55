"""Making accounts, and giving out and checking their credentials.

Every credential here is long and random, so SHA-256 is enough to store it. Passwords, which are not, are
hashed by the web service before they come here.
"""

import hashlib
import hmac
import secrets
import time
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from itertools import count

from arena.league.course.entrants import find_entrant, names_in_use, reserved_names
from arena.league.names import checked_name
from arena.league.opening import League
from arena.store.database import Reading, Writing
from arena.store.entrants import Entrant, ensure_entrant, entrant_with_key, entrant_with_name, remove_entrant
from arena.store.roster import Person, all_people, current_roster
from arena.store.server.accounts import (
    Account,
    CredentialKind,
    account_named,
    add_credential,
    add_rejection,
    all_accounts,
    holder_of,
    is_rejected_session,
    remove_account,
    remove_credential,
    remove_credentials,
    remove_expired_credentials,
    store_account,
)
from arena.store.server.state import store_switches, switches
from arena.user_messages.errors import InputError

DAYS_VALID: dict[CredentialKind, int] = {"invitation": 14, "session": 30}
MOST_WAITING = 500
"""The most sign-ups that may wait for approval."""

_NEW_NAME = "add them to the roster first, or invite them by a name that is not like an id"
_CODE_LETTERS = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"


@dataclass(frozen=True, slots=True)
class Invitation:
    account: Account
    code: str = field(repr=False)
    token: str = field(repr=False)
    is_reset: bool

    def link(self, server: str) -> str:
        return f"{server}/invite/{self.code}"


def invite(league: League, typed: str, is_organiser: bool = False, own_session: str = "") -> Invitation:
    """Make or reset the account for a bot's name or a roster's id. Its earlier credentials stop working.

    The only organiser stays one. `own_session` is the sender's, who stays signed in.
    """
    with league.database.writing() as session:
        account = _account_to_invite(session, league, typed)
        is_organiser = is_organiser or _is_only_organiser(session, account)
        return _invite(session, replace(account, is_organiser=is_organiser), own_session)


def reset(league: League, name: str, own_session: str) -> Invitation:
    """As `invite`, for the account with this name, which keeps its role."""
    with league.database.writing() as session:
        return _invite(session, _existing(session, name), own_session)


def remove(league: League, name: str) -> None:
    """Remove an account. Its bot and its marks stay."""
    with league.database.writing() as session:
        if _is_only_organiser(session, account := _existing(session, name)):
            raise InputError(f"{account.name} is the only organiser; invite another first")
        _remove(session, account)


def invite_roster(league: League) -> dict[Person, Invitation]:
    """Invite everyone on the roster who has no account yet."""
    with league.database.writing() as session:
        if not current_roster(session):
            raise InputError("this league has no roster; give it one with `arena roster FILE`")
        return {each: _invite(session, _new_account(session, each)) for each in without_accounts(session)}


def renew_links(league: League) -> dict[Person, Invitation]:
    """A new link for everyone on the roster who has not used theirs. Their tokens still work."""
    with league.database.writing() as session:
        renewed = {}
        for person, account in with_unused_links(session).items():
            remove_credentials(session, account.name, "invitation")
            renewed[person] = Invitation(account, _issue(session, "invitation", account.name), "", False)
        return renewed


def without_accounts(session: Reading) -> list[Person]:
    holders = {each.person for each in all_accounts(session)}
    return [each for each in current_roster(session) if each.id not in holders]


def with_unused_links(session: Reading) -> dict[Person, Account]:
    unused = {each.person: each for each in all_accounts(session) if not each.password_hash}
    return {each: unused[each.id] for each in current_roster(session) if each.id in unused}


def _account_to_invite(session: Writing, league: League, typed: str) -> Account:
    """The account that the organiser means by what they typed. A new one is not stored yet."""
    entrant, accounts, people = find_entrant(session, typed), all_accounts(session), all_people(session)
    if (entrant.bot if entrant else typed).lower() in reserved_names(session, league.settings):
        raise InputError(f"the name '{typed}' is the arena's or the gauntlet's own; choose another")
    if named := next(
        (each for each in accounts if each.name == typed and entrant in (None, each.entrant)), None
    ):
        return named
    if not entrant:
        _require_new_name(session, typed)
        return Account(typed, ensure_entrant(session, typed))
    members = [each for each in people if each.entrant == entrant.key]
    members = [each for each in members if each.id == typed] or members
    if (person := next(iter(members), None)) and members[1:]:
        raise InputError(f"{typed} is a team's bot; invite each of its members by id, such as {person.id}")
    theirs = (each for each in accounts if (each.entrant, each.person) == (entrant, person and person.id))
    return next(theirs, None) or _new_account(session, person or entrant)


def _require_new_name(session: Reading, typed: str) -> None:
    """Refuse a name that is probably a slip for one that the league knows."""
    if ids := [each.id for each in current_roster(session)]:
        same_number = [each for each in ids if each.lstrip("0") == typed.lstrip("0")]
        if nearest := same_number or get_close_matches(typed, ids, n=1, cutoff=0.8):
            raise InputError(
                f"'{typed}' is not on the roster; did you mean '{nearest[0]}'? If not, {_NEW_NAME}"
            )
        if typed.isdigit():
            raise InputError(f"'{typed:.60}' is not on the roster; {_NEW_NAME}")
    if (twin := _names_taken(session).get(checked_name(typed).lower(), typed)) != typed:
        raise InputError(f"'{typed}' differs from '{twin}' only in case; invite {twin}, or another name")


def _new_account(session: Reading, holder: Person | Entrant) -> Account:
    """An account with the name of its holder's bot. In a team, or if that is taken, a number is added."""
    person = holder if isinstance(holder, Person) else None
    entrant = holder if isinstance(holder, Entrant) else entrant_with_key(session, holder.entrant)
    name = entrant.bot
    if (person and person.team) or account_named(session, name):
        numbered = (f"{name}-{number}" for number in count(1))
        name = next(
            each
            for each in numbered
            if not (account_named(session, each) or entrant_with_name(session, each))
        )
    return Account(name, entrant, person=person.id if person else None)


def _invite(session: Writing, account: Account, own_session: str = "") -> Invitation:
    is_reset = account_named(session, account.name) is not None
    sender = _holder(session, "session", own_session)
    store_account(session, account := replace(account, is_approved=True, password_hash=None))
    remove_credentials(session, account.name)
    if sender and sender.name == account.name:
        _issue(session, "session", account.name, own_session)
    code, token = (_issue(session, kind, account.name) for kind in ("invitation", "token"))
    return Invitation(account, code, token, is_reset)


def _existing(session: Reading, name: str) -> Account:
    if account := account_named(session, name):
        return account
    raise InputError(f"there is no account named '{name:.60}'")


def _is_only_organiser(session: Reading, account: Account) -> bool:
    return [each.name for each in all_accounts(session) if each.is_organiser] == [account.name]


def _remove(session: Writing, account: Account) -> None:
    """Remove an account, and its entrant too if nothing else belongs to that."""
    remove_account(session, account.name)
    entrant, taken = account.entrant, _names_taken(session)
    has_accounts = any(each.entrant == entrant for each in all_accounts(session))
    if not (has_accounts or entrant.is_disqualified or any(each.lower() in taken for each in entrant.names)):
        remove_entrant(session, entrant.key)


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
        if name.lower() in (*_names_taken(session), *reserved_names(session, league.settings), *in_teams):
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
            _remove(session, account)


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
        _issue(session, "session", account.name, secret)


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


def _issue(session: Writing, kind: CredentialKind, name: str, secret: str = "") -> str:
    """Give the account a credential, which is new unless its `secret` is given."""
    secret = secret or secrets.token_hex(24)
    expires = time.time() + DAYS_VALID[kind] * 86_400 if kind in DAYS_VALID else None
    add_credential(session, kind, _hashed(secret), name, expires)
    return secret


def _hashed(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def _plain_join_code(code: str) -> str:
    """The code in capitals, with no spaces or dashes, since people copy it from a slide."""
    return "".join(filter(str.isalnum, code.upper()))
