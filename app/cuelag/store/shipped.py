"""Stored copies of the lexicon that comes with cuelag. A release may bring another build of it."""

from itertools import chain, count

from sqlalchemy import select
from sqlalchemy.orm import Session

from cuelag.lexicon.shipped import SHIPPED, shipped_digest
from cuelag.store import named
from cuelag.store.database import Database, take_turns
from cuelag.store.tables import LexiconRow


def set_earlier_aside(database: Database) -> None:
    """If another build has the shipped lexicon's name, rename it after its release."""
    with database.reading() as session:
        if not _earlier(session):
            return
    with database.writing() as session:
        take_turns(session, SHIPPED)
        if row := _earlier(session):
            wanted = f"{SHIPPED}-{row.shipped_with}"
            names = chain([wanted], (f"{wanted}-{number}" for number in count(2)))
            _rename(session, row, next(n for n in names if not named.find(session, LexiconRow, n)))


def take_back(session: Session) -> bool:
    """Give the name to a copy of this build that another release set aside, if there is one."""
    row = session.scalar(select(LexiconRow).filter_by(shipped_digest=shipped_digest()))
    if row:
        _rename(session, row, SHIPPED)
    return row is not None


def _earlier(session: Session) -> LexiconRow | None:
    row = named.find(session, LexiconRow, SHIPPED)
    return row if row and row.shipped_with and row.shipped_digest != shipped_digest() else None


def _rename(session: Session, row: LexiconRow, name: str) -> None:
    """The provenance of the lexicons that were edited from it goes on naming the right one."""
    old, new = (f"Edited from “{each}”" for each in (row.name, name))
    # An edit of an edit repeats its parent's provenance, and outlives that parent.
    for edited in session.scalars(select(LexiconRow).where(LexiconRow.id > row.id)):
        if edited.provenance.endswith(f"\n\n{row.provenance}"):
            edited.provenance = edited.provenance.replace(old, new)
    row.name = name
