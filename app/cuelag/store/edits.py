"""A corpus's history. An edit retires some revisions and makes others, and never changes one."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import ColumnElement, delete, exists, func, insert, or_, select, update
from sqlalchemy.orm import Session, aliased

from cuelag.store.database import batches
from cuelag.store.documents import discard_unused_texts, recount
from cuelag.store.paging import Listing, Window, listing
from cuelag.store.tables import CorpusRow, DocumentRow, EditRow, SpeechRow

_NOT_INHERITED = ("id", "is_current", "made_by", "retired_by")
_INHERITED = [c.name for c in DocumentRow.__table__.columns if c.name not in _NOT_INHERITED]


@dataclass(frozen=True)
class Revision:
    """What follows a document's latest revision: the columns of it that differ, or None to remove.

    A revision that follows a removed one brings its document back.
    """

    row: DocumentRow
    changes: dict[str, Any] | None = field(default_factory=dict)

    @property
    def fields(self) -> dict[str, str]:
        """The new metadata."""
        found: dict[str, str] = (self.changes or {}).get("fields", self.row.fields)
        return found


def record(session: Session, corpus: CorpusRow, edit: EditRow, items: Sequence[Revision]) -> None:
    """Add an edit to a corpus's history, and carry it out."""
    edit.corpus_id, edit.document_count = corpus.id, len(items)
    session.add(edit)
    session.flush()
    for batch in batches(items):
        held = DocumentRow.id.in_([item.row.id for item in batch]) & DocumentRow.is_current
        _retire(session, edit, held)
        rows = [
            {name: getattr(item.row, name) for name in _INHERITED}
            | {"revision": item.row.revision + 1, "made_by": edit.id, **item.changes}
            for item in batch
            if item.changes is not None
        ]
        if rows:
            session.execute(insert(DocumentRow), rows)
    recount(session, corpus)


def reveal(session: Session, job_id: int, corpus: CorpusRow, summary: str) -> None:
    """Make a job's documents the current revisions in `corpus`, as one edit."""
    count = session.scalar(select(func.count()).where(DocumentRow.job_id == job_id))
    if not count:
        return
    session.add(edit := EditRow(corpus_id=corpus.id, summary=summary, document_count=count))
    session.flush()
    staged = aliased(DocumentRow)
    replaced = DocumentRow.key.in_(select(staged.key).where(staged.job_id == job_id))
    _retire(session, edit, (DocumentRow.corpus_id == corpus.id) & DocumentRow.is_current & replaced)
    shown = {"corpus_id": corpus.id, "job_id": None, "made_by": edit.id}
    session.connection().execute(update(DocumentRow).filter_by(job_id=job_id).values(shown))
    recount(session, corpus)


def _retire(session: Session, edit: EditRow, which: ColumnElement[bool]) -> None:
    retiring = update(DocumentRow).where(which).values(is_current=False, retired_by=edit.id)
    session.connection().execute(retiring)


def newest(
    session: Session, corpus: CorpusRow, window: Window, position: int | None = None
) -> Listing[tuple[EditRow, int | None]]:
    """The edits of a corpus, or of its document at a position, each with the one that undid it."""
    later = aliased(EditRow)
    undoing = select(func.min(later.id)).where(later.corpus_id == corpus.id)
    undone_by = undoing.where(later.undoes == EditRow.id).scalar_subquery()
    query = select(EditRow, undone_by).where(EditRow.corpus_id == corpus.id)
    if position is not None:
        query = query.where(exists().where(_touched(EditRow.id), DocumentRow.position == position))
    return listing(session, query.order_by(EditRow.id.desc()), window, lambda r: (r[0], r[1]))


def last_import(session: Session, corpus: CorpusRow | None) -> tuple[float, int | None] | None:
    """What changes when a corpus gains an import, or another corpus takes its name."""
    if corpus is None:
        return None
    query = select(func.max(EditRow.id)).filter_by(corpus_id=corpus.id)
    return corpus.created_at, session.scalar(query.where(EditRow.summary.startswith("Import")))


def latest(session: Session, corpus: CorpusRow) -> int | None:
    """The id of a corpus's last edit."""
    return session.scalar(select(func.max(EditRow.id)).filter_by(corpus_id=corpus.id))


def find(session: Session, corpus: CorpusRow, edit_id: int) -> EditRow | None:
    """One of a corpus's edits."""
    query = select(EditRow).filter_by(corpus_id=corpus.id, id=edit_id)
    return session.scalar(query) if 0 < edit_id < 2**31 else None


def undone_by(session: Session, edit: EditRow) -> int | None:
    """The id of the edit that undid this one, if any did."""
    return session.scalar(select(EditRow.id).filter_by(corpus_id=edit.corpus_id, undoes=edit.id))


def _touched(edit_id: Any) -> ColumnElement[bool]:
    return or_(DocumentRow.made_by == edit_id, DocumentRow.retired_by == edit_id)


def steps(
    session: Session, edit: EditRow
) -> list[tuple[DocumentRow | None, DocumentRow | None, DocumentRow]]:
    """For each document that an edit touched: its revision before it, after it, and latest."""
    positions = select(DocumentRow.position).where(_touched(edit.id))
    query = select(DocumentRow).filter_by(corpus_id=edit.corpus_id)
    query = query.where(DocumentRow.position.in_(positions))
    rows = session.scalars(query.order_by(DocumentRow.is_current, DocumentRow.id)).all()
    before = {row.position: row for row in rows if row.retired_by == edit.id}
    after = {row.position: row for row in rows if row.made_by == edit.id}
    latest = {row.position: row for row in rows}
    return [(before.get(at), after.get(at), latest[at]) for at in sorted(latest)]


def _removed(corpus: CorpusRow) -> ColumnElement[bool]:
    """The revisions of the documents that a corpus no longer has."""
    kept = aliased(DocumentRow)
    present = select(kept.position).where(kept.corpus_id == corpus.id, kept.is_current)
    return (DocumentRow.corpus_id == corpus.id) & DocumentRow.position.not_in(present)


_UNREAD = ~exists().where(SpeechRow.document_id == DocumentRow.id)


def count_erasable(session: Session, corpus: CorpusRow) -> int:
    """How many removed documents have a revision that no run has read."""
    counting = select(func.count(DocumentRow.position.distinct()))
    return session.scalars(counting.where(_removed(corpus), _UNREAD)).one()


def erase_removed(session: Session, corpus: CorpusRow) -> None:
    """Delete removed documents, and the edits that touched no others. A run keeps what it read."""
    connection = session.connection()
    connection.execute(delete(DocumentRow).where(_removed(corpus), _UNREAD))
    discard_unused_texts(session)
    connection.execute(
        update(DocumentRow).where(_removed(corpus)).values(made_by=None, retired_by=None)
    )
    empty = (EditRow.document_count > 0) & ~exists().where(_touched(EditRow.id))
    connection.execute(delete(EditRow).where(EditRow.corpus_id == corpus.id, empty))
