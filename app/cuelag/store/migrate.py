"""Bringing a database up to date when a process starts."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager

from sqlalchemy import Connection, inspect

from cuelag.errors import CuelagError
from cuelag.resources import resource
from cuelag.store.database import Database

_LOCK = 0x6375656C6167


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
        if found == target:
            return target
        if found:
            check_known(found, "database")
            driver = connection.connection.driver_connection
            if isinstance(driver, sqlite3.Connection):
                with closing(
                    sqlite3.connect(f"{database.engine.url.database}.{found}.bak")
                ) as copy:
                    driver.backup(copy)
    with changing_tables(database) as connection:
        upgrade(connection, target)
    return target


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
