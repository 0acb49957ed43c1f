"""Tables and archives as streams of bytes."""

import io
import re
import zipfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import chain
from tempfile import TemporaryFile
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cuelag.arrays import Floats
from cuelag.errors import LimitError
from cuelag.exports.tables import CHANCE_DECIMALS, Blocks, Column, ExportTable, in_batches
from cuelag.spreadsheet import safe_cell

ZipEntry = tuple[str, Iterable[bytes]]

_ROWS_AT_ONCE, _MOST_KNOWN, _LONGEST_KNOWN = 500, 120_000, 100
_NEEDS_QUOTES = re.compile(r'[,"\r\n]')
_SHEET_ROWS, _SHEET_COLUMNS = 1_048_576, 16_384
_CELL_UNITS = 32_767  # Excel counts in UTF-16, where an emoji is two.


def csv_file(table: ExportTable, for_spreadsheets: bool = True) -> Iterator[bytes]:
    """UTF-8 CSV in which no cell is a formula. Excel needs the byte-order mark."""
    if for_spreadsheets:
        yield b"\xef\xbb\xbf"
    known = defaultdict[type, _Cells](_Cells)

    def written(column: Column) -> Iterable[str]:
        """1, 1.0 and True are equal, so each type has its own store of cells."""
        if isinstance(column, np.ndarray):
            return _chance_cells(column)
        kinds = set(map(type, column))
        if len(kinds) != 1 or (kind := kinds.pop()) not in (str, int, float, bool):
            return map(_cell, column)
        if len(known[kind]) > _MOST_KNOWN:
            known[kind].clear()
        return map(known[kind].__getitem__, column)

    for block in chain([[[name] for name in table.columns]], _blocks(table.rows)):
        # The csv module copies a character at a time, and would take twice as long.
        lines = map(",".join, zip(*map(written, block), strict=True))
        yield "".join([(line or '""') + "\r\n" for line in lines]).encode()


def _blocks(rows: Iterable[Sequence[Any]]) -> Iterable[Iterable[Column]]:
    if isinstance(rows, Blocks):
        return rows.blocks
    return (zip(*batch, strict=True) for batch in in_batches(rows, _ROWS_AT_ONCE))


def _chance_cells(chances: Floats) -> list[str]:
    """Each row's cells, joined. They are looked up, as bytes that are padded with NULs."""
    steps = np.rint(chances * 10**CHANCE_DECIMALS)
    if not ((steps >= 0) & (steps <= 10**CHANCE_DECIMALS)).all():  # An archive may hold anything.
        return [",".join(map(_cell, row)) for row in chances.round(CHANCE_DECIMALS).tolist()]
    cells = np.column_stack([_every_chance()[steps.astype(np.intp)], np.full(len(steps), b"\n")])
    return cells.tobytes().translate(None, b"\0").decode().split(",\n")[:-1]


@cache
def _every_chance() -> NDArray[np.bytes_]:
    most = 10**CHANCE_DECIMALS
    return np.array([f"{step / most}," for step in range(most + 1)], np.bytes_)


class _Cells(dict[object, str]):
    """The cells of values that have been written, since most come again."""

    def __missing__(self, value: object) -> str:
        if len(cell := _cell(value)) <= _LONGEST_KNOWN:
            self[value] = cell
        return cell


def _cell(value: object) -> str:
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    if isinstance(value, float):
        return str(value + 0.0)  # -0.0 equals 0.0, so it must be written alike.
    text = safe_cell(value) if isinstance(value, str) else "" if value is None else str(value)
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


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
