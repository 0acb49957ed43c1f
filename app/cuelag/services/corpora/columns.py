"""Edits of whole columns: renaming one, taking the dates from one, and merging spellings."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache

from pydantic import BaseModel

from cuelag.documents import normalise_column, spelling_key
from cuelag.errors import InputError
from cuelag.readers.dates import AmbiguousDateError, DateOrder, Dates, is_date_column
from cuelag.services.corpora.corpora import check_columns
from cuelag.services.corpora.editing import column_name
from cuelag.services.corpora.revising import Edited, Metadata, editor_of
from cuelag.services.site import Site
from cuelag.store import documents, edits, named
from cuelag.store.tables import CorpusRow


class Spellings(BaseModel):
    """Values of a column that differ only in case or spacing, the commonest first."""

    column: str
    documents: dict[str, int]


def rename_column(
    site: Site,
    corpus: str,
    column: str,
    name: str,
    keep: bool = False,
    date_order: DateOrder = "auto",
    preview: bool = False,
) -> Edited:
    """Move a column's values to another name or, with `keep`, copy them.

    Under a date's name they are read as dates. One that is no date stays where it is.
    """
    old, new = normalise_column(column), column_name(name)
    with editor_of(site, corpus, preview) as editor:
        check_columns(editor.corpus, old or "?")
        if old in ("id", new):
            raise InputError(f"The column {old!r} cannot be renamed {new!r}.")
        rows = [row for row in editor.rows() if row.fields.get(old)]
        values = {row.fields[old]: row.fields[old] for row in rows}
        moved = _as_dates(list(values), date_order) if is_date_column(new) else values
        if not moved:
            raise InputError(f"No value of {old!r} is a date: one is {next(iter(values))!r}.")
        stay = [row.fields[old] for row in rows if row.fields[old] not in moved]
        wanted = [
            (row, _moved(row.fields, old, new, moved[row.fields[old]], keep))
            for row in rows
            if row.fields[old] in moved
        ]
        return editor.finish(
            f"Copy the column {old} to {new}" if keep else f"Rename the column {old} to {new}",
            editor.with_metadata(wanted),
            chosen=len(rows),
            overwritten=sum(
                row.fields.get(new, "") not in ("", fields[new]) for row, fields in wanted
            ),
            notes=[f"Values that are no date, such as {value!r}, stay in {old}: {len(stay):,}."]
            if (value := next(iter(stay), None))
            else [],
        )


def _as_dates(values: Sequence[str], order: DateOrder) -> dict[str, str]:
    """The values that are dates, each with its ISO form."""
    dates, found = Dates(lambda _: values, order), {}
    for value in values:
        try:
            found[value] = dates.read("date", value)
        except AmbiguousDateError:
            raise
        except InputError:
            continue
    return {value: day for value, day in found.items() if day}


def _moved(fields: Metadata, old: str, new: str, value: str, keep: bool) -> dict[str, str]:
    """A renamed column keeps its place among the others."""
    renamed = {name if keep or name != old else new: held for name, held in fields.items()}
    return renamed | {new: value}


def spellings_in(metadata: Iterable[Metadata]) -> list[Spellings]:
    """Each set of values that differ only in case or spacing."""
    alike: defaultdict[tuple[str, str], dict[str, int]] = defaultdict(dict)
    for (column, value), count in Counter(p for row in metadata for p in row.items()).most_common():
        alike[column, spelling_key(value)][value] = count
    return [
        Spellings(column=column, documents=counts)
        for (column, _), counts in sorted(alike.items())
        if len(counts) > 1
    ]


def list_spellings(site: Site, corpus: str) -> list[Spellings]:
    """The values of a corpus that would make two groups where one may be meant."""
    with site.database.reading() as session:
        row = named.get(session, CorpusRow, corpus)
        version = edits.latest(session, row), row.document_count
    return _spellings_of(site, row.id, version)


@lru_cache(maxsize=32)
def _spellings_of(site: Site, corpus_id: int, _version: object) -> list[Spellings]:
    """Cached, since it reads every document's metadata and each view of a corpus needs it."""
    with site.database.reading() as session:
        return spellings_in(documents.metadata(session, corpus_id))


def merge_spellings(
    site: Site, corpus: str, keep: Sequence[tuple[str, str]] | None = None, preview: bool = False
) -> Edited:
    """Merge values that differ only in case or spacing.

    `keep` pairs a column with a spelling to merge into. With none, all go to the commonest.
    """
    with editor_of(site, corpus, preview) as editor:
        rows = editor.rows()
        merged = _merged(spellings_in(row.fields for row in rows), keep)
        revisions = editor.with_metadata(
            (row, {column: merged.get((column, v), v) for column, v in row.fields.items()})
            for row in rows
        )
        columns = ", ".join(dict.fromkeys(column for column, _ in merged)) or "no column"
        return editor.finish(f"Merge spellings in {columns}", revisions, chosen=len(rows))


def _merged(
    found: Sequence[Spellings], keep: Sequence[tuple[str, str]] | None
) -> dict[tuple[str, str], str]:
    """The spelling that each (column, value) takes."""
    if keep is None:
        return {(s.column, value): next(iter(s.documents)) for s in found for value in s.documents}
    sets = {(each.column, spelling_key(next(iter(each.documents)))): each for each in found}
    merged: dict[tuple[str, str], str] = {}
    for column, kept in ((normalise_column(column), value) for column, value in keep):
        if not (each := sets.get((column, spelling_key(kept)))) or kept not in each.documents:
            raise InputError(f"{kept!r} is not one of several spellings in {column!r}.")
        merged |= {(column, value): kept for value in each.documents}
    return merged
