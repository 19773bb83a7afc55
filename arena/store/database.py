"""Opening the database, bringing it up to date, and transactions on it."""

import json
import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar, cast

from filelock import FileLock
from sqlalchemy import URL, Connection, event, inspect, text
from sqlalchemy.exc import DBAPIError
from sqlmodel import Session, create_engine

from arena.errors import InputError, MachineError

SCHEMA = "0007"
"""The newest migration. Knowing it saves importing Alembic for every command."""

_LOCK_WAIT_SECONDS = 60
# The lock is taken first, since SQLite will not wait for it halfway through.
_BEGIN_WRITING = "PRAGMA query_only=OFF", "BEGIN IMMEDIATE"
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


class Reading(Session):
    """A transaction that can only read. Code outside the store just passes it to the store's functions."""


class Writing(Reading):
    """A transaction that can also write."""


_Transaction = TypeVar("_Transaction", bound=Reading)


class Database:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._scratch: TemporaryDirectory[str] | None = None
        self._is_read_only = path.exists() and not all(
            os.access(each, os.W_OK) for each in (path, path.parent)
        )
        if self._is_read_only:
            self._open_read_only()
        else:
            self._open(path)

    def reading(self) -> AbstractContextManager[Reading]:
        """One unchanging snapshot, which a running league neither blocks nor is blocked by."""
        return self._transaction(Reading, "PRAGMA query_only=ON", "BEGIN")

    def writing(self) -> AbstractContextManager[Writing]:
        """Changes that are stored whole or not at all."""
        if self._is_read_only:
            raise MachineError(f"cannot change {self.path}: it is read-only; {_PERMISSIONS}")
        return self._transaction(Writing, *_BEGIN_WRITING)

    @contextmanager
    def dry_run(self) -> Iterator[Writing]:
        """A transaction whose changes are all undone at its end."""
        with self.writing() as session:
            yield session
            session.rollback()

    def copy_to(self, path: Path) -> None:
        """Write one snapshot of the database to a new file. Others may go on writing meanwhile."""
        try:
            with closing(self._engine.raw_connection()) as source, closing(sqlite3.connect(path)) as copy:
                cast(sqlite3.Connection, source.driver_connection).backup(copy)
        except sqlite3.Error as error:
            raise MachineError(f"cannot copy {self.path} to {path}: {error}; is that disk full?") from None

    def close(self) -> None:
        self._engine.dispose()
        if self._scratch:
            self._scratch.cleanup()

    def _open(self, path: Path) -> None:
        self._connect(URL.create("sqlite", database=str(path)))
        # SQLite does not always wait its turn to switch a new file to WAL.
        is_new = not path.exists() or not path.stat().st_size
        with FileLock(path.with_suffix(".lock")) if is_new else nullcontext(), self.reading() as session:
            schema = _schema(session.connection())
        if schema != SCHEMA:
            with self._transaction(Writing, *_BEGIN_WRITING) as session:
                self._migrate(session.connection())

    def _open_read_only(self) -> None:
        """Read the file where it is, or else a temporary copy that can take its log and its migrations.

        In WAL mode even a reader makes files beside the database, unless it is told that nothing can change.
        It then ignores the log. See https://www.sqlite.org/wal.html#read_only_databases.
        """
        log = self.path.with_name(f"{self.path.name}-wal")
        if not log.exists():
            query = {"uri": "true", "immutable": "1"}
            self._connect(URL.create("sqlite", database=self.path.resolve().as_uri(), query=query))
            with self.reading() as session:
                if _schema(session.connection()) == SCHEMA:
                    return
            self._engine.dispose()
        self._scratch = TemporaryDirectory(prefix="spades-")
        for file in filter(Path.exists, (self.path, log)):
            shutil.copyfile(file, Path(self._scratch.name, file.name))
        self._open(Path(self._scratch.name, self.path.name))

    def _connect(self, url: URL) -> None:
        self._engine = create_engine(
            url,
            connect_args={"timeout": _LOCK_WAIT_SECONDS},
            json_deserializer=self._json,
            max_overflow=-1,  # Or writers that wait for the lock could take every connection.
        )
        event.listen(self._engine, "connect", _configure)
        event.listen(self._engine, "begin", _begin)
        self._engine_for = cache(lambda begin: self._engine.execution_options(begin=begin))

    @contextmanager
    def _transaction(self, kind: type[_Transaction], *begin: str) -> Iterator[_Transaction]:
        try:
            with (
                kind(self._engine_for(begin), expire_on_commit=False) as session,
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
    for statement in connection.get_execution_options()["begin"]:
        connection.exec_driver_sql(statement)
