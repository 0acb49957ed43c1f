"""From one file to its texts, each with what the file itself says of it."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from cuelag.errors import InputError
from cuelag.readers.archives import Member
from cuelag.readers.dates import AmbiguousDateError, Dates
from cuelag.readers.entries import Entry
from cuelag.readers.formats import PROSE, TABLES, read_prose, read_tables
from cuelag.readers.options import ImportSettings, Limits
from cuelag.readers.sources import clean_text, clean_value
from cuelag.readers.tables import Table, column_name, id_column, text_column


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


@dataclass(frozen=True)
class TablePreview:
    """A table's columns, after any renames, and those that are taken for its texts and ids."""

    file: str
    columns: tuple[str, ...]
    text_column: str | None
    id_column: str | None


class Drafter:
    """Reads files. It keeps the `tables` that it met, and the `questions` that they raised."""

    def __init__(self, settings: ImportSettings, limits: Limits) -> None:
        self._settings, self._limits = settings, limits
        self.tables: list[TablePreview] = []
        self.questions: dict[str, str] = {}

    def drafts(self, member: Member) -> Iterator[Draft | Entry]:
        """A draft for each text of a file, and an entry for each part that gives none."""
        try:
            if member.source.suffix in TABLES:
                yield from self._tables(member)
            else:
                yield from self._prose(member)
        except InputError as error:
            yield self.refusal(member.file, None, error)

    def refusal(self, file: str, row: int | None, error: InputError) -> Entry:
        """The entry for what could not be read."""
        if isinstance(error, AmbiguousDateError):
            self.questions.setdefault(file, f"{file}: {error}")
        return Entry(file, row, "unreadable", str(error))

    def _prose(self, member: Member) -> Iterator[Draft | Entry]:
        prose = read_prose(member.source, self._settings, self._limits)
        top = prose.text[:2000].partition("\n")[0].lower().split("\t")
        # Excel saves a tab-separated table with the extension .txt.
        named = (self._settings.text_column or "text").lower() in (cell.strip('" ') for cell in top)
        if PROSE[member.source.suffix] == "plain" and len(top) > 1 and named:
            yield from self._tables(member)
            return
        cells = {column_name(key, self._settings): value for key, value in prose.metadata.items()}
        metadata, notes = Dates(lambda _: (), self._settings.date_order).normalise(cells)
        own, text = metadata.pop("id", ""), clean_text(prose.text)
        yield Draft(
            member.file, None, member.source.name, text, own, metadata, (*prose.notes, *notes)
        )

    def _tables(self, member: Member) -> Iterator[Draft | Entry]:
        tables = read_tables(member.source, self._settings, self._limits)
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
        self.tables.append(TablePreview(file, table.columns, text, None))
        if text is None:
            wanted = f" {settings.text_column!r}" if settings.text_column else ""
            raise InputError(
                f"There is no text column{wanted}. {table.listing()} Set the text column, or "
                "give this file as the metadata sheet."
            )
        own = id_column(table, settings)
        self.tables[-1] = TablePreview(file, table.columns, text, own)
        for number in table.above:
            yield Entry(file, number, "skipped", "It is above the header.")
        dates, count = Dates(table.values, settings.date_order), before
        # An id counts rows of data, so that a title or an empty row does not change it.
        for count, row in enumerate(table.rows(), before + 1):
            cells = dict(row.cells)
            body, given = cells.pop(text, ""), clean_value(cells.pop(own or "", ""))
            for name in {"id", "text"} & cells.keys():
                cells[f"original {name}"] = cells.pop(name)
            try:
                if row.fault:
                    raise InputError(row.fault)
                metadata, notes = dates.normalise(cells)
            except InputError as error:
                yield self.refusal(file, row.number, error)
                continue
            default, body = f"{member.source.name}:{count}", clean_text(body).strip()
            yield Draft(file, row.number, default, body, given, metadata, tuple(notes))
        if count == before:
            yield Entry(file, None, "empty", "The table has no rows below its header.")
