"""Tables of any format: their header, their rows, and which column holds what."""

# ruff: noqa: SIM905

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from statistics import median_low

from cuelag.documents import normalise_column
from cuelag.errors import InputError
from cuelag.readers.options import ImportSettings
from cuelag.readers.sources import clean_value

SAMPLE_ROWS = 40

TEXT_NAMES = frozenset(
    """
    text texts fulltext speech speechtext transcript transcription content contents body remarks
    statement utterance tweet message texte texto testo tekst rede discours discurso
    """.split()
)
ID_NAMES = ("id", "docid", "documentid", "docname")
FILE_NAMES = ("file", "filename", "path", "filepath", "document")
_USUAL_NAMES = TEXT_NAMES | {*ID_NAMES, *FILE_NAMES, "speaker", "author", "date", "party", "year"}
_USUAL_NAMES |= {"ideology", "title", "epoch", "start", "end", "term", "phrase", "weight"}
_TEXT_IN_A_NAME = re.compile(r"(?<!con)text|speech|transcript|content|body")
_NESTED = re.compile(r'\[?\{"[^"]{1,100}": ?[\["{\dtfn-]')
_LONGEST_NAME = 120
_WORDS_IN_A_TEXT = 25


@dataclass(frozen=True)
class Row:
    """A row that is not empty: its cells by column, or the `fault` that hides them.

    `missing` names the cells that hold R's unquoted NA, and `notes` are for the report.
    """

    number: int
    cells: dict[str, str] = field(default_factory=dict)
    fault: str = ""
    missing: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()

    def values(self) -> dict[str, str]:
        """The cells, with those that are missing empty."""
        return self.cells | dict.fromkeys(self.missing, "")


@dataclass(frozen=True)
class Table:
    """A table, or one `sheet` of a workbook. Each call of `rows` starts from the top.

    `above` holds the numbers of the rows, such as a title, that come before the header.
    """

    columns: tuple[str, ...]
    rows: Callable[[], Iterator[Row]]
    sheet: str = ""
    above: tuple[int, ...] = ()
    header_row: int | None = None

    def values(self, column: str) -> Iterator[str]:
        """The cells of one column."""
        return (row.cells.get(column, "") for row in self.rows())

    def named(self, names: Collection[str]) -> list[str]:
        """The columns that have one of `names`, whatever their spaces and underscores."""
        return [column for column in self.columns if _bare(column) in names]

    def require(self, column: str) -> str:
        """`column`, which the table must have."""
        if column not in self.columns:
            raise InputError(f"There is no column {column!r}. {self.listing()}")
        return column

    def listing(self) -> str:
        """A sentence that lists the columns."""
        return f"The columns are {', '.join(column[:40] for column in self.columns[:30])}."


def _bare(name: str) -> str:
    return re.sub(r"[\W_]", "", name[:_LONGEST_NAME].lower())


def usual_names(cells: Sequence[str]) -> int:
    """How many of a row's cells are names that columns often have."""
    return len({_bare(cell) for cell in cells if not cell.rstrip().endswith(":")} & _USUAL_NAMES)


def find_header(rows: Sequence[Sequence[str]]) -> int:
    """Which of a table's first rows, none of them empty, is its header."""
    filled = [sum(bool(cell.strip()) for cell in row) for row in rows]
    usual = [usual_names(row) for row in rows]
    best = max(range(len(rows)), key=lambda at: (usual[at], filled[at]))
    if usual[best] > 1:
        return best
    # One usual name may be a value, such as "speech", under a header of unusual names.
    for at, count in enumerate(usual):
        if count and filled[at] > max(1, *filled[:at], 0):
            return at
        # So may a title, such as "Remarks", above a row of several names.
        alone = count and max(filled[: at + 1]) == 1 and _bare("".join(rows[at])) in TEXT_NAMES
        if alone and not any(map(names_columns, rows[at + 1 : at + 4])):
            return at
    wide = median_low([count for count in filled if count > 1] or [1])
    wide = wide if any(map(names_columns, rows)) else median_low(filled)
    return next(at for at, count in enumerate(filled) if count >= wide)


def names_columns(cells: Sequence[str]) -> bool:
    """Whether a row has several cells that are all like names, and none like a sentence."""
    names = [cell.strip() for cell in cells if cell.strip()]
    return len(names) > 1 and all(len(x.split()) < 6 and x[-1] not in ".!?" for x in names)


def header_place(
    numbers: Sequence[int], rows: Sequence[Sequence[str]], settings: ImportSettings
) -> int:
    """Where the header is among the rows with these `numbers`, of which `rows` are the first."""
    if settings.header_row is None:
        return find_header(rows)
    if settings.header_row not in numbers:
        raise InputError(f"Row {settings.header_row} is empty, so it cannot be the header.")
    return numbers.index(settings.header_row)


def column_name(name: str, settings: ImportSettings) -> str:
    """The name that a header cell, or a key, has in the documents."""
    return settings.renamed(clean_value(name))


class Header:
    """Names the cells of the rows below it. No two columns share a name."""

    def __init__(self, cells: Sequence[str], settings: ImportSettings) -> None:
        self._names: list[str] = []
        self._unnamed: set[str] = set()
        for place, cell in enumerate(cells, 1):
            if len(cell) > _LONGEST_NAME and len(cell.split()) >= _WORDS_IN_A_TEXT:
                raise InputError("The table has no header. Add a first row that names its columns.")
            name = base = column_name(cell.strip() or f"column {place}", settings)
            copies = 1
            while name in self._names:
                copies += 1
                name = f"{base} {copies}"
            self._names.append(name)
            if not cell.strip():
                self._unnamed.add(name)
        self._key = [normalise_column(cell) for cell in cells]

    def __len__(self) -> int:
        return len(self._names)

    def columns(self, rows: Sequence[Sequence[str]]) -> tuple[str, ...]:
        """The columns that have a name, or a value in one of `rows`."""
        used = {name for cells in rows for name in self.row(0, cells).cells}
        return tuple(name for name in self._names if name in used or name not in self._unnamed)

    def repeated_by(self, cells: Sequence[str]) -> bool:
        """Whether a row is the header again, as where files were joined end to end."""
        return len(cells) == len(self._key) > 1 and all(
            normalise_column(cell[:_LONGEST_NAME]) == name
            for cell, name in zip(cells, self._key, strict=True)
        )

    def row(self, number: int, cells: Sequence[str]) -> Row:
        """A row by its columns."""
        if any(cell.strip() for cell in cells[len(self) :]):
            return Row(
                number,
                fault=f"The row has {len(cells)} cells, and the header {len(self)}. "
                "Put quotes around a cell that holds the separator.",
            )
        if self.repeated_by(cells):
            return Row(number, fault="The row repeats the header. Remove it.")
        padded = zip(self._names, [*cells, *[""] * (len(self) - len(cells))], strict=False)
        return Row(number, {k: v for k, v in padded if k not in self._unnamed or v.strip()})


def text_column(table: Table, settings: ImportSettings) -> str | None:
    """The column of texts: the one that was set, or else the only one that could be."""
    if settings.text_column:
        given = settings.renamed(settings.text_column)
        return given if given in table.columns else None
    candidates = text_candidates(table)
    return candidates[0] if len(candidates) == 1 else None


def text_candidates(table: Table) -> list[str]:
    """The columns that could hold the texts, by their names or else by their long cells."""
    if "text" in table.columns:
        return ["text"]
    rows = [row.cells for row in islice(table.rows(), SAMPLE_ROWS) if row.cells]
    cells = {
        column: [cell for row in rows if not is_nested(cell := row.get(column, "")[:5000])]
        for column in table.columns
    }
    words = {name: sum(len(x.split()) for x in cells[name]) / max(len(rows), 1) for name in cells}
    long = [column for column in words if words[column] >= _WORDS_IN_A_TEXT]
    # A column called "speech" may hold numbers, and one called "body" the name of an assembly.
    named = [
        column
        for column in table.named(TEXT_NAMES)
        if words[column] > 1 and (column in long or (not long and _are_texts(cells[column])))
    ]
    if named:
        return [max(named, key=words.__getitem__)]
    return [column for column in long if _TEXT_IN_A_NAME.search(column)] or long


def _are_texts(cells: Sequence[str]) -> bool:
    """Whether short cells are sentences, or at least differ as a category's values do not."""
    cells = [cell.strip() for cell in cells if cell.strip()]
    return any(cell[-1] in ".!?" or len(cell.split()) > 6 for cell in cells) or (
        len(set(cells)) == len(cells) > 1
    )


def is_nested(cell: str) -> bool:
    """Whether a cell holds JSON's objects, and not words."""
    return bool(_NESTED.match(cell))


def id_column(table: Table, settings: ImportSettings) -> str | None:
    """The column of the user's own ids, if there is one."""
    if settings.id_column:
        return table.require(settings.renamed(settings.id_column))
    return next((column for name in ID_NAMES for column in table.named({name})), None)
