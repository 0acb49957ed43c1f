"""A plain table of cues: term, ideology, and an optional weight."""

import math
import unicodedata
from collections.abc import Iterator
from dataclasses import replace

from cuelag.errors import InputError
from cuelag.lexicon.formats.listings import CueList, Listed
from cuelag.readers.formats import read_tables
from cuelag.readers.options import ImportSettings, Limits
from cuelag.readers.sources import Source, clean_value
from cuelag.readers.tables import Row, Table
from cuelag.spreadsheet import plain_cell

_TERM = ("term", "phrase", "cue", "word", "pattern", "feature")
_IDEOLOGY = ("ideology", "label", "category", "key")
_WEIGHT = ("weight", "score")


def _column(table: Table, names: tuple[str, ...]) -> str | None:
    return next((column for name in names for column in table.named({name, f"{name}s"})), None)


def load(file: Source) -> Table:
    """The file's table of cues."""
    found = read_tables(file, ImportSettings(), Limits())
    if not found:
        raise InputError("The file is empty.")
    for table in found:
        if _column(table, _TERM) and _column(table, _IDEOLOGY):
            return table
    raise InputError(f"A lexicon needs the columns term and ideology. {found[0].listing()}")


def rows_of(table: Table) -> Iterator[Row]:
    """The rows. A lexicon with a row missing would give other numbers, so a fault stops it."""
    for row in table.rows():
        if row.fault:
            raise InputError(f"Row {row.number}: {row.fault}")
        yield row


def listed(table: Table, rows: Iterator[Row]) -> Iterator[tuple[Listed, Row]]:
    """What each row lists."""
    columns = [_column(table, names) or "" for names in (_TERM, _IDEOLOGY, _WEIGHT)]
    for row in rows:
        term, ideology, weight = (plain_cell(row.cells.get(name, "").strip()) for name in columns)
        place = f"Row {row.number}"
        if not (term and ideology):
            raise InputError(f"{place} has no {'ideology' if term else 'term'}.")
        yield Listed(clean_value(term), clean_value(ideology), place, number(weight, place)), row


def listing(table: Table) -> CueList:
    """The cues of a table that was written by hand."""
    entries = (entry for entry, _ in listed(table, rows_of(table)))
    # A stray full stop must not make a second ideology of "right".
    return CueList([replace(entry, ideology=entry.ideology.rstrip(".,;")) for entry in entries])


def number(cell: str, place: str) -> float | None:
    """A weight or a frequency, with a decimal point or comma, or None if the cell is empty."""
    if not cell.strip():
        return None
    try:
        value = float(unicodedata.normalize("NFKC", cell).replace(",", ".").replace("−", "-"))
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise InputError(f"{place}: {cell!r} is not a number.")
    return value
