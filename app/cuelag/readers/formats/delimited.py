"""CSV and its kin, separated by commas, semicolons, tabs or bars."""

import csv
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import islice
from typing import NamedTuple

from cuelag.errors import InputError
from cuelag.readers.formats import lines_of
from cuelag.readers.options import ImportSettings, Limits
from cuelag.readers.sources import Source
from cuelag.readers.tables import SAMPLE_ROWS, Header, Row, Table, find_header, usual_names

_SEPARATORS = ",;\t|"
_HEAD_CHARACTERS = 1_000_000

csv.field_size_limit(2**31 - 1)


class _Record(NamedTuple):
    number: int
    cells: list[str]
    fault: str = ""


def read(source: Source, settings: ImportSettings, limits: Limits) -> list[Table]:
    """The file's one table."""
    head, size = [], 0
    with closing(lines_of(source, limits)) as lines:
        for line in lines:
            head.append(line)
            size += len(line)
            if size > _HEAD_CHARACTERS:
                break
    samples = {mark: list(islice(_records(head, mark), SAMPLE_ROWS)) for mark in _SEPARATORS}
    separator = max(samples, key=lambda mark: _fit(samples[mark]))
    sample = [record for record in samples[separator] if not record.fault]
    if not sample or not any(line.strip(f"{_SEPARATORS} \n") for line in head):
        if samples[separator] and samples[separator][0].fault:
            raise InputError(samples[separator][0].fault)
        return []
    at = find_header([record.cells for record in sample])
    first = sample[at].number
    for record in samples[separator]:
        if record.fault and record.number < first and not usual_names(sample[at].cells):
            raise InputError(record.fault)
    header = Header(sample[at].cells, settings)

    def rows() -> Iterator[Row]:
        for number, cells, fault in _records(lines_of(source, limits), separator, len(header)):
            if number > first:
                yield Row(number, fault=fault) if fault else header.row(number, cells)

    columns = header.columns([record.cells for record in sample[at + 1 :]])
    above = tuple(record.number for record in samples[separator] if record.number < first)
    return [Table(columns, rows, above=above)]


def _fit(records: list[_Record]) -> tuple[int, bool, float, int]:
    """How well a separator fits: by the header that it gives, then by rows of the same width."""
    rows = [record.cells for record in records if not record.fault]
    if not rows:
        return 0, False, 0, 0
    at = find_header(rows)
    width, usual = len(rows[at]), usual_names(rows[at])
    alike = sum(len(row) == width for row in rows[at:]) / len(records)
    return usual, width > 1 and not (usual == 1 and at), alike, width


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
        elif filled:
            number, lost = number + 1, False
            yield _Record(number, cells)
        else:
            number += not lost
        line += len(taken)
        taken.clear()


def _unquoted(line: str, separator: str, width: int) -> list[str] | None:
    """The cells of a line whose quotes are only part of its text, as in most TSV files."""
    cells = [cell.strip() for cell in line.split(separator)]
    if width not in (0, len(cells)) or any(cell.count('"') % 2 for cell in cells):
        return None
    return [cell[1:-1] if cell[:1] == cell[-1:] == '"' else cell for cell in cells]
