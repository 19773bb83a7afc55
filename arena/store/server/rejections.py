"""Sign-ups that the organiser rejected. Their accounts are gone, and this lets each owner be told why."""

from sqlmodel import col, delete, select

from arena.store.database import Reading, Writing
from arena.store.server.accounts import Account
from arena.store.tables import CredentialRow, RejectionRow


def add_rejection(session: Writing, account: Account) -> None:
    session.exec(delete(RejectionRow).where(col(RejectionRow.name).collate("NOCASE") == account.name))
    hashes = session.exec(select(CredentialRow.hash).filter_by(account=account.name, kind="session")).all()
    session.add(RejectionRow(name=account.name, password_hash=account.password_hash, sessions=list(hashes)))


def rejected_password_hash(session: Reading, name: str) -> str | None:
    """The password's hash of the last rejected sign-up with this name, in any case."""
    query = select(RejectionRow.password_hash).where(col(RejectionRow.name).collate("NOCASE") == name)
    return session.exec(query).first()


def is_rejected_session(session: Reading, hashed: str) -> bool:
    return any(hashed in hashes for hashes in session.exec(select(RejectionRow.sessions)))
