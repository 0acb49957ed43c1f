"""Excel and OpenDocument workbooks, with a table a sheet."""

from typing import BinaryIO

from python_calamine import CalamineSheet, CalamineWorkbook, PasswordError

from cuelag.errors import InputError
from cuelag.readers.archives import opened_at_random
from cuelag.readers.formats import cell_text, parsing, refuse_encrypted
from cuelag.readers.formats.sparse import compacted
from cuelag.readers.formats.xls import Merges, Rows, read_sheets
from cuelag.readers.options import ImportSettings, Limits
from cuelag.readers.sources import Source
from cuelag.readers.tables import SAMPLE_ROWS, Header, Table, header_place


def read(source: Source, settings: ImportSettings, limits: Limits) -> list[Table]:
    """A table for each sheet that is not empty."""
    if source.suffix != ".xls":
        refuse_encrypted(source)
    with opened_at_random(source) as stream, parsing("a workbook"):
        # A file that is called .xls may be of the newer kind.
        if source.suffix != ".xls" or stream.read(2) == b"PK":
            sheets, numbers = _zipped(stream, merges=source.suffix != ".ods")
        else:
            stream.seek(0)
            sheets, numbers = read_sheets(stream.read()), {}
    return _tables(sheets, numbers, settings)


def _zipped(
    stream: BinaryIO, merges: bool
) -> tuple[dict[str, tuple[Rows, Merges]], dict[str, dict[int, int]]]:
    """The sheets, and the numbers that their rows had before they were compacted."""
    # The limit on unpacking trusts the sizes that the parts declare, and this checks them too.
    compact, numbers = compacted(stream)
    try:
        book = CalamineWorkbook.from_filelike(compact)
    except PasswordError as error:
        raise InputError("The workbook is encrypted. Save it with no password.") from error
    sheets = {
        name: _cells(book.get_sheet_by_name(name, load_merged_cells=merges), merges)
        for name in book.sheet_names
    }
    return sheets, numbers


def _cells(sheet: CalamineSheet, merges: bool) -> tuple[Rows, Merges]:
    top, left = sheet.start or (0, 0)
    rows = {
        number: [cell_text(value) for value in row]
        for number, row in enumerate(sheet.to_python(), top + 1)
        if any(str(value).strip() for value in row)
    }
    ranges = (merges and sheet.merged_cell_ranges) or ()
    return rows, [(first, last, column - left) for (first, column), (last, _) in ranges]


def _tables(
    sheets: dict[str, tuple[Rows, Merges]],
    numbers: dict[str, dict[int, int]],
    settings: ImportSettings,
) -> list[Table]:
    """A cell that is merged downwards fills its rows."""
    tables = []
    for name, (rows, merges) in sheets.items():
        bottom = max(rows, default=0)
        for first, last, column in merges:
            if first + 1 in rows and 0 <= column < len(rows[first + 1]):
                for number in (n for n in range(first + 2, min(last + 1, bottom) + 1) if n in rows):
                    rows[number][column] = rows[first + 1][column]
        had = numbers.get(name, {})
        tables += (
            [_table(name, {had.get(at, at): rows[at] for at in rows}, settings)] if rows else []
        )
    return tables


def _table(name: str, rows: dict[int, list[str]], settings: ImportSettings) -> Table:
    numbers = list(rows)
    at = header_place(numbers, [rows[number] for number in numbers[:SAMPLE_ROWS]], settings)
    header, below = Header(rows[numbers[at]], settings), numbers[at + 1 :]
    columns = header.columns([rows[number] for number in below[:SAMPLE_ROWS]])
    return Table(
        columns,
        lambda: (header.row(n, rows[n]) for n in below),
        name,
        tuple(numbers[:at]),
        numbers[at],
    )
