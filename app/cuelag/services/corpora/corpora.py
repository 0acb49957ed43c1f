"""Corpora, and the documents in them."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from pydantic import BaseModel

from cuelag.documents import normalise_column
from cuelag.errors import ConflictError, InputError, NotFoundError
from cuelag.services.jobs.jobs import check_unused
from cuelag.services.names import check_free
from cuelag.services.paging import EVERYTHING, Listing, Window, moment
from cuelag.services.site import Site
from cuelag.store import Query, Session, documents, named, runs
from cuelag.store.tables import CorpusRow, DocumentRow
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
        return named.newest(session, CorpusRow, window).map(_view)


def delete_corpus(site: Site, name: str) -> None:
    """Delete a corpus and its documents. Lexicons that were learned from it stay."""
    with site.database.writing() as session:
        row = named.get(session, CorpusRow, name)
        check_unused(session, "corpus_id", row.id)
        refuse_if_run(runs.names_using(session, row), f"corpus {name!r}")
        named.remove(session, row)
        documents.discard_unused_texts(session)


def refuse_if_run(names: Sequence[str], what: str) -> None:
    """Refuse to delete `what` if any runs use it. `names` are some of those runs."""
    if names:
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


def chosen(corpus: CorpusRow, wanted: Filter) -> Query:
    """A query for the current revisions that pass a filter."""
    if "\0" in wanted.search + "".join(wanted.where):
        raise InputError("A search cannot hold a NUL character.")
    values = []
    for pair in wanted.where:
        column, equals, value = pair.partition("=")
        if not equals:
            raise InputError(f"A filter must look like speaker=Lincoln, not {pair!r}.")
        check_columns(corpus, column := normalise_column(column) or "?")
        values.append((column, value.strip()))
    return documents.matching(corpus.id, wanted.search.strip(), values)


def list_documents(
    site: Site, corpus: str, wanted: Filter | None = None, window: Window = EVERYTHING
) -> Listing[StoredDocument]:
    """A corpus's documents, in the order in which they were imported."""
    with site.database.reading() as session:
        query = chosen(named.get(session, CorpusRow, corpus), wanted or Filter())
        return documents.listed(session, query, window).map(lambda pair: document_view(*pair))


def document_row(session: Session, corpus: CorpusRow, key: str | int) -> DocumentRow:
    """The current revision with this id or, given a number, at this position."""
    if not (row := documents.find(session, corpus.id, key)):
        raise NotFoundError(f"The corpus {corpus.name!r} has no document {key!r}.")
    return row


def get_document(site: Site, corpus: str, key: str | int) -> StoredDocument:
    """One document."""
    with site.database.reading() as session:
        row = document_row(session, named.get(session, CorpusRow, corpus), key)
        return document_view(row, documents.text_of(session, row))


def delete_document(site: Site, corpus: str, key: str | int) -> None:
    """Delete a document, with all its revisions."""
    with site.database.writing() as session:
        owner = named.get(session, CorpusRow, corpus)
        key = document_row(session, owner, key).key
        check_unused(session, "corpus_id", owner.id)
        refuse_if_run(runs.names_using(session, owner, key), f"document {key!r}")
        documents.remove(session, owner, key)
