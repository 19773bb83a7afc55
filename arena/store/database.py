"""Opening the database, bringing it up to date, and transactions on it."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path

from filelock import FileLock
from sqlalchemy import URL, Connection, event, inspect, text
from sqlalchemy.exc import DBAPIError
from sqlmodel import Session, create_engine

from arena.errors import InputError, MachineError

SCHEMA = "0001"
"""The newest migration. Knowing it saves importing Alembic for every command."""

_LOCK_WAIT_SECONDS = 60
_RESTORE = "restore it from a copy"
_FREE_SPACE = "free some space and run again: stored games are safe"
_PERMISSIONS = "check that you may write to it and to its folder"
_FIXES = {
    sqlite3.SQLITE_FULL: _FREE_SPACE,
    sqlite3.SQLITE_IOERR: _FREE_SPACE,
    sqlite3.SQLITE_BUSY: "close the other program that is writing to it",
    sqlite3.SQLITE_READONLY: _PERMISSIONS,
    sqlite3.SQLITE_CANTOPEN: _PERMISSIONS,
}


class Database:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._engine = create_engine(
            URL.create("sqlite", database=str(path)),
            connect_args={"timeout": _LOCK_WAIT_SECONDS},
            json_deserializer=self._json,
        )
        event.listen(self._engine, "connect", _configure)
        event.listen(self._engine, "begin", _begin)
        # SQLite does not always wait its turn to switch a new file to WAL.
        is_new = not path.exists() or not path.stat().st_size
        with FileLock(path.with_suffix(".lock")) if is_new else nullcontext(), self.reading() as session:
            schema = _schema(session.connection())
        if schema != SCHEMA:
            with self.writing() as session:
                self._migrate(session.connection())

    def reading(self) -> AbstractContextManager[Session]:
        """One unchanging snapshot, which a running league neither blocks nor is blocked by."""
        return self._transaction("BEGIN")

    def writing(self) -> AbstractContextManager[Session]:
        """All or nothing. The lock is taken first, since SQLite will not wait for it halfway through."""
        return self._transaction("BEGIN IMMEDIATE")

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[Session]:
        try:
            with (
                Session(self._engine.execution_options(begin=begin), expire_on_commit=False) as session,
                session.begin(),
            ):
                yield session
        except DBAPIError as error:
            fix = _FIXES.get(getattr(error.orig, "sqlite_errorcode", 0) % 256, _RESTORE)
            raise MachineError(f"cannot use {self.path}: {error.orig}; {fix}") from None

    def _json(self, text: str) -> object:
        try:
            return json.loads(text)
        except ValueError:
            raise MachineError(f"cannot use {self.path}: a stored value is damaged; {_RESTORE}") from None

    def _migrate(self, connection: Connection) -> None:
        from alembic import command
        from alembic.config import Config
        from alembic.script import ScriptDirectory

        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", "arena.store:migrations")
        known = {script.revision for script in ScriptDirectory.from_config(config).walk_revisions()}
        if (schema := _schema(connection)) and schema not in known:
            raise InputError(
                f"{self.path} was written by a newer arena (schema {schema}); upgrade spades-arena"
            )
        command.upgrade(config, "head")


def _schema(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    return connection.execute(text("SELECT version_num FROM alembic_version")).scalar()


def _configure(connection: sqlite3.Connection, _: object) -> None:
    # Left to itself the driver begins no transaction for reads or schema changes.
    connection.isolation_level = None
    connection.execute("PRAGMA journal_mode=WAL")
    connection.execute("PRAGMA foreign_keys=ON")


def _begin(connection: Connection) -> None:
    connection.exec_driver_sql(connection.get_execution_options()["begin"])
