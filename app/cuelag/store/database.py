"""Connections and transactions."""

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from typing import Any, TypeVar

from sqlalchemy import URL, Connection, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError
from sqlalchemy.orm import Session

from cuelag.errors import InputError

T = TypeVar("T")
Writing = Callable[[], AbstractContextManager[Session]]
"""Opens a transaction that commits when its block ends."""

_BATCH_BYTES = 4_000_000


class Database:
    """SQLite or PostgreSQL."""

    def __init__(self, address: str | URL) -> None:
        try:
            url = make_url(address)
        except (ArgumentError, ValueError) as error:
            raise InputError("CUELAG_DATABASE_URL is not a database URL.") from error
        options: dict[str, Any] = {
            "json_serializer": partial(json.dumps, ensure_ascii=False, allow_nan=False),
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
            url = url.set(drivername="postgresql+pg8000")
            self.engine = create_engine(url, pool_pre_ping=True, **options)
        else:
            raise InputError("CUELAG_DATABASE_URL must begin with sqlite:// or postgresql://.")
        self._writer = self.engine.execution_options(writes=True)

    def reading(self) -> Session:
        """A session for queries."""
        return Session(self.engine, expire_on_commit=False)

    @contextmanager
    def writing(self) -> Iterator[Session]:
        """A transaction that commits when the block ends."""
        with Session(self._writer, expire_on_commit=False) as session, session.begin():
            yield session


def batches(items: Iterable[T], size_of: Callable[[T], int]) -> Iterator[list[T]]:
    """Batches that are quick to write, so that no write keeps a heartbeat waiting."""
    batch, size = [], 0
    for item in items:
        batch.append(item)
        size += size_of(item) + 1000
        if size >= _BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _prepare_sqlite(connection: Any, _: object) -> None:
    connection.isolation_level = None
    for pragma in ("journal_mode = WAL", "synchronous = NORMAL", "foreign_keys = ON"):
        connection.execute(f"PRAGMA {pragma}")


def _begin_sqlite(connection: Connection) -> None:
    """Writers take the lock at once. Taking it after a read would lose concurrent updates."""
    writes = connection.get_execution_options().get("writes")
    connection.exec_driver_sql("BEGIN IMMEDIATE" if writes else "BEGIN")
