"""A quick look at what an import would store."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from cuelag.documents import Document
from cuelag.errors import InputError, LimitError
from cuelag.readers.archives import Files, Member
from cuelag.readers.dates import AmbiguousDateError
from cuelag.readers.drafts import TablePreview
from cuelag.readers.entries import REFUSED, Entry
from cuelag.readers.formats import TABLES
from cuelag.readers.importing import Import
from cuelag.readers.options import ImportSettings, Limits
from cuelag.readers.sheets import load_tables
from cuelag.readers.sources import Source, opened

__all__ = ["Preview", "TablePreview", "preview"]

_DOCUMENTS = 5
_FILES = 10
_ROWS = 50
_LARGEST_TO_LOAD = 30 * 10**6


@dataclass(frozen=True)
class Preview:
    """The start of an import. `problems` are only those of the files and rows that were read.

    `files` counts the files that would be read. `sheet` names the metadata sheet, which may have
    been found among them. Each of `questions` is answered by setting `date_order`.
    """

    files: int
    tables: tuple[TablePreview, ...]
    sheet: str | None
    sheet_columns: tuple[str, ...]
    join_column: str | None
    documents: tuple[Document, ...]
    problems: tuple[Entry, ...]
    questions: tuple[str, ...]


def preview(
    sources: Iterable[Source],
    settings: ImportSettings | None = None,
    metadata: Source | None = None,
    limits: Limits | None = None,
) -> Preview:
    """Read the first rows of the first files. An unusable sheet is a problem, not an error."""
    settings, limits = settings or ImportSettings(), limits or Limits()
    files = Files(list(sources), limits, quick=True)
    found = files.survey()
    work = Import(files, found, settings, limits)
    entries = [item for item in found if isinstance(item, Entry)]
    questions: list[str] = []
    columns: tuple[str, ...] = ()
    try:
        work.open_sheet(metadata)
        work.check_sheet()
    except LimitError:
        raise
    except AmbiguousDateError as error:
        questions.append(str(error))
    except InputError as error:
        entries.append(Entry(metadata.name if metadata else "", None, "unreadable", str(error)))
        # The user needs the sheet's columns to choose the one to join by.
        with suppress(InputError):
            columns = load_tables(metadata, settings, limits)[0].columns if metadata else ()
    left = {True: _FILES, False: _FILES}
    for item in files:
        if isinstance(item, Member) and left[tabular := item.source.suffix in TABLES]:
            left[tabular] -= 1
            if _quick_to_read(item):
                entries += islice(work.entries(item), _ROWS)
    sheet = work.sheet
    return Preview(
        files=len(work.members),
        tables=tuple(work.drafter.tables),
        sheet=sheet.name if sheet else metadata.name if metadata else None,
        sheet_columns=sheet.table.columns if sheet else columns,
        join_column=sheet.column if sheet else None,
        documents=tuple(entry.document for entry in entries if entry.document)[:_DOCUMENTS],
        problems=tuple(entry for entry in entries if entry.status in REFUSED),
        questions=tuple(questions or work.drafter.questions.values()),
    )


def _quick_to_read(member: Member) -> bool:
    """CSV and JSON Lines are read a row at a time, and the other formats whole."""
    if TABLES.get(member.source.suffix) == "delimited" or member.source.suffix == ".jsonl":
        return True
    with suppress(InputError), opened(member.source) as stream:
        stream.seek(_LARGEST_TO_LOAD)
        return not stream.read(1)
    return True
