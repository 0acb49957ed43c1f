"""Corpora, and the documents in them."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from pydantic import BaseModel
from sqlalchemy import Select, delete, or_, select
from sqlalchemy.orm import Session

from cuelag.documents import normalise_column
from cuelag.errors import ConflictError, InputError, NotFoundError
from cuelag.services.jobs.jobs import check_unused
from cuelag.services.names import check_free
from cuelag.services.paging import EVERYTHING, Listing, Window, listing, moment
from cuelag.services.site import Site
from cuelag.store import documents, named
from cuelag.store.jobs import discard_unused_texts
from cuelag.store.tables import CorpusRow, DocumentRow, RunRow, SpeechRow, TextRow
from cuelag.text.languages import check_language


class Corpus(BaseModel):
    """A named set of documents, and their metadata columns."""

    name: str
    language: str
    document_count: int
    word_count: int
    columns: list[str]
    created_at: datetime


class StoredDocument(BaseModel):
    """A document. `left_out` holds the character spans that count as neither cues nor lags."""

    id: str
    text: str
    metadata: dict[str, str]
    left_out: list[tuple[int, int]]
    word_count: int
    revision: int
    position: int


@dataclass(frozen=True)
class Filter:
    """Chooses documents: by words in their text or id, and by `column=value` pairs."""

    search: str = ""
    where: tuple[str, ...] = ()


def _view(row: CorpusRow) -> Corpus:
    shown = {name: getattr(row, name) for name in Corpus.model_fields}
    return Corpus.model_validate(shown | {"created_at": moment(row.created_at)})


def document_view(row: DocumentRow, text: str) -> StoredDocument:
    """A revision, with its text."""
    numbers = {
        name: getattr(row, name) for name in ("left_out", "word_count", "revision", "position")
    }
    return StoredDocument(id=row.key, text=text, metadata=row.fields, **numbers)


def create_corpus(site: Site, name: str, language: str = "en") -> Corpus:
    """An empty corpus."""
    check_language(language)
    with site.database.writing() as session:
        check_free(session, CorpusRow, name)
        session.add(CorpusRow(name=name, language=language))
    return get_corpus(site, name)


def get_corpus(site: Site, name: str) -> Corpus:
    """The corpus of that name."""
    with site.database.reading() as session:
        return _view(named.get(session, CorpusRow, name))


def list_corpora(site: Site, window: Window = EVERYTHING) -> Listing[Corpus]:
    """The corpora, newest first."""
    with site.database.reading() as session:
        query = select(CorpusRow).order_by(CorpusRow.id.desc())
        return listing(session, query, window, lambda row: _view(row[0]))


def delete_corpus(site: Site, name: str) -> None:
    """Delete a corpus and its documents. Lexicons that were learned from it stay."""
    with site.database.writing() as session:
        row = named.get(session, CorpusRow, name)
        check_unused(session, "corpus_id", row.id)
        refuse_if_run(session, select(RunRow.name).filter_by(corpus_id=row.id), f"corpus {name!r}")
        session.execute(delete(CorpusRow).filter_by(id=row.id))
        discard_unused_texts(session)


def refuse_if_run(session: Session, runs: Select[*tuple[Any, ...]], what: str) -> None:
    """What a run uses cannot be deleted under it."""
    if names := session.scalars(runs.distinct().limit(5)).all():
        listed = ", ".join(map(repr, names))
        raise ConflictError(f"The {what} is used by the run {listed}. Delete that first.")


def check_columns(corpus: CorpusRow, *columns: str | None) -> None:
    """Refuse, before any job starts, a corpus that is empty or lacks one of these columns."""
    if not corpus.document_count:
        raise InputError(f"The corpus {corpus.name!r} has no documents. Import some first.")
    for column in filter(None, columns):
        if normalise_column(column) not in ("id", *corpus.columns):
            raise InputError(
                f"The corpus {corpus.name!r} has no column {column!r}. Its columns are "
                f"{', '.join(['id', *corpus.columns])}."
            )


def chosen(corpus: CorpusRow, wanted: Filter) -> Select[*tuple[Any, ...]]:
    """A query for the current revisions that pass a filter."""
    query = documents.current(corpus.id)
    if "\0" in wanted.search + "".join(wanted.where):
        raise InputError("A search cannot hold a NUL character.")
    if words := wanted.search.strip():
        text = select(TextRow.id).where(TextRow.id == DocumentRow.text_id).correlate(DocumentRow)
        found = text.where(TextRow.body.icontains(words, autoescape=True)).exists()
        query = query.where(or_(DocumentRow.key.icontains(words, autoescape=True), found))
    for pair in wanted.where:
        column, equals, value = pair.partition("=")
        if not equals:
            raise InputError(f"A filter must look like speaker=Lincoln, not {pair!r}.")
        check_columns(corpus, column := normalise_column(column) or "?")
        cell = DocumentRow.key if column == "id" else DocumentRow.fields[column].as_string()
        query = query.where(
            cell == value.strip() if value.strip() else or_(cell.is_(None), cell == "")
        )
    return query


def list_documents(
    site: Site, corpus: str, wanted: Filter | None = None, window: Window = EVERYTHING
) -> Listing[StoredDocument]:
    """A corpus's documents, in the order in which they were imported."""
    with site.database.reading() as session:
        query = chosen(named.get(session, CorpusRow, corpus), wanted or Filter())
        query = query.add_columns(TextRow.body).join(TextRow, TextRow.id == DocumentRow.text_id)
        return listing(session, query, window, lambda row: document_view(*row))


def document_row(session: Session, corpus: CorpusRow, key: str | int) -> DocumentRow:
    """The current revision with this id or, given a number, at this position."""
    column = DocumentRow.position if isinstance(key, int) else DocumentRow.key
    possible = abs(key) < 2**31 if isinstance(key, int) else "\0" not in key
    row: DocumentRow | None = None
    if not (
        possible and (row := session.scalar(documents.current(corpus.id).where(column == key)))
    ):
        raise NotFoundError(f"The corpus {corpus.name!r} has no document {key!r}.")
    return row


def get_document(site: Site, corpus: str, key: str | int) -> StoredDocument:
    """One document."""
    with site.database.reading() as session:
        row = document_row(session, named.get(session, CorpusRow, corpus), key)
        return document_view(row, session.get_one(TextRow, row.text_id).body)


def delete_document(site: Site, corpus: str, key: str | int) -> None:
    """Delete a document, with all its revisions."""
    with site.database.writing() as session:
        owner = named.get(session, CorpusRow, corpus)
        key = document_row(session, owner, key).key
        check_unused(session, "corpus_id", owner.id)
        runs = select(RunRow.name).filter_by(corpus_id=owner.id).join(SpeechRow).filter_by(key=key)
        refuse_if_run(session, runs, f"document {key!r}")
        session.execute(delete(DocumentRow).filter_by(corpus_id=owner.id, key=key))
        discard_unused_texts(session)
        documents.recount(session, owner)
