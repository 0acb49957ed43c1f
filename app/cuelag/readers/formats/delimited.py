"""CSV and its kin, separated by commas, semicolons, tabs or bars."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from cuelag.errors import InputError
from cuelag.readers.formats import lines_of
from cuelag.readers.options import ImportSettings, Limits
from cuelag.readers.sources import Source
from cuelag.readers.tables import (
    SAMPLE_ROWS,
    Header,
    Row,
    Table,
    find_header,
    header_place,
    names_columns,
    usual_names,
)

_SEPARATORS = ",;\t|"
_HEAD_CHARACTERS = 1_000_000
QUOTED_HEADER = re.compile(r'"[^"]*"(?:[,;\t| ]"[^"]*")*\s*')
_ESCAPED_QUOTE = re.compile(r'\\"(?![,;\t|]|$)|\\""')
# R leaves a date and time unquoted, even where a space also parts the cells.
_BARE_TIME = re.compile(r'((?:^|[\d"AE] )\d{4}-\d\d-\d\d) (?=\d\d:\d\d)')
# Where NA is Namibia or North America.
_PLACES = re.compile(r"countr|iso|region|continent")
_STRAY_QUOTES = (
    "Lines {} to {} lie between two quotes, but each is a whole row, so they were read as rows."
)

csv.field_size_limit(2**31 - 1)


class _Record(NamedTuple):
    """`missing` is whether an NA in it is R's, which has no quotes."""

    number: int
    cells: list[str]
    fault: str = ""
    missing: bool = False
    notes: tuple[str, ...] = ()


def read(source: Source, settings: ImportSettings, limits: Limits) -> list[Table]:
    """The file's one table."""
    head, size = [], 0
    with closing(lines_of(source, limits)) as lines:
        for line in lines:
            head.append(line)
            size += len(line)
            if size > _HEAD_CHARACTERS:
                break
    # R's write.table quotes every name, parts them with spaces, and writes a quote as \".
    quoted = bool(head and QUOTED_HEADER.fullmatch(head[0]))
    escaped = quoted and any(_ESCAPED_QUOTE.search(line) for line in head)

    def records(lines: Iterable[str], separator: str, width: int = 0) -> Iterator[_Record]:
        lines = (line.replace('\\"', '""') for line in lines) if escaped else lines
        if separator == " ":
            lines = (_BARE_TIME.sub(r"\1T", line.rstrip(" \n")) + "\n" for line in lines)
        return _records(lines, separator, width)

    marks, count = _SEPARATORS + " " * quoted, SAMPLE_ROWS + (settings.header_row or 0)
    samples = {mark: list(islice(records(head, mark), count)) for mark in marks}
    separator = max(samples, key=lambda mark: _fit(samples[mark], settings))
    sample = [record for record in samples[separator] if not record.fault]
    if not sample or not any(line.strip(f"{_SEPARATORS} \n") for line in head):
        if samples[separator] and samples[separator][0].fault:
            raise InputError(samples[separator][0].fault)
        return []
    cells = [record.cells for record in sample]
    row_names = settings.header_row in (None, 1) and _has_row_names(cells, quoted, separator)
    at = 0 if row_names else header_place([x.number for x in sample], cells, settings)
    first = sample[at].number
    for record in samples[separator]:
        if record.fault and record.number < first and not usual_names(cells[at]):
            raise InputError(record.fault)
    header = Header(["row name"] * row_names + cells[at], settings)

    def rows() -> Iterator[Row]:
        for record in records(lines_of(source, limits), separator, len(header)):
            if record.number > first:
                yield _row(record, header)

    above = tuple(record.number for record in samples[separator] if record.number < first)
    return [Table(header.columns(cells[at + 1 :]), rows, above=above, header_row=first)]


def _row(record: _Record, header: Header) -> Row:
    if record.fault:
        return Row(record.number, fault=record.fault)
    row = header.row(record.number, record.cells)
    if not (record.missing or record.notes):
        return row
    missing = [x for x, cell in row.cells.items() if cell == "NA" and not _PLACES.search(x)]
    return replace(row, missing=tuple(missing) if record.missing else (), notes=record.notes)


def _has_row_names(rows: list[list[str]], quoted: bool, separator: str) -> bool:
    """Whether each row starts with a name for which the header has no cell, as R writes them."""
    header, *below = rows
    if not below or any(len(row) != len(header) + 1 for row in below):
        return False
    numbered = separator == "\t" and all(row[0].isdigit() for row in below)
    distinct = len({row[0] for row in below}) == len(below)
    return (quoted or numbered) and distinct and any(row[-1].strip() for row in below)


def _fit(records: list[_Record], settings: ImportSettings) -> tuple[int, bool, float, int]:
    """How well a separator fits: by the header that it gives, then by rows of the same width."""
    first = settings.header_row or 0
    rows = [record.cells for record in records if not record.fault and record.number >= first]
    if not rows:
        return 0, False, 0, 0
    at = 0 if first else find_header(rows)
    width, usual = len(rows[at]), usual_names(rows[at])
    alike = sum(len(row) == width for row in rows[at:]) / len(records)
    several = width > 1 and not (usual == 1 and at)
    # A title such as "Remarks" could be the header of one column, but not above a whole table.
    if len(rows) > at + 1 and names_columns(rows[at]) and {*map(len, rows[at:])} == {width}:
        return max(usual, 1), True, alike, width
    return usual, several, alike, width


def _records(lines: Iterable[str], separator: str, width: int = 0) -> Iterator[_Record]:
    """The records that are not empty. `width` is the header's, where it is known.

    An unclosed quote swallows the rows after it, so reading starts again from its next line.
    """
    rest = iter(lines)
    again: deque[str] = deque()
    taken: list[str] = []

    def feed() -> Iterator[str]:
        while line := again.popleft() if again else next(rest, ""):
            taken.append(line)
            yield line

    def start() -> Iterator[list[str]]:
        return csv.reader(feed(), delimiter=separator, skipinitialspace=True, strict=True)

    reader, number, line, lost = start(), 0, 1, False
    while True:
        try:
            cells = next(reader, None)
        except csv.Error:
            again.extendleft(reversed(taken[1:]))
            del taken[1:]
            reader, cells = start(), _unquoted(taken[0], separator, width)
            if cells is None:
                number, lost = number + 1, True
                yield _Record(
                    number,
                    [],
                    f"The row that starts on line {line} has an unclosed quote. Close it, and "
                    'write a quote inside a cell as "".',
                )
                cells = []
        if cells is None:
            return
        filled = any(cell and not cell.isspace() for cell in cells)
        if lost and filled and len(cells) < width:
            yield _Record(number, [], f"Line {line} seems to be part of that unclosed quote.")
        elif filled and (swallowed := _swallowed_rows(taken, separator, width)):
            for cells in swallowed:
                number, lost = number + 1, False
                yield _Record(
                    number, cells, notes=(_STRAY_QUOTES.format(line, line + len(taken) - 1),)
                )
        elif filled:
            number, lost = number + 1, False
            yield _Record(number, cells, missing="NA" in cells and '"NA"' not in "".join(taken))
        else:
            number += not lost
        line += len(taken)
        taken.clear()


def _swallowed_rows(lines: list[str], separator: str, width: int) -> list[list[str]]:
    """The rows between a quote that opens one text and a quote that ends another, if they are."""
    if len(lines) < 2 or width < 2:
        return []
    rows = []
    for line in filter(str.strip, lines):
        rows.append([cell.strip() for cell in line.split(separator)])
        if len(rows[-1]) != width:
            return []
    # A text's own lines may each have a comma, but they have no column of ids or dates.
    shapes = ({re.sub(r"\d+", "0", cell) for cell in column} for column in zip(*rows, strict=True))
    keyed = any(len(shape) == 1 and "0" in min(shape) for shape in shapes)
    return rows if len(rows) > 1 and (keyed or separator == "\t") else []


def _unquoted(line: str, separator: str, width: int) -> list[str] | None:
    """The cells of a line whose quotes are only part of its text, as in most TSV files."""
    cells = [cell.strip() for cell in line.split(separator)]
    if width not in (0, len(cells)) or any(cell.count('"') % 2 for cell in cells):
        return None
    return [cell[1:-1] if cell[:1] == cell[-1:] == '"' else cell for cell in cells]
