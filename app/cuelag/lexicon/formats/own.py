"""Our own CSV: a row for each weight of each cue, and the rest of the lexicon as JSON.

The JSON runs down the `settings` column in numbered pieces, so that every row is a row of cues,
no cell is too long for a spreadsheet, and the rows can be sorted.
"""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import fields
from functools import cache
from itertools import islice, zip_longest
from typing import Any, get_type_hints

from pydantic import TypeAdapter, ValidationError

from cuelag.errors import InputError
from cuelag.lexicon.formats.listings import ideology_in, some, without_empty_ideologies
from cuelag.lexicon.formats.stems import TermParser
from cuelag.lexicon.formats.tables import listed, number, rows_of
from cuelag.lexicon.model import LISTED_WEIGHT, Cue, Lexicon
from cuelag.readers.tables import Table
from cuelag.settings import TextSettings
from cuelag.spreadsheet import plain_cell, safe_cell
from cuelag.tree import Tree

SETTINGS = "settings"

_COLUMNS = ("term", "ideology", "weight", "phrase", "frequency", SETTINGS)
_PIECE = 30_000
_ROWS_A_PIECE = 10_000
_NUMBERED = re.compile(r"part (\d+) of (\d+) <(.*)>", re.DOTALL)


@cache
def _adapters() -> dict[str, TypeAdapter[Any]]:
    hints = get_type_hints(Lexicon)
    return {f.name: TypeAdapter(hints[f.name]) for f in fields(Lexicon) if f.name != "cues"}


def write_lexicon(lexicon: Lexicon) -> Iterator[str]:
    """A CSV file, in a few pieces, from which `read_lexicon` gives an equal lexicon."""
    parts = {name: kind.dump_python(getattr(lexicon, name)) for name, kind in _adapters().items()}
    text = json.dumps(parts | {"cued": _cued(lexicon)}, separators=(",", ":"))
    pieces = [text[start : start + _PIECE] for start in range(0, len(text), _PIECE)]
    numbered = (f"part {at} of {len(pieces)} <{piece}>" for at, piece in enumerate(pieces, 1))
    rows = (
        (term, safe_cell(name), repr(float(weight)), phrase, frequency)
        for cue in lexicon.cues
        for term, phrase in [(safe_cell(cue.term), safe_cell(cue.phrase))]
        for frequency in [repr(float(cue.frequency))]
        for name, weight in cue.weights.items()
    )
    whole = ((*(row or [""] * 5), piece or "") for row, piece in zip_longest(rows, numbered))
    yield _lines([_COLUMNS])
    # A server sends each piece from a thread of its own, which costs far more than a row does.
    while lines := _lines(islice(whole, _ROWS_A_PIECE)):
        yield lines


def _cued(lexicon: Lexicon) -> list[str]:
    """The ideologies that have cues. Recording them shows when an edit has emptied one."""
    return sorted({name for cue in lexicon.cues for name in cue.weights if cue.weights[name] > 0})


def _lines(rows: Iterable[tuple[str, ...]]) -> str:
    lines = io.StringIO()
    csv.writer(lines).writerows(rows)
    return lines.getvalue()


def read_as_written(lines: Iterable[str]) -> Lexicon:
    """A file that nobody has edited since `write_lexicon`, without the checks that `read` makes."""
    cues: dict[str, Cue] = {}
    weights: dict[str, float] = {}
    settings = []
    for term, name, weight, phrase, frequency, piece in islice(csv.reader(lines), 1, None):
        if term and term not in cues:
            weights = {}
            cues[term] = Cue(plain_cell(term), plain_cell(phrase), weights, float(frequency))
        if term:
            weights[plain_cell(name)] = float(weight)
        if piece:
            settings.append(piece)
    parts = _settings(settings)
    del parts["cued"]
    return Lexicon(cues=tuple(cues.values()), **parts)


def read(table: Table, tree: Tree | None, text: TextSettings | None) -> tuple[Lexicon, list[str]]:
    """The lexicon as it was written. A row added since, with no phrase, is read as a plain one."""
    rows = list(rows_of(table))
    parts = _settings([row.cells[SETTINGS].strip() for row in rows])
    cued, notes = parts.pop("cued"), []
    if text and text.language != parts["text"].language:
        notes.append(f"The file sets its own language, {parts['text'].language}, which is kept.")
    if moved := tree is not None and tree != parts["tree"]:
        parts |= {"tree": tree, "folded": {}, "report": None, "calibration": None}
        parts |= {"issues": None, "held_out": None}
        notes.append("The tree is not the file's own, so its folds and calibration are dropped.")
    cue_rows = (row for row in rows if row.cells["term"] or row.cells["ideology"])
    terms = TermParser(parts["text"], (), None)
    weights: dict[str, dict[str, float]] = {}
    cues: dict[str, Cue] = {}
    never = []
    for entry, row in listed(table, cue_rows):
        phrase, frequency = plain_cell(row.cells.get("phrase", "")), row.cells.get("frequency", "")
        kept = (phrase or frequency) and " " not in entry.term
        if not (term := entry.term if kept else terms.of(entry.term)):
            never.append(repr(entry.term))
            continue
        weight = LISTED_WEIGHT if entry.weight is None else entry.weight
        weights.setdefault(term, {})[ideology_in(parts["tree"], entry.ideology, entry.place)] = (
            weight
        )
        if term not in cues:
            often = number(frequency, entry.place)
            if often is not None and often < 0:
                raise InputError(f"{entry.place}: a frequency cannot be negative.")
            often = 1.0 if often is None else often
            cues[term] = Cue(term, phrase if kept else entry.term, weights[term], often)
    if never:
        notes.append(f"Left out, since they can never match: {some(never)}.")
    lexicon = Lexicon(cues=tuple(cues.values()), **parts)
    if moved or _cued(lexicon) != cued:
        lexicon, changes = without_empty_ideologies(lexicon)
        notes += changes
    return lexicon, notes


def _settings(cells: list[str]) -> dict[str, Any]:
    found = {int(m[1]): m for cell in cells if (m := _NUMBERED.fullmatch(cell))}
    if not found or sorted(found) != list(range(1, int(found[min(found)][2]) + 1)):
        raise InputError(
            f"A part of the {SETTINGS} column is missing. Put it back, or delete the column to "
            "read the file as a plain table."
        )
    try:
        parts = json.loads("".join(found[at][3] for at in sorted(found)))
        read = {k: kind.validate_python(parts[k]) for k, kind in _adapters().items() if k in parts}
        for name in (*read["folded"], *read["folded"].values()):
            read["tree"].index(name)
    except (ValueError, ValidationError, TypeError, KeyError) as error:
        raise InputError(f"The {SETTINGS} column is damaged: {error}") from error
    return {"text": TextSettings(), "cued": parts.get("cued")} | read
