"""From one file to its texts, each with what the file itself says of it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from cuelag.errors import InputError
from cuelag.readers.archives import Member
from cuelag.readers.dates import AmbiguousDateError, Dates
from cuelag.readers.entries import Entry
from cuelag.readers.formats import PROSE, TABLES, prepared, read_prose, read_tables
from cuelag.readers.formats.delimited import QUOTED_HEADER
from cuelag.readers.options import ImportSettings, Limits
from cuelag.readers.recognised import segments, sittings
from cuelag.readers.recognised.disguises import true_suffix
from cuelag.readers.recognised.news import articles
from cuelag.readers.sources import Source, clean_text, clean_value, encoding_notes
from cuelag.readers.tables import (
    Table,
    column_name,
    id_column,
    is_nested,
    text_candidates,
    text_column,
)

# What R, pandas, SQL and Excel write in a cell that has no value.
_MISSING = frozenset({"NA", "<NA>", "N/A", "#N/A", "NaN", "nan", "NULL", "null", "None", "\\N"})
_LONGEST_EXCEL_CELL = 32_767


@dataclass(frozen=True)
class Draft:
    """A text on its way to being a document. `id` is the user's own, and `default_id` ours."""

    file: str
    row: int | None
    default_id: str
    text: str
    id: str = ""
    metadata: dict[str, str] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    unmatched: bool = False
    left_out: tuple[tuple[int, int], ...] = ()


@dataclass(frozen=True)
class TablePreview:
    """A table's columns, after any renames, and those that are taken for its texts and ids."""

    file: str
    columns: tuple[str, ...]
    text_column: str | None
    id_column: str | None
    header_row: int | None = None


class Drafter:
    """Reads files. It keeps the `tables`, old `encodings` and `questions` that it met."""

    def __init__(self, settings: ImportSettings, limits: Limits) -> None:
        self._settings, self._limits = settings, limits
        self.tables: list[TablePreview] = []
        self.questions: dict[str, str] = {}
        self.encodings: set[str] = set()

    def drafts(self, member: Member) -> Iterator[Draft | Entry]:
        """A draft for each text of a file, and an entry for each part that gives none."""
        try:
            member = replace(member, source=prepared(member.source, self._settings))
            notes = self.encoding_notes(member.source)
            for item in (self._tables if member.source.suffix in TABLES else self._prose)(member):
                if notes and isinstance(item, Draft):
                    item, notes = replace(item, notes=(*notes, *item.notes)), ()
                yield item
        except InputError as error:
            yield self.refusal(member.file, None, error)

    def encoding_notes(self, source: Source) -> tuple[str, ...]:
        """What the report says of a decoded file's encoding."""
        if notes := encoding_notes(source):
            self.encodings.add(str(source.encoding))
        return notes

    def refusal(self, file: str, row: int | None, error: InputError) -> Entry:
        """The entry for what could not be read."""
        if isinstance(error, AmbiguousDateError):
            self.questions.setdefault(file, f"{file}: {error}")
        return Entry(file, row, "unreadable", str(error))

    def _prose(self, member: Member) -> Iterator[Draft | Entry]:
        prose = read_prose(member.source, self._settings, self._limits)
        text, name = clean_text(prose.text), member.source.name
        if PROSE[member.source.suffix] == "plain" and (suffix := true_suffix(text)):
            content = replace(member.source, name=name + suffix)
            if suffix in TABLES:
                yield from self._tables(member, content)
                return
            prose = read_prose(content, self._settings, self._limits)
            text = clean_text(prose.text)
        elif PROSE[member.source.suffix] == "plain":
            if self._is_header(text[:2000].partition("\n")[0]):
                yield from self._tables(member)
                return
            if table := sittings.speeches(text):
                yield from self._rows(member, member.file, table, "text", 0)
                return
        if found := articles(text):
            notes: tuple[str, ...] = (f"The file is a news export of {len(found):,} articles.",)
            for number, article in enumerate(found, 1):
                metadata = self._metadata(article.metadata)[0]
                yield Draft(
                    member.file, number, f"{name}:{number}", article.text, "", metadata, notes
                )
                notes = ()
            return
        metadata, remarks = self._metadata(prose.metadata)
        own = metadata.pop("id", "")
        yield Draft(member.file, None, name, text, own, metadata, (*prose.notes, *remarks))

    def _is_header(self, line: str) -> bool:
        """Excel and R save their tables with the extension .txt."""
        cells = (
            re.findall(r'"([^"]*)"', line) if QUOTED_HEADER.fullmatch(line) else line.split("\t")
        )
        names = [cell.strip('" ').lower() for cell in cells]
        return len(names) > 1 and (self._settings.text_column or "text").lower() in names

    def _metadata(self, values: dict[str, str]) -> tuple[dict[str, str], list[str]]:
        cells = {column_name(key, self._settings): value for key, value in values.items()}
        return Dates(lambda _: (), self._settings.date_order).normalise(cells)

    def _tables(self, member: Member, content: Source | None = None) -> Iterator[Draft | Entry]:
        tables = read_tables(content or member.source, self._settings, self._limits)
        if not tables:
            yield member.entry("empty", "The file has no rows.")
        texts = [text_column(table, self._settings) for table in tables]
        # Beside a sheet of speeches, a sheet of notes is long-winded too.
        if "text" in texts:
            texts = [text if text == "text" else None for text in texts]
        count = 0
        for table, text in zip(tables, texts, strict=True):
            file = f"{member.file} [{table.sheet}]" if len(tables) > 1 else member.file
            if text is None and any(texts):
                yield Entry(file, None, "skipped", f"It has no text column. {table.listing()}")
                continue
            try:
                for item in self._rows(member, file, table, text, count):
                    count += isinstance(item, Draft) or item.status == "unreadable"
                    yield item
            except InputError as error:
                yield self.refusal(file, None, error)

    def _rows(
        self, member: Member, file: str, table: Table, text: str | None, before: int
    ) -> Iterator[Draft | Entry]:
        settings = self._settings
        self.tables.append(TablePreview(file, table.columns, text, None, table.header_row))
        if text is None:
            raise InputError(self._why_no_text(table))
        if not settings.id_column and (shared := segments.recording(table, text)) is not None:
            words = clean_text(segments.transcript(table, text))
            metadata, remarks = Dates(table.values, settings.date_order).normalise(shared)
            note = "Its rows are the timed segments of one recording, so they were joined."
            yield Draft(file, None, member.source.name, words, "", metadata, (note, *remarks))
            return
        own = id_column(table, settings)
        self.tables[-1] = replace(self.tables[-1], id_column=own)
        for number in table.above:
            yield Entry(file, number, "skipped", "It is above the header.")
        dates, count, missed = Dates(table.values, settings.date_order), before, False
        # An id counts rows of data, so that a title or an empty row does not change it.
        for count, row in enumerate(table.rows(), before + 1):
            cells = row.values()
            body, given = cells.pop(text, ""), clean_value(cells.pop(own or "", ""))
            for name in {"id", "text"} & cells.keys():
                cells[f"original {name}"] = cells.pop(name)
            try:
                if row.fault:
                    raise InputError(row.fault)
                if is_nested(body):
                    raise InputError(
                        f"Its {text!r} holds JSON, and not a text. Set the text column."
                    )
                metadata, notes = dates.normalise(cells)
            except InputError as error:
                yield self.refusal(file, row.number, error)
                continue
            if not missed and (missed := bool({*row.missing} - {text})):
                notes.append("Here and below, an NA with no quotes is a missing value, as in R.")
            if _is_cut(body):
                notes.append(
                    "Its text has 32,767 characters, the most that Excel keeps in a cell, so it "
                    "was probably cut. Import it from a file that Excel has not saved."
                )
            body = clean_text(body).strip()
            body, default = "" if body in _MISSING else body, f"{member.source.name}:{count}"
            yield Draft(file, row.number, default, body, given, metadata, (*row.notes, *notes))
        if count == before:
            yield Entry(file, None, "empty", "The table has no rows below its header.")

    def _why_no_text(self, table: Table) -> str:
        wanted = self._settings.text_column
        if not wanted and (several := text_candidates(table)):
            count = "Two" if len(several) == 2 else len(several)
            return f"{count} columns could be the text: {', '.join(several)}. Set the text column."
        return (
            f"There is no text column{f' {wanted!r}' if wanted else ''}. {table.listing()} Set the "
            "text column or the header row, or give this file as the metadata sheet."
        )


def _is_cut(cell: str) -> bool:
    """Excel counts an emoji as two characters."""
    if not _LONGEST_EXCEL_CELL // 2 < len(cell) <= _LONGEST_EXCEL_CELL:
        return False
    return len(cell.encode("utf-16-le", "surrogatepass")) == 2 * _LONGEST_EXCEL_CELL
