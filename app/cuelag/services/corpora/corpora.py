"""Corpora, and the documents in them."""

from dataclasses import dataclass
from datetime import datetime

from pydantic import BaseModel

from cuelag.documents import normalise_column, split_pair
from cuelag.errors import InputError, NotFoundError
from cuelag.readers.sources import clean_value
from cuelag.services.names import check_free
from cuelag.services.paging import EVERYTHING, Listing, Window, moment
from cuelag.services.site import Site
from cuelag.services.uses import Uses, check_unused, uses_of
from cuelag.store import Query, Session, documents, named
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
    """A document. `left_out` holds the character spans that count as neither cues nor lags.

    An edit that gives the `revision_id` that it started from never overwrites a newer edit.
    """

    id: str
    text: str
    metadata: dict[str, str]
    left_out: list[tuple[int, int]]
    word_count: int
    revision: int
    revision_id: int
    position: int


@dataclass(frozen=True)
class Filter:
    """Chooses documents: by words in their text or id, and by `column=value` pairs."""

    search: str = ""
    where: tuple[str, ...] = ()

    @property
    def description(self) -> str:
        """Which documents it chooses, in words."""
        conditions = [*self.where, *([f"the words “{self.search}”"] if self.search.strip() else [])]
        return f"the documents with {' and '.join(conditions)}" if conditions else "all documents"


def _view(row: CorpusRow) -> Corpus:
    shown = {name: getattr(row, name) for name in Corpus.model_fields}
    return Corpus.model_validate(shown | {"created_at": moment(row.created_at)})


def document_view(row: DocumentRow, text: str) -> StoredDocument:
    """A revision, with its text."""
    numbers = {
        name: getattr(row, name) for name in ("left_out", "word_count", "revision", "position")
    }
    return StoredDocument(id=row.key, text=text, metadata=row.fields, revision_id=row.id, **numbers)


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
        check_unused(session, row := named.get(session, CorpusRow, name))
        named.remove(session, row)
        documents.discard_unused_texts(session)


def uses_of_corpus(site: Site, name: str) -> Uses:
    """What keeps a corpus from being deleted."""
    with site.database.reading() as session:
        return uses_of(session, named.get(session, CorpusRow, name))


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
        column, value = split_pair(pair, corpus.columns)
        check_columns(corpus, column or "?")
        # An id is kept as it was given, and every other value with single spaces.
        values.append((column, value.strip() if column == "id" else clean_value(value)))
    return documents.matching(corpus.id, wanted.search.strip(), values)


def list_documents(
    site: Site, corpus: str, wanted: Filter | None = None, window: Window = EVERYTHING
) -> Listing[StoredDocument]:
    """A corpus's documents, in the order in which they were imported."""
    with site.database.reading() as session:
        query = chosen(named.get(session, CorpusRow, corpus), wanted or Filter())
        return documents.listed(session, query, window).map(lambda pair: document_view(*pair))


def count_documents(site: Site, corpus: str, wanted: Filter) -> int:
    """How many documents pass a filter."""
    with site.database.reading() as session:
        return documents.count(session, chosen(named.get(session, CorpusRow, corpus), wanted))


def document_row(session: Session, corpus: CorpusRow, key: str | int) -> DocumentRow:
    """The current revision with this id or, given a number, at this position."""
    if not (row := documents.find(session, corpus.id, key)):
        was_there = isinstance(key, int) and 0 <= key < corpus.next_position
        hint = " It was removed: see the corpus's history." if was_there else ""
        raise NotFoundError(f"The corpus {corpus.name!r} has no document {key!r}.{hint}")
    return row


def get_document(site: Site, corpus: str, key: str | int) -> StoredDocument:
    """One document."""
    with site.database.reading() as session:
        row = document_row(session, named.get(session, CorpusRow, corpus), key)
        return document_view(row, documents.text_of(session, row))
