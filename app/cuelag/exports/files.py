"""Tables and archives as streams of bytes."""

import csv
import io
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from tempfile import TemporaryFile
from typing import Any

from cuelag.errors import LimitError
from cuelag.exports.tables import ExportTable
from cuelag.spreadsheet import safe_cell

ZipEntry = tuple[str, Iterable[bytes]]

_SHEET_ROWS = 1_048_576


def csv_file(table: ExportTable, for_spreadsheets: bool = True) -> Iterator[bytes]:
    """UTF-8 CSV in which no cell is a formula. Excel needs the byte-order mark."""
    if for_spreadsheets:
        yield b"\xef\xbb\xbf"
    rows = chain([table.columns], table.rows)
    while batch := list(islice(rows, 2000)):
        lines = io.StringIO()
        csv.writer(lines).writerows([_cell(value) for value in row] for row in batch)
        yield lines.getvalue().encode()


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    return safe_cell(value) if isinstance(value, str) else value


def xlsx_file(table: ExportTable, notes: Sequence[str]) -> Iterator[bytes]:
    """A workbook with the table, and its notes on a second sheet. It is built before it is sent."""
    import xlsxwriter

    file = TemporaryFile()  # noqa: SIM115
    with xlsxwriter.Workbook(file, {"constant_memory": True}) as book:
        for name, content in (
            ("results", table),
            ("notes", ExportTable(["note"], [[n] for n in notes])),
        ):
            sheet = book.add_worksheet(name)
            # Left to itself, the library turns some text into formulas and links.
            sheet.add_write_handler(str, lambda sheet, *cell: sheet.write_string(*cell))
            sheet.freeze_panes(1, 0)
            for number, row in enumerate(chain([content.columns], content.rows)):
                if number == _SHEET_ROWS:
                    raise LimitError(f"A sheet holds {_SHEET_ROWS:,} rows. Export this as CSV.")
                sheet.write_row(number, 0, row)
    file.seek(0)

    def chunks() -> Iterator[bytes]:
        with file:
            yield from iter(lambda: file.read(1 << 20), b"")

    return chunks()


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
