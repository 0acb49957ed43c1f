"""Tables and archives as streams of bytes."""

import csv
import io
import zipfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice
from tempfile import TemporaryFile
from typing import Any

from cuelag.errors import LimitError
from cuelag.exports.tables import ExportTable
from cuelag.spreadsheet import safe_cell

ZipEntry = tuple[str, Iterable[bytes]]

_SHEET_ROWS, _SHEET_COLUMNS = 1_048_576, 16_384
_CELL_UNITS = 32_767  # Excel counts in UTF-16, where an emoji is two.


def csv_file(table: ExportTable, for_spreadsheets: bool = True) -> Iterator[bytes]:
    """UTF-8 CSV in which no cell is a formula. Excel needs the byte-order mark."""
    if for_spreadsheets:
        yield b"\xef\xbb\xbf"
    rows = chain([table.columns], table.rows)
    while batch := list(islice(rows, 2000)):
        lines = io.StringIO()
        csv.writer(lines).writerows(zip(*map(_cells, zip(*batch, strict=True)), strict=True))
        yield lines.getvalue().encode()


def _cells(column: Sequence[Any]) -> Iterable[object]:
    """A column's values as they are written. One of a single type repeats its values a lot."""
    kinds = set(map(type, column))
    if kinds == {int}:
        return column
    if kinds == {float}:
        return map(_float_text, column)
    if kinds in ({str}, {bool}):
        return map({value: _cell(value) for value in set(column)}.__getitem__, column)
    return map(_cell, column)


@lru_cache(maxsize=1 << 17)
def _float_text(value: float) -> str:
    return repr(value + 0.0)  # The cache cannot tell -0.0 from 0.0, so neither has a sign.


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    return safe_cell(value) if isinstance(value, str) else value


def xlsx_file(
    table: ExportTable, notes: Sequence[str], prepare: Callable[[Any, Any], None] | None = None
) -> Iterator[bytes]:
    """A workbook with the table, and its notes on a second sheet. It is built before it is sent.

    `prepare` is given the workbook and the table's sheet while that is still empty.
    """
    import xlsxwriter

    file, cut = TemporaryFile(), Counter[str]()  # noqa: SIM115
    try:
        with xlsxwriter.Workbook(
            file, {"constant_memory": True, "nan_inf_to_errors": True}
        ) as book:
            sheet = book.add_worksheet("results")
            if prepare:
                prepare(book, sheet)
            _write_sheet(sheet, table, cut)
            shortened = (
                f"A cell holds {_CELL_UNITS:,} characters, so {count:,} in the column {column} "
                "were cut short. The CSV export has them whole."
                for column, count in cut.items()
            )
            remarks = ExportTable(["note"], [[note] for note in (*notes, *shortened)])
            _write_sheet(book.add_worksheet("notes"), remarks, cut)
    except xlsxwriter.exceptions.FileCreateError as error:
        raise error.args[0] from None  # The OSError, such as that of a full disk.
    file.seek(0)

    def chunks() -> Iterator[bytes]:
        with file:
            yield from iter(lambda: file.read(1 << 20), b"")

    return chunks()


def _write_sheet(sheet: Any, table: ExportTable, cut: Counter[str]) -> None:
    """Write a table. `cut` counts, by column, the cells that were too long."""
    if len(table.columns) > _SHEET_COLUMNS:
        raise LimitError(f"A sheet holds {_SHEET_COLUMNS:,} columns. Export this as CSV.")

    def write_text(sheet: Any, row: int, column: int, text: str, *_: object) -> Any:
        """Left to itself, the library turns some text into formulas and links."""
        if (
            len(text) > _CELL_UNITS // 2
            and len(units := text.encode("utf-16-le")) > 2 * _CELL_UNITS
        ):
            text = units[: 2 * (_CELL_UNITS - 1)].decode("utf-16-le", "ignore") + "…"
            cut[table.columns[column]] += 1
        return sheet.write_string(row, column, text)

    sheet.add_write_handler(str, write_text)
    sheet.freeze_panes(1, 0)
    for number, row in enumerate(chain([table.columns], table.rows)):
        if number == _SHEET_ROWS:
            raise LimitError(f"A sheet holds {_SHEET_ROWS:,} rows. Export this as CSV.")
        sheet.write_row(number, 0, row)


class _Pipe(io.RawIOBase):
    """Holds what a zip file has written, until it is sent on."""

    def __init__(self) -> None:
        self._parts: list[bytes] = []

    def write(self, data: Any) -> int:
        self._parts.append(bytes(data))
        return len(self._parts[-1])

    def drain(self) -> bytes:
        data, self._parts = b"".join(self._parts), []
        return data


def zip_file(members: Iterable[ZipEntry]) -> Iterator[bytes]:
    """A zip file, streamed."""
    pipe = _Pipe()
    with zipfile.ZipFile(pipe, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in members:
            with archive.open(name, "w", force_zip64=True) as member:
                for chunk in content:
                    member.write(chunk)
                    yield pipe.drain()
    yield pipe.drain()
