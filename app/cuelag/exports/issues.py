"""Tidy tables of a run's issues."""

from collections.abc import Sequence
from dataclasses import astuple, fields

from cuelag.analysis.issues import IssueCell
from cuelag.analysis.moves import Move
from cuelag.exports.tables import ExportTable, with_columns

_CELL = [field.name for field in fields(IssueCell)[1:]]


def issue_table(cells: Sequence[IssueCell]) -> ExportTable:
    """A row for each group and issue, from the cells of `issue_map`."""
    rows = ([*cell.group.values(), *(getattr(cell, name) for name in _CELL)] for cell in cells)
    return ExportTable(with_columns(cells[0].group, _CELL), rows)


def move_table(move: Move) -> ExportTable:
    """A row for all issues together, and then one for each."""
    parts = [f"{part}{end}" for part in ("subjects", "within") for end in ("", "_lower", "_upper")]
    rows = [["(all)", 1.0, 1.0, *astuple(move.subjects), *astuple(move.within)]]
    rows += [
        [i.issue, i.time_before, i.time_after, *astuple(i.subjects), *astuple(i.within)]
        for i in move.items
    ]
    return ExportTable(["issue", "time_before", "time_after", *parts], rows)
