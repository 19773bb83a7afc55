"""Accounts, and the hashes of their credentials."""

from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from sqlmodel import col, delete, or_, select
from sqlmodel.sql.expression import SelectOfScalar

from arena.store.database import Reading, Writing
from arena.store.entrants import Entrant, all_entrants, entrant_with_key
from arena.store.tables import AccountRow, CredentialRow, RejectionRow

CredentialKind: TypeAlias = Literal["invitation", "session", "token"]


@dataclass(frozen=True, slots=True)
class Account:
    name: str
    """A name to sign in with. What the account owns is decided by `entrant`, and never by this."""
    entrant: Entrant
    is_organiser: bool = False
    is_approved: bool = True
    password_hash: str | None = field(default=None, repr=False)
    """It is `None` until the account's invitation is accepted."""
    person: str | None = None
    """Its holder's id on the roster, if they have one."""


def all_accounts(session: Reading) -> list[Account]:
    entrants, rows = all_entrants(session), session.exec(select(AccountRow).order_by(col(AccountRow.name)))
    return [_account(row, entrants[row.entrant]) for row in rows]


def account_named(session: Reading, name: str) -> Account | None:
    """The account with this name, in any case. No two accounts differ only in case."""
    return _first(session, select(AccountRow).where(col(AccountRow.name).collate("NOCASE") == name))


def account_to_sign_in(session: Reading, typed: str) -> Account | None:
    """The account with this name, or else that of the person with this id on the roster."""
    query = select(AccountRow.name).where(col(AccountRow.person).collate("NOCASE") == typed)
    name = session.exec(query.order_by(col(AccountRow.password_hash).is_(None))).first()
    return account_named(session, typed) or account_named(session, name or "")


def store_account(session: Writing, account: Account) -> None:
    session.merge(AccountRow.model_validate(account, update={"entrant": account.entrant.key}))
    session.flush()


def remove_account(session: Writing, name: str) -> None:
    remove_credentials(session, name)
    session.exec(delete(AccountRow).filter_by(name=name))


def add_credential(
    session: Writing, kind: CredentialKind, hashed: str, account: str, expires: float | None
) -> None:
    session.add(CredentialRow(hash=hashed, kind=kind, account=account, expires=expires))


def holder_of(session: Reading, kind: CredentialKind, hashed: str, now: float) -> Account | None:
    """The account whose credential has this hash, unless the credential has expired."""
    is_current = or_(col(CredentialRow.expires).is_(None), col(CredentialRow.expires) > now)
    query = select(AccountRow).join(CredentialRow)
    return _first(session, query.where(CredentialRow.hash == hashed, CredentialRow.kind == kind, is_current))


def accounts_with_invitations(session: Reading, now: float) -> set[str]:
    """The names of the accounts that have a link which still works."""
    is_good = CredentialRow.kind == "invitation", col(CredentialRow.expires) > now
    return set(session.exec(select(CredentialRow.account).where(*is_good)))


def remove_credential(session: Writing, hashed: str) -> None:
    session.exec(delete(CredentialRow).filter_by(hash=hashed))


def remove_credentials(session: Writing, account: str, kind: CredentialKind | None = None) -> None:
    """Remove an account's credentials of one kind, or with no kind all of them."""
    query = delete(CredentialRow).filter_by(account=account)
    session.exec(query.filter_by(kind=kind) if kind else query)


def remove_expired_credentials(session: Writing, now: float) -> None:
    session.exec(delete(CredentialRow).where(col(CredentialRow.expires) <= now))


def add_rejection(session: Writing, account: Account) -> None:
    """Note a sign-up that the organiser rejected. Its account goes, and this lets its owner be told why."""
    session.exec(delete(RejectionRow).where(col(RejectionRow.name).collate("NOCASE") == account.name))
    hashes = session.exec(select(CredentialRow.hash).filter_by(account=account.name, kind="session")).all()
    session.add(RejectionRow(name=account.name, password_hash=account.password_hash, sessions=list(hashes)))


def rejected_password_hash(session: Reading, name: str) -> str | None:
    """The password's hash of the last rejected sign-up with this name, in any case."""
    query = select(RejectionRow.password_hash).where(col(RejectionRow.name).collate("NOCASE") == name)
    return session.exec(query).first()


def is_rejected_session(session: Reading, hashed: str) -> bool:
    return any(hashed in hashes for hashes in session.exec(select(RejectionRow.sessions)))


def _first(session: Reading, query: SelectOfScalar[AccountRow]) -> Account | None:
    row = session.exec(query).first()
    return _account(row, entrant_with_key(session, row.entrant)) if row else None


def _account(row: AccountRow, entrant: Entrant) -> Account:
    return Account(**row.model_dump(exclude={"entrant"}), entrant=entrant)
