"""Excel and OpenDocument workbooks, with a table a sheet."""

import zipfile
from datetime import date, datetime, time

from python_calamine import CalamineSheet, CalamineWorkbook, PasswordError

from cuelag.errors import InputError
from cuelag.readers.archives import opened_at_random
from cuelag.readers.formats import parsing, refuse_encrypted
from cuelag.readers.options import ImportSettings, Limits
from cuelag.readers.sources import Source
from cuelag.readers.tables import SAMPLE_ROWS, Header, Table, find_header


def read(source: Source, settings: ImportSettings, limits: Limits) -> list[Table]:
    """A table for each sheet that is not empty."""
    if source.suffix != ".xls":
        refuse_encrypted(source)
    with opened_at_random(source) as stream, parsing("a workbook"):
        # The limit on unpacking trusts the sizes that the parts declare, and this checks them.
        if source.suffix != ".xls" and (damaged := zipfile.ZipFile(stream).testzip()):
            raise zipfile.BadZipFile(damaged)
        stream.seek(0)
        try:
            book = CalamineWorkbook.from_filelike(stream)
        except PasswordError as error:
            raise InputError("The workbook is encrypted. Save it with no password.") from error
        merges = source.suffix != ".ods"
        sheets = {
            name: _cells(book.get_sheet_by_name(name, load_merged_cells=merges), merges)
            for name in book.sheet_names
        }
    return [_table(name, rows, settings) for name, rows in sheets.items() if rows]


def _cells(sheet: CalamineSheet, merges: bool) -> dict[int, list[str]]:
    """The rows that are not empty, by their numbers. A cell merged downwards fills its rows."""
    top, left = sheet.start or (0, 0)
    rows = {
        number: [_text(value) for value in row]
        for number, row in enumerate(sheet.to_python(), top + 1)
        if any(str(value).strip() for value in row)
    }
    for (first, column), (last, _) in (merges and sheet.merged_cell_ranges) or ():
        if first + 1 in rows and 0 <= column - left < len(rows[first + 1]):
            for number in rows.keys() & range(first + 2, last + 2):
                rows[number][column - left] = rows[first + 1][column - left]
    return rows


def _text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() else f"{value:.15g}"
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    return value.isoformat() if isinstance(value, date) else str(value)


def _table(name: str, rows: dict[int, list[str]], settings: ImportSettings) -> Table:
    numbers = list(rows)
    at = find_header([rows[number] for number in numbers[:SAMPLE_ROWS]])
    header, below = Header(rows[numbers[at]], settings), numbers[at + 1 :]
    columns = header.columns([rows[number] for number in below[:SAMPLE_ROWS]])
    return Table(
        columns, lambda: (header.row(n, rows[n]) for n in below), name, tuple(numbers[:at])
    )
