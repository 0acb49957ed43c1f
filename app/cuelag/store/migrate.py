"""Bringing a database up to date when a process starts."""

import logging
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from sqlalchemy import Connection, inspect

from cuelag.errors import CuelagError
from cuelag.resources import resource
from cuelag.store.database import Database

_LOCK = 0x6375656C6167

log = logging.getLogger(__name__)


def revisions() -> list[str]:
    """The migrations in order. Each file's name begins with its number."""
    return sorted(path.name[:4] for path in (resource("migrations") / "versions").glob("0*.py"))


def current_revision(connection: Connection) -> str | None:
    """The last migration that was applied."""
    if not inspect(connection).has_table("alembic_version"):
        return None
    return connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()


def check_known(revision: str, what: str) -> None:
    """Refuse a database or a backup that a newer release wrote."""
    if revision not in revisions():
        raise CuelagError(
            f"The {what} was written by a newer cuelag (format {revision}; this one knows up to "
            f"{revisions()[-1]}). Upgrade cuelag. Nothing was changed."
        )


def migrate(database: Database, target: str | None = None) -> str:
    """Apply the missing migrations, and return the last. A SQLite file is copied first."""
    target = target or revisions()[-1]
    with database.engine.connect() as connection:
        found = current_revision(connection)
        if not database.is_sqlite:
            _check_encoding(connection, is_new=not found)
        if found == target:
            return target
        if found:
            check_known(found, "database")
            driver = connection.connection.driver_connection
            if isinstance(driver, sqlite3.Connection):
                file = Path(database.engine.url.database or "")
                (kept := Path(f"{file}.{found}.bak")).touch(file.stat().st_mode)
                with closing(sqlite3.connect(kept)) as copy:
                    driver.backup(copy)
    with changing_tables(database) as connection:
        upgrade(connection, target)
    return target


def _check_encoding(connection: Connection, is_new: bool) -> None:
    """Refuse a database that could not hold every text. One that is in use must still open."""
    if (encoding := connection.exec_driver_sql("SHOW server_encoding").scalar()) != "UTF8":
        advice = (
            f"The PostgreSQL database has the encoding {encoding}, and cuelag needs UTF8. Make "
            "another with `createdb --encoding UTF8 --locale C --template template0 NAME`"
        )
        if is_new:
            raise CuelagError(f"{advice}.")
        log.warning("%s, and move there with `cuelag backup` and `cuelag restore`.", advice)


@contextmanager
def changing_tables(database: Database) -> Iterator[Connection]:
    """One transaction in which to change tables, while no other process does."""
    with database.engine.connect().execution_options(writes=True) as connection:
        driver = connection.connection.driver_connection
        if isinstance(driver, sqlite3.Connection):
            # With foreign keys on, rebuilding a table would delete its children's rows.
            driver.execute("PRAGMA foreign_keys = OFF")
        try:
            with connection.begin():
                if not database.is_sqlite:
                    connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_LOCK})")
                yield connection
                if (
                    database.is_sqlite
                    and connection.exec_driver_sql("PRAGMA foreign_key_check").first()
                ):
                    raise CuelagError("The change would break a reference, and was undone.")
        finally:
            connection.invalidate()


def upgrade(connection: Connection, target: str = "head") -> None:
    """Apply the migrations up to `target`, inside `changing_tables`."""
    from alembic import command  # Slow to import, and seldom needed.
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(resource("migrations")).replace("%", "%%"))
    command.upgrade(config, target)
