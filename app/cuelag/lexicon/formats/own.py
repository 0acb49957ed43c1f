"""Our own CSV: a row for each weight of each cue, and the rest of the lexicon as JSON.

The JSON runs down the `settings` column in numbered pieces, so that every row is a row of cues,
no cell is too long for a spreadsheet, and the rows can be sorted.
"""

import csv
import io
import json
import re
from collections.abc import Iterator
from dataclasses import fields, replace
from functools import cache
from itertools import zip_longest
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
_NUMBERED = re.compile(r"part (\d+) of (\d+) <(.*)>", re.DOTALL)


@cache
def _adapters() -> dict[str, TypeAdapter[Any]]:
    hints = get_type_hints(Lexicon)
    return {f.name: TypeAdapter(hints[f.name]) for f in fields(Lexicon) if f.name != "cues"}


def write_lexicon(lexicon: Lexicon) -> Iterator[str]:
    """The lines of a CSV file from which `read_lexicon` gives an equal lexicon."""
    parts = {name: kind.dump_python(getattr(lexicon, name)) for name, kind in _adapters().items()}
    text = json.dumps(parts | {"cued": _cued(lexicon)}, separators=(",", ":"))
    pieces = [text[start : start + _PIECE] for start in range(0, len(text), _PIECE)]
    numbered = (f"part {at} of {len(pieces)} <{piece}>" for at, piece in enumerate(pieces, 1))
    rows = (
        (cue.term, name, repr(float(weight)), cue.phrase, repr(float(cue.frequency)))
        for cue in lexicon.cues
        for name, weight in cue.weights.items()
    )
    yield _line(_COLUMNS)
    for row, piece in zip_longest(rows, numbered):
        yield _line((*(row or [""] * 5), piece or ""))


def _cued(lexicon: Lexicon) -> list[str]:
    """The ideologies that have cues. Recording them shows when an edit has emptied one."""
    return sorted({name for cue in lexicon.cues for name in cue.weights if cue.weights[name] > 0})


def _line(cells: tuple[str, ...]) -> str:
    line = io.StringIO()
    csv.writer(line).writerow(map(safe_cell, cells))
    return line.getvalue()


def read(table: Table, tree: Tree | None, text: TextSettings | None) -> tuple[Lexicon, list[str]]:
    """The lexicon as it was written. A row added since, with no phrase, is read as a plain one."""
    rows = list(rows_of(table))
    parts = _settings([row.cells[SETTINGS].strip() for row in rows])
    cued, notes = parts.pop("cued"), []
    if text and text.language != parts["text"].language:
        notes.append(f"The file sets its own language, {parts['text'].language}, which is kept.")
    if moved := tree is not None and tree != parts["tree"]:
        parts |= {"tree": tree, "folded": {}, "report": None, "calibration": None}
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
        states = lexicon.states
        lexicon, changes = without_empty_ideologies(lexicon)
        if lexicon.states != states and lexicon.calibration:
            lexicon = replace(lexicon, report=None, calibration=None)
            changes.append("The calibration no longer fits the ideologies, and is dropped.")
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
