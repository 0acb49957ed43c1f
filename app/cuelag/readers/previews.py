"""What an import would store, before it does."""

from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from cuelag.documents import Document
from cuelag.errors import InputError, LimitError
from cuelag.readers.archives import Files, Member
from cuelag.readers.dates import AmbiguousDateError
from cuelag.readers.drafts import TablePreview
from cuelag.readers.entries import REFUSED, Entry, is_routine
from cuelag.readers.formats import TABLES
from cuelag.readers.importing import Import
from cuelag.readers.options import ImportSettings, Limits
from cuelag.readers.sheets import load_tables
from cuelag.readers.sources import Source, opened
from cuelag.readers.voices import Voice
from cuelag.text.transcripts import count_words

__all__ = ["Preview", "TablePreview", "preview"]

_DOCUMENTS = 5
_ENTRIES = 100
_VOICES = 40
# About two seconds of reading. Each entry costs as much as this many characters besides its text.
_CHARACTERS = 12 * 10**6
_CHARACTERS_AN_ENTRY = 600
_LARGEST_TO_LOAD = 30 * 10**6


@dataclass(frozen=True)
class Changes:
    """How many files and rows would be added, replace a document, be skipped or be refused."""

    added: int = 0
    replaced: int = 0
    skipped: int = 0
    refused: int = 0


@dataclass(frozen=True)
class Preview:
    """An import's first `documents`, their counted `words`, and its first `problems` and `notes`.

    `files` counts the files that would be read. `sheet` names the metadata sheet, which may have
    been found among them. Each of `questions` is answered by setting `date_order`. `debates`
    counts the texts in which several speakers' words would count as one's. Unless it is
    `complete`, only the start was read, and later files were only looked up by name.
    """

    files: int
    tables: tuple[TablePreview, ...]
    sheet: str | None
    sheet_columns: tuple[str, ...]
    join_column: str | None
    documents: tuple[Document, ...]
    problems: tuple[Entry, ...]
    questions: tuple[str, ...]
    words: tuple[int, ...] = ()
    notes: tuple[Entry, ...] = ()
    problem_count: int = 0
    changes: Changes = Changes()
    complete: bool = True
    cast: tuple[Voice, ...] = ()
    debates: int = 0
    encodings: tuple[str, ...] = ()


def preview(
    sources: Iterable[Source],
    settings: ImportSettings | None = None,
    metadata: Source | None = None,
    limits: Limits | None = None,
    stored: Sequence[Document] = (),
    judge: Callable[[Entry], Entry] = lambda entry: entry,
) -> Preview:
    """Read as much as takes a moment. An unusable sheet is a problem, not an error.

    `stored` is as for `read`, and `judge` says what a corpus would make of each entry.
    """
    settings, limits = settings or ImportSettings(), limits or Limits()
    files = Files(list(sources), limits, quick=True)
    work = Import(files, files.survey(), settings, limits, stored if metadata else ())
    entries: list[Entry] = []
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
    reading = _Reading(work, files)
    with suppress(AmbiguousDateError):
        entries += map(judge, reading.entries())
    sheet = work.sheet
    documents = [e.document for e in entries if e.document and e.status != "unreadable"][
        :_DOCUMENTS
    ]
    problems = [entry for entry in entries if entry.status in REFUSED]
    notes = [e for e in entries if e.status not in REFUSED and not is_routine(e.reason)]
    cast = sorted(work.voices.cast.values(), key=lambda voice: -voice.words)
    return Preview(
        files=len(work.members),
        tables=tuple(work.drafter.tables),
        sheet=sheet.name if sheet else metadata.name if metadata else None,
        sheet_columns=sheet.table.columns if sheet else columns,
        join_column=sheet.column if sheet else None,
        documents=tuple(documents),
        problems=tuple(replace(entry, document=None) for entry in problems[:_ENTRIES]),
        questions=tuple(questions or work.drafter.questions.values()),
        words=tuple(count_words(document.text, document.left_out) for document in documents),
        notes=tuple(replace(entry, document=None) for entry in notes[:_ENTRIES]),
        problem_count=len(problems),
        changes=Changes(**Counter(filter(None, map(_change, entries)))),
        complete=reading.complete,
        cast=tuple(cast[:_VOICES]),
        debates=work.voices.debates,
        encodings=tuple(sorted(work.drafter.encodings)),
    )


def _change(entry: Entry) -> str | None:
    if entry.status == "duplicate":
        return "skipped"
    if entry.status in ("empty", "unreadable"):
        return "refused"
    return None if not entry.document else "replaced" if entry.replaces else "added"


class _Reading:
    """An import's entries. Past the allowance, a file is only looked up in the sheet."""

    def __init__(self, work: Import, files: Files) -> None:
        self._work, self._files, self._left = work, files, _CHARACTERS
        self.complete = True

    def entries(self) -> Iterator[Entry]:
        unread_rows = False
        yield from self._work.described()
        for item in self._files:
            if isinstance(item, Entry):
                yield item
            elif self._left > 0 and _quick_to_read(item):
                self._left -= min(item.size, _CHARACTERS) // 10
                unread_rows |= yield from self._within_allowance(item)
            else:
                self.complete = False
                unread_rows |= item.source.suffix in TABLES
                yield from self._work.looked_up(item)
        if self._work.sheet and not unread_rows:
            yield from self._work.sheet.entries()

    def _within_allowance(self, member: Member) -> Generator[Entry, None, bool]:
        """A file's first entries. Returns whether it has more."""
        for entry in self._work.entries(member):
            if self._left <= 0 and entry.row is not None:
                self.complete = False
                return True
            self._left -= _CHARACTERS_AN_ENTRY + (len(entry.document.text) if entry.document else 0)
            yield entry
        return False


def _quick_to_read(member: Member) -> bool:
    """CSV and JSON Lines are read a row at a time, and the other formats whole."""
    if TABLES.get(member.source.suffix) == "delimited" or member.source.suffix == ".jsonl":
        return True
    with suppress(InputError), opened(member.source) as stream:
        stream.seek(_LARGEST_TO_LOAD)
        return not stream.read(1)
    return True
