"""Excel's workbooks of before 2007.

Calamine reads them too, but sets half a gigabyte aside for a stray cell in the last row and column.
"""

import io

import xlrd

from cuelag.errors import InputError
from cuelag.readers.formats import cell_text
from cuelag.readers.formats.sparse import check_area

# Excel counts days, up to the year 9999.
_LAST_DAY = 2_957_000

Rows = dict[int, list[str]]
Merges = list[tuple[int, int, int]]
"""The first and the last row of each merged cell, and its column, all counted from 0."""


def read_sheets(data: bytes) -> dict[str, tuple[Rows, Merges]]:
    """Each sheet's rows that are not empty, by their numbers, and its merged cells."""
    if not xlrd.inspect_format(content=data) and b"\0" not in data[:8]:
        raise InputError(
            "It is text or a web page under the name of a workbook. Open it in a spreadsheet "
            "program, and save it as .xlsx or CSV."
        )
    try:
        book = xlrd.open_workbook(
            file_contents=data,
            logfile=io.StringIO(),
            formatting_info=True,
            on_demand=True,
            ragged_rows=True,
        )
    except xlrd.XLRDError as error:
        if "encrypted" in str(error):
            raise InputError("The workbook is encrypted. Save it with no password.") from error
        raise
    sheets = {}
    for name in book.sheet_names():
        sheets[name] = _sheet(book.sheet_by_name(name), book.datemode)
        book.unload_sheet(name)
    return sheets


def _sheet(sheet: xlrd.sheet.Sheet, date_mode: int) -> tuple[Rows, Merges]:
    """Empty columns are taken out."""
    cells = {
        (row, column): text
        for row in range(sheet.nrows)
        for column, value in enumerate(sheet.row_values(row))
        if value != "" and (text := _text(sheet.cell(row, column), date_mode)).strip()
    }
    numbers = sorted({row for row, _ in cells})
    columns = {old: new for new, old in enumerate(sorted({column for _, column in cells}))}
    check_area(len(numbers) * len(columns), len(cells))
    rows = {row + 1: [cells.get((row, column), "") for column in columns] for row in numbers}
    merged = sheet.merged_cells
    return rows, [(top, end - 1, columns[at]) for top, end, at, _ in merged if at in columns]


def _text(cell: xlrd.sheet.Cell, date_mode: int) -> str:
    if cell.ctype == xlrd.XL_CELL_DATE and 0 <= cell.value < _LAST_DAY:
        moment = xlrd.xldate_as_datetime(cell.value, date_mode)
        return cell_text(moment if cell.value >= 1 else moment.time())
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return ""
    return cell_text(bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value)
