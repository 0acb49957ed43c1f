"""Documents and their revisions."""

import hashlib
from collections.abc import Generator, Iterator, Sequence
from typing import Any

from sqlalchemy import delete, exists, func, insert, or_, select, update
from sqlalchemy.orm import Session, aliased

from cuelag.documents import Document
from cuelag.store import Query
from cuelag.store.matching import Member, holds
from cuelag.store.paging import Listing, Window, listing
from cuelag.store.tables import CorpusRow, DocumentRow, ReferenceRow, TextRow
from cuelag.text.transcripts import count_words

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


def catalogue(session: Session, corpus_id: int) -> tuple[list[int], list[Document], list[int]]:
    """A corpus's current revisions: their ids, their documents without texts, and their words."""
    columns = (DocumentRow.id, DocumentRow.key, DocumentRow.fields, DocumentRow.word_count)
    rows = session.execute(current(corpus_id, *columns)).all()
    listed = [Document(key, "", fields) for _, key, fields, _ in rows]
    return [row.id for row in rows], listed, [row.word_count for row in rows]


def find(session: Session, corpus_id: int, key: str | int) -> DocumentRow | None:
    """The current revision with this id or, given a number, at this position."""
    column = DocumentRow.position if isinstance(key, int) else DocumentRow.key
    return session.scalar(current(corpus_id).where(column == key)) if can_exist(key) else None


def revision_of(session: Session, row: DocumentRow, revision_id: int) -> DocumentRow | None:
    """The revision with this id, if it is of the same document as `row`."""
    same = select(DocumentRow).filter_by(corpus_id=row.corpus_id, position=row.position)
    return session.scalar(same.filter_by(id=revision_id)) if can_exist(revision_id) else None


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
        found = text.where(holds(TextRow.body, words)).exists()
        query = query.where(or_(holds(DocumentRow.key, words), found))
    for column, value in values:
        cell = DocumentRow.key if column == "id" else Member(DocumentRow.fields, column)
        query = query.where(func.coalesce(cell, "") == value)
    return query


def count(session: Session, query: Query) -> int:
    """How many revisions a query finds."""
    return session.scalars(query.order_by(None).with_only_columns(func.count())).one()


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
    # SQLite numbers rows in the order given, but asked to prove it would take a statement a row.
    in_order = session.get_bind().dialect.name != "sqlite"
    adding = insert(TextRow).returning(TextRow.id, sort_by_parameter_order=in_order)
    texts = [{"body": document.text} for document, _, _ in items]
    found = session.connection().scalars(adding, texts).all()
    text_ids = found if in_order else sorted(found)
    rows = [
        {
            "job_id": job_id,
            "key": document.id,
            "position": position,
            "revision": revision,
            "text_id": text_id,
            "digest": digest_of(document.text),
            "word_count": count_words(document.text, document.left_out),
            "fields": dict(document.metadata),
            "left_out": document.left_out,
        }
        for (document, position, revision), text_id in zip(items, text_ids, strict=True)
    ]
    session.connection().execute(insert(DocumentRow), rows)


def staged_ids(session: Session, job_id: int) -> Sequence[int]:
    """The ids of the revisions that a job has staged, in order."""
    query = select(DocumentRow.id).filter_by(job_id=job_id).order_by(DocumentRow.position)
    return session.scalars(query).all()


def mark_without_texts(session: Session, job_id: int) -> None:
    """Keep a job's staged revisions for a run's pages alone. They can never be measured again."""
    staged = update(DocumentRow).filter_by(job_id=job_id)
    session.execute(staged.values(is_current=False, digest=NO_TEXT))


def staged_over(
    session: Session, job_id: int, corpus: CorpusRow
) -> list[tuple[DocumentRow, DocumentRow | None]]:
    """Each revision that a job has staged, with the current one that it will replace, if any."""
    held = aliased(DocumentRow)
    same = (held.corpus_id == corpus.id) & (held.key == DocumentRow.key) & (held.is_current == True)  # noqa: E712
    query = select(DocumentRow, held).outerjoin(held, same).where(DocumentRow.job_id == job_id)
    return [(row, old) for row, old in session.execute(query)]


def add_text(session: Session, text: str) -> dict[str, Any]:
    """Store a text, and return the columns of a revision that has it."""
    session.add(row := TextRow(body=text))
    session.flush()
    return {"text_id": row.id, "digest": digest_of(text)}


def discard_unused_texts(session: Session) -> None:
    """Remove the texts that no revision has."""
    session.execute(delete(TextRow).where(~exists().where(DocumentRow.text_id == TextRow.id)))


def metadata(session: Session, corpus_id: int) -> Iterator[dict[str, str]]:
    """The metadata of each current revision."""
    return iter(session.scalars(current(corpus_id, DocumentRow.fields)))


def recount(session: Session, corpus: CorpusRow) -> None:
    """Bring a corpus's counts and columns up to date."""
    columns: dict[str, None] = {}
    documents = words = 0
    for fields, length in session.execute(
        current(corpus.id, DocumentRow.fields, DocumentRow.word_count)
    ):
        columns |= {name: None for name, value in fields.items() if value}
        documents, words = documents + 1, words + length
    corpus.document_count, corpus.word_count, corpus.columns = documents, words, list(columns)
    last = select(func.max(DocumentRow.position) + 1).filter_by(corpus_id=corpus.id)
    corpus.next_position = max(corpus.next_position, session.scalar(last) or 0)
