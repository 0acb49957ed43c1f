"""Documents and their revisions."""

import hashlib
from collections.abc import Iterator, Sequence
from typing import Any

from sqlalchemy import Select, insert, select, update
from sqlalchemy.orm import Session, aliased

from cuelag.documents import Document
from cuelag.store.tables import CorpusRow, DocumentRow, TextRow


def digest_of(text: str) -> str:
    """What tells one text from another."""
    return hashlib.sha256(text.encode()).hexdigest()[:32]


def current(corpus_id: int, *columns: Any) -> Select[*tuple[Any, ...]]:
    """A query for the current revisions in a corpus, in order."""
    chosen = select(*(columns or [DocumentRow])).select_from(DocumentRow)
    inside = chosen.where(DocumentRow.corpus_id == corpus_id, DocumentRow.is_current == True)  # noqa: E712
    return inside.order_by(DocumentRow.position)


def with_texts(
    session: Session, query: Select[*tuple[Any, ...]]
) -> Iterator[tuple[DocumentRow, Document]]:
    """The revisions that a query for `DocumentRow` finds, as documents."""
    joined = query.add_columns(TextRow.body).join(TextRow, TextRow.id == DocumentRow.text_id)
    for row, body in session.execute(joined, execution_options={"yield_per": 500}):
        yield row, Document(row.key, body, row.fields, tuple(map(tuple, row.left_out)))


def load(session: Session, query: Select[*tuple[Any, ...]]) -> tuple[list[int], list[Document]]:
    """The ids of some revisions, and their documents."""
    pairs = [(row.id, document) for row, document in with_texts(session, query)]
    return [row_id for row_id, _ in pairs], [document for _, document in pairs]


def stage(session: Session, job_id: int, items: Sequence[tuple[Document, int, int]]) -> None:
    """Write (document, position, revision) for each, where nobody sees them yet."""
    adding = insert(TextRow).returning(TextRow.id, sort_by_parameter_order=True)
    text_ids = session.scalars(adding, [{"body": document.text} for document, _, _ in items]).all()
    rows = [
        {
            "job_id": job_id,
            "key": document.id,
            "position": position,
            "revision": revision,
            "text_id": text_id,
            "digest": digest_of(document.text),
            "word_count": len(document.text.split()),
            "fields": dict(document.metadata),
            "left_out": document.left_out,
        }
        for (document, position, revision), text_id in zip(items, text_ids, strict=True)
    ]
    session.execute(insert(DocumentRow), rows)


def revise(session: Session, items: Sequence[tuple[DocumentRow, Any, Any]]) -> None:
    """Follow each (revision, metadata, left-out spans) with a new revision of the same text."""
    if not items:
        return
    session.execute(
        update(DocumentRow), [{"id": row.id, "is_current": False} for row, _, _ in items]
    )
    kept = ("corpus_id", "key", "position", "text_id", "digest", "word_count")
    rows = [
        {name: getattr(row, name) for name in kept}
        | {"revision": row.revision + 1, "fields": fields, "left_out": left_out}
        for row, fields, left_out in items
    ]
    session.execute(insert(DocumentRow), rows)


def reveal(session: Session, job_id: int, corpus: CorpusRow) -> None:
    """Make a job's documents the current revisions in `corpus`."""
    staged = aliased(DocumentRow)
    replaced = DocumentRow.key.in_(select(staged.key).where(staged.job_id == job_id))
    options = {"synchronize_session": False}
    retiring = update(DocumentRow).where(DocumentRow.corpus_id == corpus.id, replaced)
    session.execute(retiring.values(is_current=False), execution_options=options)
    showing = update(DocumentRow).filter_by(job_id=job_id).values(corpus_id=corpus.id, job_id=None)
    session.execute(showing, execution_options=options)
    recount(session, corpus)


def recount(session: Session, corpus: CorpusRow) -> None:
    """Bring a corpus's counts and columns up to date."""
    columns: dict[str, None] = {}
    documents = words = 0
    for fields, count in session.execute(
        current(corpus.id, DocumentRow.fields, DocumentRow.word_count)
    ):
        columns |= {name: None for name, value in fields.items() if value}
        documents, words = documents + 1, words + count
    corpus.document_count, corpus.word_count, corpus.columns = documents, words, list(columns)
