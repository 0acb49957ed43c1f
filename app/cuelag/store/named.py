"""Finding things by the names that users gave them."""

from typing import TypeVar

from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from cuelag.errors import NotFoundError
from cuelag.store.paging import Listing, Window, listing
from cuelag.store.tables import CodingRow, CorpusRow, HypothesesRow, LexiconRow, RunRow

Named = TypeVar("Named", CorpusRow, LexiconRow, RunRow, HypothesesRow, CodingRow)

NOUNS = {
    CorpusRow: "corpus",
    LexiconRow: "lexicon",
    RunRow: "run",
    HypothesesRow: "set of hypotheses",
    CodingRow: "coding",
}


def find(session: Session, table: type[Named], name: str) -> Named | None:
    """The row of that name, if there is one."""
    if not name.isprintable():  # No name is, and PostgreSQL refuses even to look for a NUL.
        return None
    return session.scalar(select(table).where(table.name == name))


def get(session: Session, table: type[Named], name: str) -> Named:
    """The row of that name."""
    if row := find(session, table, name):
        return row
    known = session.scalars(
        select(table.name).where(table.name.is_not(None)).order_by(table.id.desc()).limit(8)
    )
    listing = ", ".join(map(repr, known))
    hint = f"The latest are {listing}." if listing else "There are none yet."
    raise NotFoundError(f"There is no {NOUNS[table]} called {name!r}. {hint}")


def newest(session: Session, table: type[Named], window: Window) -> Listing[Named]:
    """The rows that have a name, newest first."""
    query = select(table).where(table.name.is_not(None)).order_by(table.id.desc())
    return listing(session, query, window, lambda found: found[0])


def reveal(session: Session, table: type[LexiconRow | RunRow], row_id: int, name: str) -> None:
    """Give its name to what a job has staged, so that users can find it."""
    session.execute(update(table).filter_by(id=row_id).values(name=name, job_id=None))


def remove(session: Session, row: Named) -> None:
    """Delete a row. The database deletes its parts."""
    session.execute(delete(type(row)).filter_by(id=row.id))
