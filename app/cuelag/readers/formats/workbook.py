"""Excel and OpenDocument workbooks, with a table a sheet."""

from python_calamine import CalamineSheet, CalamineWorkbook, PasswordError

from cuelag.errors import InputError
from cuelag.readers.archives import opened_at_random
from cuelag.readers.formats import cell_text, parsing, refuse_encrypted
from cuelag.readers.formats.sparse import compacted
from cuelag.readers.options import ImportSettings, Limits
from cuelag.readers.sources import Source
from cuelag.readers.tables import SAMPLE_ROWS, Header, Table, header_place


def read(source: Source, settings: ImportSettings, limits: Limits) -> list[Table]:
    """A table for each sheet that is not empty."""
    if source.suffix != ".xls":
        refuse_encrypted(source)
    with opened_at_random(source) as stream, parsing("a workbook"):
        # The limit on unpacking trusts the sizes that the parts declare, and this checks them too.
        compact, numbers = (stream, {}) if source.suffix == ".xls" else compacted(stream)
        try:
            book = CalamineWorkbook.from_filelike(compact)
        except PasswordError as error:
            raise InputError("The workbook is encrypted. Save it with no password.") from error
        merges = source.suffix != ".ods"
        sheets = {
            name: _cells(book.get_sheet_by_name(name, load_merged_cells=merges), merges)
            for name in book.sheet_names
        }
    for name in numbers.keys() & sheets.keys():
        sheets[name] = {numbers[name].get(at, at): row for at, row in sheets[name].items()}
    return [_table(name, rows, settings) for name, rows in sheets.items() if rows]


def _cells(sheet: CalamineSheet, merges: bool) -> dict[int, list[str]]:
    """The rows that are not empty, by their numbers. A cell merged downwards fills its rows."""
    top, left = sheet.start or (0, 0)
    rows = {
        number: [cell_text(value) for value in row]
        for number, row in enumerate(sheet.to_python(), top + 1)
        if any(str(value).strip() for value in row)
    }
    bottom = max(rows, default=0)
    for (first, column), (last, _) in (merges and sheet.merged_cell_ranges) or ():
        if first + 1 in rows and 0 <= column - left < len(rows[first + 1]):
            for number in (n for n in range(first + 2, min(last + 1, bottom) + 1) if n in rows):
                rows[number][column - left] = rows[first + 1][column - left]
    return rows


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
