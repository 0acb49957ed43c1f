"""A view of the database that refuses to read documents, for readers who may not see them.

Only `store.speeches` gets past the refusal, and it applies the `Disclosure` to all that it returns.
So a page that reads documents in any other way fails for such a reader, and leaks nothing.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import Connection
from sqlalchemy.orm import Session

from cuelag.exports.disclosure import FULL, WITHHELD, Disclosure
from cuelag.store.database import Database
from cuelag.store.tables import CodingTextRow, DocumentRow, SpeechRow, TextRow

_TABLES = "|".join(
    table.__tablename__ for table in (TextRow, DocumentRow, SpeechRow, CodingTextRow)
)
_WITHHELD_TABLES = re.compile(rf"\b({_TABLES})\b")  # Users' values are never part of a statement.


class WithheldError(RuntimeError):
    """A fault in cuelag: a query for documents that did not go through `store.speeches`."""


def withholding(database: Database) -> Database:
    """The same database, for a reader from whom the documents are withheld."""
    return database.view(_refuse_documents, disclosure=WITHHELD)


def disclosure_of(session: Session) -> Disclosure:
    """What a session's reader may see. The database's owner sees everything."""
    found: Disclosure = session.connection().get_execution_options().get("disclosure", FULL)
    return found


@contextmanager
def reading_documents(session: Session) -> Iterator[Disclosure]:
    """Allow queries for documents. The caller must apply the disclosure to what they find."""
    connection = session.connection().execution_options(applies_disclosure=True)
    try:
        yield disclosure_of(session)
    finally:
        connection.execution_options(applies_disclosure=False)


def _refuse_documents(connection: Connection, _cursor: object, statement: str, *_: object) -> None:
    allowed = connection.get_execution_options().get("applies_disclosure")
    if not allowed and (found := _WITHHELD_TABLES.search(statement)):
        raise WithheldError(f"The table {found[0]} is withheld. Read it through store.speeches.")
