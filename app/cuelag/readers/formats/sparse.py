"""Workbooks with a stray cell far from the rest.

Calamine sets memory aside for every cell between a sheet's corners, a gigabyte for one in Z1048576.
So the empty rows and columns of such a sheet are taken out before it is read.
"""

import io
import re
import zipfile
from bisect import bisect_right
from typing import BinaryIO

from lxml import etree

from cuelag.errors import LimitError

_SMALL_AREA = 10**6
_MOST_EMPTY_CELLS_TO_ONE = 100
_CELL = re.compile(rb"""(<(?:\w+:)?c\s[^>]*?\br=["'])([A-Z]{1,3})(\d+)(?=["'][^>]*(?<!/)>)""")
_EMPTY_CELL = re.compile(rb"<(?:\w+:)?c\s[^>]*/>")
_MERGE = re.compile(rb"""(<(?:\w+:)?mergeCell\s+ref=["'])([A-Z]+)(\d+):([A-Z]+)(\d+)""")
_REPEATS = re.compile(rb'table:number-(rows|columns)-repeated="(\d+)"')
_EMPTY_ROWS = re.compile(
    rb'table:number-rows-repeated="\d{4,}"(?=[^>]*>(?:\s*<table:[\w-]*cell[^>]*/>)*\s*</table:table-row)'
)


def compacted(stream: BinaryIO) -> tuple[BinaryIO, dict[str, dict[int, int]]]:
    """An xlsx or ods file that takes memory in proportion to its cells. Unpacking checks it.

    Also gives, for each xlsx sheet that was changed, the numbers that its rows had.
    """
    with zipfile.ZipFile(stream) as parts:
        changed, numbers = {}, {}
        for name in parts.namelist():
            markup = parts.read(name)
            if name == "content.xml" and (compact := _ods(markup)):
                changed[name] = compact
            elif b"sheetData" in markup and (found := _xlsx(markup)):
                changed[name], numbers[_sheet_name(parts, name)] = found
        if changed:
            with zipfile.ZipFile(stream := io.BytesIO(), "w") as copy:
                for name in parts.namelist():
                    copy.writestr(name, changed.get(name) or parts.read(name))
    stream.seek(0)
    return stream, numbers


def _sheet_name(parts: zipfile.ZipFile, part: str) -> str:
    parser = etree.XMLParser(resolve_entities=False)
    links = etree.fromstring(parts.read("xl/_rels/workbook.xml.rels"), parser)
    ids = {x.get("Id") for x in links if part.endswith(x.get("Target", "?").lstrip("/"))}
    sheets = etree.fromstring(parts.read("xl/workbook.xml"), parser).iter("{*}sheet")
    return next((x.get("name", "") for x in sheets if ids & set(x.values())), "")


def _xlsx(markup: bytes) -> tuple[bytes, dict[int, int]] | None:
    count, columns, rows = 0, set(), set()
    for count, cell in enumerate(_CELL.finditer(markup), 1):  # noqa: B007
        columns.add(cell[2])
        rows.add(int(cell[3]))
    letters = sorted(columns, key=_column_number)
    if not count or _column_number(letters[-1]) * max(rows) <= _most(count):
        return None
    check_area(len(columns) * len(rows), count)
    places = {old: _column_letters(at) for at, old in enumerate(letters, 1)}

    kept = sorted(rows)

    def moved(column: bytes, row: bytes) -> bytes:
        return b"%s%d" % (places.get(column, b"XFD"), max(bisect_right(kept, int(row)), 1))

    markup = _CELL.sub(lambda c: c[1] + moved(c[2], c[3]), _EMPTY_CELL.sub(b"", markup))
    markup = _MERGE.sub(lambda m: m[1] + moved(m[2], m[3]) + b":" + moved(m[2], m[5]), markup)
    return markup, dict(enumerate(kept, 1))


def _ods(markup: bytes) -> bytes | None:
    markup, changes = _EMPTY_ROWS.subn(b"", markup)
    repeats = [(kind, int(count)) for kind, count in _REPEATS.findall(markup)]
    height = markup.count(b"<table:table-row") + sum(n for kind, n in repeats if kind == b"rows")
    # Empty columns at the end of a row cost nothing, unless a cell follows them.
    gaps = re.findall(
        rb'columns-repeated="(\d+)"[^>]*(?:/>\s*<table:table-cell[^>]*)?(?<!/)>', markup
    )
    check_area(height * max(map(int, gaps), default=1), markup.count(b"<table:table-cell"))
    return markup if changes else None


def _most(cells: int) -> int:
    return max(_SMALL_AREA, _MOST_EMPTY_CELLS_TO_ONE * cells)


def check_area(area: int, cells: int) -> None:
    """Refuse a sheet whose cells are spread over far more rows times columns than they fill."""
    if area > _most(cells):
        raise LimitError(
            "A sheet has a few cells scattered over millions of empty ones. Copy the table to a "
            "new workbook, or save it as CSV."
        )


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**power for power, letter in enumerate(reversed(letters)))


def _column_letters(number: int) -> bytes:
    return _column_letters((number - 1) // 26) + bytes([65 + (number - 1) % 26]) if number else b""
