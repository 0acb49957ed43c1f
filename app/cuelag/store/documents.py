"""Documents and their revisions."""

import hashlib
from collections.abc import Generator, Sequence
from typing import Any

from sqlalchemy import delete, exists, insert, or_, select, update
from sqlalchemy.orm import Session, aliased

from cuelag.documents import Document
from cuelag.store import Query
from cuelag.store.paging import Listing, Window, listing
from cuelag.store.tables import CorpusRow, DocumentRow, ReferenceRow, TextRow

_IDS_PER_QUERY = 5000
NO_TEXT = ""
"""The digest of a document that came from an archive without its text."""


def digest_of(text: str) -> str:
    """A hash of a text, by which duplicates are found."""
    return hashlib.sha256(text.encode()).hexdigest()[:32]


def current(corpus_id: int, *columns: Any) -> Query:
    """A query for the current revisions in a corpus, in order."""
    chosen = select(*(columns or [DocumentRow])).select_from(DocumentRow)
    inside = chosen.where(DocumentRow.corpus_id == corpus_id, DocumentRow.is_current == True)  # noqa: E712
    return inside.order_by(DocumentRow.position)


def current_ids(session: Session, corpus_id: int) -> list[int]:
    """The ids of a corpus's current revisions, in order."""
    return list(session.scalars(current(corpus_id, DocumentRow.id)))


def find(session: Session, corpus_id: int, key: str | int) -> DocumentRow | None:
    """The current revision with this id or, given a number, at this position."""
    column = DocumentRow.position if isinstance(key, int) else DocumentRow.key
    return session.scalar(current(corpus_id).where(column == key)) if can_exist(key) else None


def can_exist(key: str | int) -> bool:
    """PostgreSQL refuses even to look for a larger number, or for a NUL."""
    return abs(key) < 2**31 if isinstance(key, int) else "\0" not in key


def text_of(session: Session, row: DocumentRow) -> str:
    """A revision's text."""
    return session.get_one(TextRow, row.text_id).body


def matching(corpus_id: int, words: str, values: Sequence[tuple[str, str]]) -> Query:
    """A query for the current revisions with `words` in their text or id, and with these values.

    `values` pairs a column with its value. An empty value also matches where the column is absent.
    """
    query = current(corpus_id)
    if words:
        text = select(TextRow.id).where(TextRow.id == DocumentRow.text_id).correlate(DocumentRow)
        found = text.where(TextRow.body.icontains(words, autoescape=True)).exists()
        query = query.where(or_(DocumentRow.key.icontains(words, autoescape=True), found))
    for column, value in values:
        cell = DocumentRow.key if column == "id" else DocumentRow.fields[column].as_string()
        query = query.where(cell == value if value else or_(cell.is_(None), cell == ""))
    return query


def references(lexicon_id: int) -> Query:
    """A query for the revisions that a lexicon was learned from, in order."""
    used = select(DocumentRow).join(ReferenceRow).filter_by(lexicon_id=lexicon_id)
    return used.order_by(DocumentRow.position)


def in_language(language: str, corpus_id: int | None, references_of: int | None) -> Query:
    """A query for a lexicon's references if its id is given, and else for current revisions."""
    query = select(DocumentRow).join(CorpusRow).filter_by(language=language)
    if references_of is None:
        query = query.where(DocumentRow.is_current)
    else:
        used = select(ReferenceRow.document_id).filter_by(lexicon_id=references_of)
        query = query.where(DocumentRow.id.in_(used))
    if corpus_id is not None:
        query = query.where(CorpusRow.id == corpus_id)
    return query.order_by(DocumentRow.id)


def _joined_to_texts(query: Query) -> Query:
    return query.add_columns(TextRow.body).join(TextRow, TextRow.id == DocumentRow.text_id)


def listed(session: Session, query: Query, window: Window) -> Listing[tuple[DocumentRow, str]]:
    """Some of the revisions that a query for `DocumentRow` finds, each with its text."""
    return listing(session, _joined_to_texts(query), window, lambda found: (found[0], found[1]))


def with_texts(
    session: Session, query: Query
) -> Generator[tuple[DocumentRow, Document], None, None]:
    """The revisions that a query for `DocumentRow` finds, as documents."""
    joined = _joined_to_texts(query)
    with session.execute(joined, execution_options={"yield_per": 500}) as found:
        for row, body in found:
            yield row, Document(row.key, body, row.fields, tuple(map(tuple, row.left_out)))


def load(session: Session, query: Query) -> tuple[list[int], list[Document]]:
    """The ids of some revisions, and their documents."""
    pairs = [(row.id, document) for row, document in with_texts(session, query)]
    return [row_id for row_id, _ in pairs], [document for _, document in pairs]


def by_id(session: Session, ids: Sequence[int]) -> dict[int, Document]:
    """Those of these revisions that still exist."""
    found: dict[int, Document] = {}
    for start in range(0, len(ids), _IDS_PER_QUERY):
        some = select(DocumentRow).where(DocumentRow.id.in_(ids[start : start + _IDS_PER_QUERY]))
        found.update(zip(*load(session, some), strict=True))
    return found


def stage(session: Session, job_id: int, items: Sequence[tuple[Document, int, int]]) -> None:
    """Write (document, position, revision) for each, hidden from users until `reveal`."""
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


def staged_ids(session: Session, job_id: int) -> Sequence[int]:
    """The ids of the revisions that a job has staged, in order."""
    query = select(DocumentRow.id).filter_by(job_id=job_id).order_by(DocumentRow.position)
    return session.scalars(query).all()


def mark_without_texts(session: Session, job_id: int) -> None:
    """Keep a job's staged revisions for a run's pages alone. They can never be measured again."""
    staged = update(DocumentRow).filter_by(job_id=job_id)
    session.execute(staged.values(is_current=False, digest=NO_TEXT))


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


def remove(session: Session, corpus: CorpusRow, key: str) -> None:
    """Delete a document with all its revisions."""
    session.execute(delete(DocumentRow).filter_by(corpus_id=corpus.id, key=key))
    discard_unused_texts(session)
    recount(session, corpus)


def discard_unused_texts(session: Session) -> None:
    """Remove the texts that no revision has."""
    session.execute(delete(TextRow).where(~exists().where(DocumentRow.text_id == TextRow.id)))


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
