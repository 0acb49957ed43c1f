"""Editing documents. An edit makes a new revision, so runs keep what they read."""

from collections.abc import Callable, Mapping, Sequence

from pydantic import BaseModel

from cuelag.documents import normalise_column
from cuelag.errors import InputError, LimitError
from cuelag.readers import Source, normalise_value
from cuelag.readers.epochs import Period, epochs_of, read_ranges
from cuelag.readers.sources import clean_text, clean_value
from cuelag.services.corpora.corpora import Filter, chosen, document_row
from cuelag.services.site import Site
from cuelag.store import Session, documents, named
from cuelag.store.tables import CorpusRow, DocumentRow, TextRow
from cuelag.text.transcripts import Transcript

Metadata = Mapping[str, str]


class Edited(BaseModel):
    """How many documents were chosen, how many changed, and how many got an empty value."""

    chosen: int
    changed: int
    left_empty: int


def set_metadata(site: Site, corpus: str, wanted: Filter, values: Metadata) -> Edited:
    """Give the chosen documents these values. An empty value clears a column."""
    tidy = {normalise_column(clean_value(k)): normalise_value(k, v) for k, v in values.items()}
    if not tidy:
        raise InputError("Give at least one column and its value.")
    if reserved := {"", "id", "text"} & set(tidy):
        raise InputError(f"A metadata column cannot be called {reserved.pop()!r}.")
    return _edit(site, corpus, wanted, lambda rows: [tidy] * len(rows))


def set_epochs(site: Site, corpus: str, by: Period | None, ranges: Source | str | None) -> Edited:
    """Fill the `epoch` column from the dates: by a period, or by a table of ranges."""
    if (by is None) == (ranges is None):
        raise InputError("Give either a period (year, quarter or month) or date ranges.")
    rule = by or read_ranges(ranges or "")
    return _edit(site, corpus, Filter(), lambda rows: [{"epoch": e} for e in epochs_of(rows, rule)])


def set_text(site: Site, corpus: str, key: str | int, text: str) -> Edited:
    """Correct a document's text. Other speakers' turns and stage directions are found anew."""
    if not (text := clean_text(text)).strip():
        raise InputError("The text is empty. To take the document out, delete it.")
    if len(text.encode()) > (limit := site.config.max_document_bytes):
        raise LimitError(f"The text is past the limit (max_document_bytes) of {limit:,} bytes.")
    with site.database.writing() as session:
        owner = named.get(session, CorpusRow, corpus)
        session.refresh(owner, with_for_update=True)
        row = document_row(session, owner, key)
        if changed := (digest := documents.digest_of(text)) != row.digest:
            left_out = Transcript(text, _speaker(row.fields)).left_out()
            documents.revise(session, [(row, row.fields, left_out)])
            session.add(body := TextRow(body=text))
            session.flush()
            new = document_row(session, owner, row.key)
            new.text_id, new.digest, new.word_count = body.id, digest, len(text.split())
            documents.recount(session, owner)
    return Edited(chosen=1, changed=int(changed), left_empty=0)


def _speaker(fields: Metadata) -> str:
    return fields.get("speaker") or fields.get("author") or ""


def _edit(
    site: Site, name: str, wanted: Filter, change: Callable[[list[Metadata]], Sequence[Metadata]]
) -> Edited:
    with site.database.writing() as session:
        corpus = named.get(session, CorpusRow, name)
        session.refresh(corpus, with_for_update=True)
        rows = session.scalars(chosen(corpus, wanted)).all()
        if not rows:
            raise InputError("No document matches, so nothing was changed.")
        changes = change([row.fields for row in rows])
        revised = [
            (row, fields, _left_out(session, row, fields))
            for row, values in zip(rows, changes, strict=True)
            if any(row.fields.get(column, "") != value for column, value in values.items())
            for fields in [{**row.fields, **values}]
        ]
        documents.revise(session, revised)
        documents.recount(session, corpus)
    empty = sum(not any(values.values()) for values in changes)
    return Edited(chosen=len(rows), changed=len(revised), left_empty=empty)


def _left_out(session: Session, row: DocumentRow, fields: Metadata) -> Sequence[Sequence[int]]:
    """Whose turns count follows the speaker, unless the import was told otherwise."""
    old, new = _speaker(row.fields), _speaker(fields)
    if old == new or not row.left_out:
        return row.left_out
    text = documents.text_of(session, row)
    by_default = list(map(list, Transcript(text, old).left_out())) == row.left_out
    return Transcript(text, new).left_out() if by_default else row.left_out
