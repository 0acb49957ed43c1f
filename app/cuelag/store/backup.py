"""A whole database as a zip file, which either kind of database can take in.

It holds a manifest, and a file for each table with a line of JSON for each row.
"""

import base64
import json
import zipfile
from collections.abc import Iterator
from typing import IO, Any

from sqlalchemy import Connection, LargeBinary, MetaData, Table, func, insert, select

from cuelag.errors import ConflictError, InputError
from cuelag.progress import Progress
from cuelag.store.database import Database, batches
from cuelag.store.migrate import changing_tables, check_known, current_revision, upgrade
from cuelag.store.tables import Base

MANIFEST = "cuelag-backup.json"
# These are worth nothing a few minutes later.
_PASSING = ("alembic_version", "login_attempts")


def write(database: Database, stream: IO[bytes], progress: Progress) -> dict[str, int]:
    """Write a snapshot of a database that may be in use. Returns each table's number of rows."""
    counts: dict[str, int] = {}
    snapshot = {} if database.is_sqlite else {"isolation_level": "REPEATABLE READ"}
    with (
        database.engine.execution_options(**snapshot).connect() as connection,
        zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        tables = _tables(_reflect(connection))
        for table in tables:
            progress(len(counts) / len(tables), f"Copying {table.name}")
            few = 20 if _blobs(table) or table.name == "texts" else 2000
            query = select(table).order_by(*table.primary_key).execution_options(yield_per=few)
            counts[table.name] = 0
            with archive.open(f"{table.name}.jsonl", "w", force_zip64=True) as member:
                for row in connection.execute(query).mappings():
                    member.write(json.dumps(dict(row), default=_as_text).encode() + b"\n")
                    counts[table.name] += 1
        manifest = {"format": current_revision(connection), "rows": counts}
        archive.writestr(MANIFEST, json.dumps(manifest, indent=2))
    return counts


def read(database: Database, archive: zipfile.ZipFile, progress: Progress) -> dict[str, int]:
    """Fill an empty database, wholly or not at all. An older backup is migrated on the way."""
    manifest = json.loads(archive.read(MANIFEST))
    check_known(manifest["format"], "backup")
    with changing_tables(database) as connection:
        present = _reflect(connection)
        for table in _tables(present):
            if connection.scalar(select(1).select_from(table).limit(1)):
                raise ConflictError(
                    f"A backup is restored only into an empty database, and this one has "
                    f"{table.name}. Point CUELAG_HOME or CUELAG_DATABASE_URL at a new one."
                )
        present.drop_all(connection)
        upgrade(connection, manifest["format"])
        tables = _tables(_reflect(connection))
        for done, table in enumerate(tables):
            progress(done / len(tables), f"Restoring {table.name}")
            for batch in batches(_rows(archive, table), lambda pair: pair[1]):
                connection.execute(insert(table), [row for row, _ in batch])
            count = connection.scalar(select(func.count()).select_from(table))
            if count != manifest["rows"][table.name]:
                raise InputError(f"The backup's {table.name} are incomplete. Nothing was restored.")
            if not database.is_sqlite and (key := table.autoincrement_column) is not None:
                sequence = func.pg_get_serial_sequence(table.name, key.name)
                connection.execute(select(func.setval(sequence, func.max(key))))
        upgrade(connection)
    return dict(manifest["rows"])


def _reflect(connection: Connection) -> MetaData:
    """Our tables as they are. Another program's, in the same database, are left alone."""
    metadata = MetaData()
    ours = {*Base.metadata.tables, "alembic_version"}
    metadata.reflect(connection, only=lambda name, _: name in ours)
    return metadata


def _tables(metadata: MetaData) -> list[Table]:
    return [table for table in metadata.sorted_tables if table.name not in _PASSING]


def _blobs(table: Table) -> list[str]:
    return [column.name for column in table.columns if isinstance(column.type, LargeBinary)]


def _as_text(blob: bytes) -> str:
    return base64.b64encode(blob).decode()


def _rows(archive: zipfile.ZipFile, table: Table) -> Iterator[tuple[dict[str, Any], int]]:
    blobs = _blobs(table)
    with archive.open(f"{table.name}.jsonl") as member:
        for line in member:
            row = json.loads(line)
            decoded = {name: base64.b64decode(row[name]) for name in blobs if row[name] is not None}
            yield row | decoded, len(line)
