"""Opening the database, bringing it up to date, and transactions on it."""

import json
import os
import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar, cast

from filelock import FileLock, Timeout
from sqlalchemy import URL, Connection, event, inspect, text
from sqlalchemy.exc import DBAPIError
from sqlmodel import Session, create_engine

from arena.user_messages.errors import InputError, MachineError

SCHEMA = "0013"
"""The newest migration. Knowing it saves importing Alembic for every command."""

_LOCK_WAIT_SECONDS = 60
# The lock is taken first, since SQLite will not wait for it halfway through.
_BEGIN_WRITING = "PRAGMA query_only=OFF", "BEGIN IMMEDIATE"
_RESTORE = "restore it from a copy"
_FREE_SPACE = "free some space and run again: stored games are safe"
_OTHER_WRITER = "close the other program that is writing to it"
_PERMISSIONS = "check that you may write to it and to its folder"
_FIXES = {
    sqlite3.SQLITE_FULL: _FREE_SPACE,
    sqlite3.SQLITE_IOERR: _FREE_SPACE,
    sqlite3.SQLITE_BUSY: _OTHER_WRITER,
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
        self.is_read_only = path.exists() and not all(
            os.access(each, os.W_OK) for each in (path, path.parent)
        )
        if self.is_read_only:
            self._open_read_only()
        else:
            self._open(path)

    def reading(self) -> AbstractContextManager[Reading]:
        """A transaction that reads one unchanging snapshot. It neither waits for writers nor blocks them."""
        return self._transaction(Reading, "PRAGMA query_only=ON", "BEGIN")

    def writing(self) -> AbstractContextManager[Writing]:
        """A transaction whose changes are stored whole or not at all."""
        if self.is_read_only:
            raise MachineError(f"cannot change {self.path}: it is read-only; {_PERMISSIONS}")
        return self._writing()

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
        self._lock_file = path.with_suffix(".lock")
        self._connect(URL.create("sqlite", database=str(path)))
        # SQLite does not always wait its turn to switch a new file to WAL.
        is_new = not path.exists() or not path.stat().st_size
        with self._write_lock() if is_new else nullcontext():
            is_current = self._is_current()
        if not is_current:
            with self._writing() as session:
                self._migrate(session.connection())

    def _open_read_only(self) -> None:
        """Read the file where it is. Only an older release's is copied, since it has to be migrated.

        With no log beside it, SQLite would make one, unless it is told that the file cannot change.
        See https://www.sqlite.org/wal.html#read_only_databases.
        """
        has_log = self.path.with_name(f"{self.path.name}-wal").exists()
        query = {"uri": "true", "mode": "ro", "immutable": "0" if has_log else "1"}
        self._connect(URL.create("sqlite", database=self.path.resolve().as_uri(), query=query))
        if not self._is_current():
            self._scratch = TemporaryDirectory(prefix="spades-")
            self.copy_to(copy := Path(self._scratch.name, self.path.name))
            self._engine.dispose()
            self._open(copy)

    def _is_current(self) -> bool:
        with self.reading() as session:
            return _schema(session.connection()) == SCHEMA

    @contextmanager
    def _writing(self) -> Iterator[Writing]:
        with self._write_lock(), self._transaction(Writing, *_BEGIN_WRITING) as session:
            yield session

    def _write_lock(self) -> AbstractContextManager[object]:
        """The lock that keeps a write and a checkpoint apart, in all threads and processes.

        Before 3.51.3, SQLite can lose a commit when the two meet: https://www.sqlite.org/wal.html#walresetbug.
        It checkpoints inside COMMIT, after it has let the next writer in, so this lock is held until COMMIT
        returns. It also checkpoints when the last connection closes, but it locks the whole file for that.
        """
        try:
            return FileLock(self._lock_file).acquire(timeout=_LOCK_WAIT_SECONDS, poll_interval=0.005)
        except Timeout:
            raise MachineError(f"cannot use {self.path}: it is locked; {_OTHER_WRITER}") from None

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
