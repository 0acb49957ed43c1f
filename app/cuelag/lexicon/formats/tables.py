"""Tables of cues: a row for each cue, a column for each ideology, or a grid of the two."""

# ruff: noqa: SIM905

import math
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import replace

from cuelag.errors import InputError
from cuelag.lexicon.formats.listings import CueList, Listed, noted
from cuelag.readers.sources import clean_value
from cuelag.readers.tables import Row, Table
from cuelag.spreadsheet import plain_cell

_TERM = "term phrase cue word pattern feature keyword seed token dicterm".split()
_IDEOLOGY = "ideology label category key issue topic concept class party sentiment".split()
_WEIGHT = ["weight", "score"]
# How R, Excel and pandas write an empty cell.
_MISSING = frozenset({"NA", "#N/A", "NaN", "<NA>"})
_TICKS = {"x": True, "1": True, "true": True, "yes": True, "0": False, "false": False, "no": False}
_TOTAL = re.compile(r"(?i)(?:grand |column |row )?(?:totals?|sum|summe|gesamt|totale?):?")
_REMARKS = re.compile(r"(?:note|comment|remark|source|example|definition|description)s?")
# A column with fewer distinct values than this, for each of its cells, holds labels.
_DISTINCT_TERMS = 0.7


def _column(table: Table, names: Sequence[str]) -> str | None:
    return next((column for name in names for column in table.named({name, f"{name}s"})), None)


def labelled(found: Sequence[Table]) -> Table | None:
    """The first table that has a column of terms and one of ideologies."""
    return next((t for t in found if _column(t, _TERM) and _column(t, _IDEOLOGY)), None)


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
        for name, cell in (("term", term), ("ideology", ideology)):
            if cell in _MISSING:
                raise InputError(
                    f"{place} has no {name}: {cell} stands for an empty cell. Fill it in or remove "
                    f"the row. If you mean the word, write {cell.lower()}."
                )
        if not (term and ideology):
            raise InputError(f"{place} has no {'ideology' if term else 'term'}.")
        yield Listed(clean_value(term), clean_value(ideology), place, number(weight, place)), row


def listing(table: Table) -> CueList:
    """The cues of a table that was written by hand."""
    rows, notes = _without_totals(list(rows_of(table)))
    # A stray full stop must not make a second ideology of "right".
    entries = [
        replace(entry, ideology=entry.ideology.rstrip(".,;"))
        for entry, _ in listed(table, iter(rows))
    ]
    one_row_each = len({entry.ideology for entry in entries}) == len(entries)
    if one_row_each and (_column(table, _TERM) or "").endswith("s"):
        entries = [
            replace(entry, term=part.strip())
            for entry in entries
            for part in re.split(r"[;|]|,(?!\d)", entry.term)
            if part.strip()
        ]
    return CueList(entries, notes=notes)


def unlabelled(found: Sequence[Table], name: str) -> CueList:
    """The cues of tables with no column of ideologies. A lone list is of `name`, or its sheet's."""
    lists = [_unlabelled(table, table.sheet if len(found) > 1 else name) for table in found]
    notes = [note for listing in lists for note in listing.notes]
    notes += noted("Rows above the header were not read", (str(n) for t in found for n in t.above))
    return CueList([entry for one in lists for entry in one.entries], stemmed=False, notes=notes)


def word_list(cells: Sequence[tuple[str, str]], name: str) -> CueList:
    """From pairs of a place and a phrase, of which the first may be a heading such as "term"."""
    filled = [(place, clean_value(cell)) for place, cell in cells if cell.strip()]
    headed = bool(filled) and filled[0][1].lower().removesuffix("s") in (*_TERM, "x")
    entries = [Listed(cell, name, place) for place, cell in filled[headed:] if cell not in _MISSING]
    notes = [f"Read as one list, called {name}, from {e.term!r} on." for e in entries[:1]]
    return CueList(entries, stemmed=False, notes=notes)


def _unlabelled(table: Table, name: str) -> CueList:
    rows, notes = _without_totals(list(rows_of(table)))
    places = [f"Row {row.number}" for row in rows]
    columns = {}
    for column in table.columns:
        cells = [plain_cell(clean_value(row.cells.get(column, ""))) for row in rows]
        numbering = re.fullmatch(r"column \d+|id", column) and all(map(str.isdigit, cells))
        total = _TOTAL.fullmatch(column) and _column(table, _TERM) and len(table.columns) > 3
        if total or (_REMARKS.fullmatch(column) and len(table.columns) > 1):
            notes.append(f"The column {column!r} was not read.")
        elif not numbering:
            columns[column] = ["" if cell in _MISSING else cell for cell in cells]
    if len(columns) == 1:
        ((head, cells),) = columns.items()
        found = word_list([("Row 1", head), *zip(places, cells, strict=True)], name)
        return replace(found, notes=[*notes, *found.notes])
    if term := _column(table, _TERM):
        terms = columns.pop(term)
        if list(columns) == [_column(table, _WEIGHT)]:
            weighed = zip(terms, places, *columns.values(), strict=True)
            scored = [Listed(t, name, at, number(w, at)) for t, at, w in weighed if t]
            return CueList(scored, notes=notes)
        entries = _grid(terms, places, columns)
    else:
        entries = _side_by_side(places, columns)
    if entries is None:
        raise InputError(
            "A table needs the columns term and ideology, or a column of terms for each ideology "
            f"and no other. {table.listing()}"
        )
    return CueList(entries, notes=notes + noted("Each column was read as an ideology", columns))


def _without_totals(rows: list[Row]) -> tuple[list[Row], list[str]]:
    """The rows, but for a first or last one that sums the others, and a note on that.

    "Total" may be a term too, so its other cells must be the sums or the counts of their columns.
    """
    for at in (-1, 0) if len(rows) > 1 else ():
        cells = {name: cell.strip() for name, cell in rows[at].cells.items() if cell.strip()}
        figures = {name: cell for name, cell in cells.items() if not _TOTAL.fullmatch(cell)}
        others = rows[1:] if at == 0 else rows[:-1]
        labelled = 0 < len(figures) == len(cells) - 1
        if labelled and all(_sums_up(cell, others, name) for name, cell in figures.items()):
            return others, [f"Row {rows[at].number} holds totals, and was not read."]
    return rows, []


def _sums_up(cell: str, rows: list[Row], column: str) -> bool:
    if not _is_number(cell):
        return False
    filled = [text for row in rows if (text := row.cells.get(column, "").strip())]
    total = sum(
        number(text, "") or 0 if _is_number(text) else _TICKS.get(text.lower(), 0)
        for text in filled
    )
    # A sum is shown rounded, and so are its parts.
    decimals = len(re.split("[.,]", cell + ".")[1])
    slack = len(filled) / 2 * 10**-decimals if decimals or total % 1 else 0
    return any(abs((number(cell, "") or 0) - x) <= slack for x in (total, len(filled)))


def _grid(
    terms: list[str], places: list[str], columns: dict[str, list[str]]
) -> list[Listed] | None:
    """A row for each term and a column for each ideology, with ticks or weights in the cells."""
    values = {cell.lower() for cells in columns.values() for cell in cells} - {""}
    ticked = values <= _TICKS.keys()
    if not ticked and (len(columns) < 2 or sum(map(_is_number, values)) <= len(values) / 2):
        return None
    entries = []
    for row, (term, place) in enumerate(zip(terms, places, strict=True)):
        for ideology, cells in columns.items():
            weight = None if ticked else number(cells[row], place)
            if weight or (ticked and _TICKS.get(cells[row].lower())):
                entries.append(Listed(term, ideology, place, weight))
    return entries


def _side_by_side(places: list[str], columns: dict[str, list[str]]) -> list[Listed] | None:
    """A column of terms for each ideology. None if a column looks like labels or weights."""
    for head, cells in columns.items():
        filled = [cell.lower() for cell in cells if cell]
        repeats = len({head, *filled}) < _DISTINCT_TERMS * (len(filled) + 1)
        numbers = bool(filled) and all(map(_is_number, filled))
        if repeats or numbers or head in _IDEOLOGY or re.search(r"\*|: |^column \d+$", head):
            return None
    return [
        Listed(cell, ideology, place)
        for ideology, cells in columns.items()
        for place, cell in zip(places, cells, strict=True)
        if cell
    ]


def _is_number(cell: str) -> bool:
    return bool(re.fullmatch(r"[-−+]?\d*[.,]?\d+(?:e[-+]?\d+)?", cell))


def number(cell: str, place: str) -> float | None:
    """A weight or a frequency, with a decimal point or comma, or None if the cell is empty."""
    if not cell.strip() or cell.strip() == "NA":
        return None
    try:
        value = float(unicodedata.normalize("NFKC", cell).replace(",", ".").replace("−", "-"))
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise InputError(f"{place}: {cell!r} is not a number.")
    return value
