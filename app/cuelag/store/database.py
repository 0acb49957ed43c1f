"""Connections and transactions."""

import errno
import json
import ssl
import weakref
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from copy import copy
from functools import partial
from typing import Any, TypeVar

from pydantic_core import from_json
from sqlalchemy import URL, Connection, create_engine, event, func, make_url, select
from sqlalchemy.exc import ArgumentError, DBAPIError
from sqlalchemy.orm import Session

from cuelag.errors import InputError

T = TypeVar("T")
Writing = Callable[[], AbstractContextManager[Session]]
"""Opens a transaction that commits when its block ends."""

OUTAGES = (DBAPIError, OSError)
"""What a database that is down raises, or a disk that is full."""

_BATCH_BYTES = 4_000_000
_ROW_BYTES = 1000  # Writing any row takes about as long as writing this many bytes.
_CONNECT_SECONDS = 10
# How the system, SQLite and PostgreSQL each say that a disk is full.
_FULL = {
    "errno": (errno.ENOSPC, errno.EDQUOT),
    "sqlite_errorname": ("SQLITE_FULL", "SQLITE_IOERR_SHMSIZE"),
    "sqlstate": ("53100",),
}


class Database:
    """SQLite or PostgreSQL."""

    def __init__(self, address: str | URL) -> None:
        try:
            url = make_url(address)
        except (ArgumentError, ValueError) as error:
            raise InputError("CUELAG_DATABASE_URL is not a database URL.") from error
        options: dict[str, Any] = {
            "json_serializer": partial(json.dumps, ensure_ascii=False, allow_nan=False),
            "json_deserializer": from_json,
            "hide_parameters": True,
            "pool_size": 10,
            "max_overflow": 40,
        }
        self.is_sqlite = url.get_backend_name() == "sqlite"
        if self.is_sqlite:
            self.engine = create_engine(url, connect_args={"timeout": 60}, **options)
            event.listen(self.engine, "connect", _prepare_sqlite)
            event.listen(self.engine, "begin", _begin_sqlite)
        elif url.get_backend_name() in ("postgresql", "postgres"):
            # Prepared statements would fail behind a connection pooler, and after a migration.
            options["connect_args"] = _libpq_options(url) | {"prepare_threshold": None}
            url = url.set(drivername="postgresql+psycopg")
            self.engine = create_engine(url, pool_pre_ping=True, **options)
        else:
            raise InputError("CUELAG_DATABASE_URL must begin with sqlite:// or postgresql://.")
        self._writer = self.engine.execution_options(writes=True)
        # At the latest when Python exits. Only then is all of a SQLite database in its one file.
        weakref.finalize(self, self.engine.dispose)

    def view(self, check: Callable[..., None], **options: Any) -> "Database":
        """The same pool, with these execution options and a `check` before each statement."""
        view = copy(self)
        view.engine = self.engine.execution_options(**options)
        event.listen(view.engine, "before_cursor_execute", check)
        view._writer = view.engine.execution_options(writes=True)
        return view

    def reading(self) -> Session:
        """A session for queries."""
        return Session(self.engine, expire_on_commit=False)

    @contextmanager
    def writing(self, patience: float | None = None) -> Iterator[Session]:
        """A transaction that commits when the block ends.

        PostgreSQL ends it after `patience` seconds of silence, so that a frozen process cannot
        keep its locks.
        """
        with Session(self._writer, expire_on_commit=False) as session, session.begin():
            if patience and not self.is_sqlite:
                limit = f"idle_in_transaction_session_timeout = {round(patience * 1000)}"
                session.connection().exec_driver_sql(f"SET LOCAL {limit}")
            yield session


def take_turns(session: Session, name: str) -> None:
    """Wait for the other transactions that gave this name. SQLite's writers always take turns."""
    if session.get_bind().dialect.name == "postgresql":
        key = zlib.crc32(name.encode(errors="replace"))
        session.execute(select(func.pg_advisory_xact_lock(key)))


def is_full(error: BaseException) -> bool:
    """Whether a write failed for want of room on a disk."""
    cause = getattr(error, "orig", error)
    return any(getattr(cause, name, None) in codes for name, codes in _FULL.items())


def cause_of(error: BaseException) -> str:
    """What the database said, without the statement or its values."""
    cause = error.orig if isinstance(error, DBAPIError) and error.orig else error
    said = str(cause).partition("\n")[0]  # PostgreSQL's further lines may quote the row.
    return f"the disk is full ({said}). Make room, and try again." if is_full(error) else said


def within(session: Session) -> Writing:
    """For a writer that opens its own transactions, to make them all part of this one."""

    @contextmanager
    def writing() -> Iterator[Session]:
        yield session
        session.flush()

    return writing


def batches(
    items: Iterable[T], size_of: Callable[[T], int] | None = None, enough: int = _BATCH_BYTES
) -> Iterator[list[T]]:
    """Batches that are quick to write, so that no write keeps a heartbeat waiting.

    `size_of` gives the bytes of an item's large values, if it has any. A batch ends at `enough`.
    """
    batch, size = [], 0
    for item in items:
        batch.append(item)
        size += _ROW_BYTES + (size_of(item) if size_of else 0)
        if size >= enough:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _libpq_options(url: URL) -> dict[str, Any]:
    """Our defaults for libpq, under the URL's own options.

    By itself libpq ignores the host's name when given only `sslrootcert`, and trusts no
    authority when given only `verify-full`.
    """
    defaults: dict[str, Any] = {
        "application_name": "cuelag",
        "client_encoding": "UTF8",
        "connect_timeout": _CONNECT_SECONDS,
    }
    if url.query.get("sslmode") == "verify-full":
        # The OpenSSL inside psycopg's wheel may not know where this system keeps its authorities.
        defaults["sslrootcert"] = ssl.get_default_verify_paths().cafile or "system"
    checked = {"sslmode": "verify-full"} if "sslrootcert" in url.query else {}
    return {**defaults, **url.query, **checked}


def _prepare_sqlite(connection: Any, _: object) -> None:
    connection.isolation_level = None
    for pragma in ("journal_mode = WAL", "synchronous = NORMAL", "foreign_keys = ON"):
        connection.execute(f"PRAGMA {pragma}")


def _begin_sqlite(connection: Connection) -> None:
    """Writers take the lock at once. Taking it after a read would lose concurrent updates."""
    writes = connection.get_execution_options().get("writes")
    connection.exec_driver_sql("BEGIN IMMEDIATE" if writes else "BEGIN")
