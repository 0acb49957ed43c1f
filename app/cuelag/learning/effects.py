"""Each term's effect under each ideology, by SAGE (paper 2.2), with its controls."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from cuelag.arrays import Flags, Floats, Ints
from cuelag.learning.references import References
from cuelag.learning.sage.passes import Counts
from cuelag.learning.sage.solver import Design
from cuelag.learning.terms import indicator

CONTROL_PENALTY = 10.0


class Cells(NamedTuple):
    """SAGE's documents: the passages that share a label and all their controls.

    `of` gives each passage's cell, or -1. `label` and `document`, one of its own, are each cell's.
    """

    of: Ints
    label: Ints
    document: Ints


def make_cells(document: Ints, label: Ints, *controls: Ints) -> Cells:
    """`document` and `label` have shape (passages,), and each of `controls` (documents,).

    A passage labelled -1 is not used.
    """
    used, key = np.flatnonzero(label >= 0), np.zeros(len(controls[0]), np.int64)
    for control in controls:
        key = np.unique(key * (control.max() + 2) + control + 1, return_inverse=True)[1]
    keys = key[document[used]] * (label.max() + 1) + label[used]
    _, first, cell = np.unique(keys, return_index=True, return_inverse=True)
    of = np.full(len(label), -1)
    of[used] = cell
    return Cells(of, label[used[first]], document[used[first]])


def by_cell(uses: sparse.csr_array, cells: Cells, weight: Floats | Flags) -> sparse.csr_array:
    """From shape (passages, terms) to (terms, cells), with a `weight` for each passage."""
    used = np.flatnonzero((cells.of >= 0) & (weight > 0))
    entries = weight[used].astype(np.float32), (cells.of[used], used)
    return sparse.csr_array((sparse.csr_array(entries, (len(cells.label), len(weight))) @ uses).T)


def owner_counts(references: References, uses: sparse.csr_array, document: Ints) -> Ints:
    """Shape (terms,): how many authors use each. `uses` has a column for each of `document`."""
    return np.diff((uses @ indicator(references.owner[document])).indptr)


def as_counts(uses: sparse.csr_array, kept: Flags) -> Counts:
    """What SAGE reads: a (terms, documents) matrix, with the terms that are not `kept` empty."""
    sizes = np.diff(uses.indptr)
    entries = np.repeat(kept, sizes)
    bounds = np.append(0, np.cumsum(sizes * kept)).astype(np.int64)
    return Counts(bounds, uses.indices[entries].astype(np.int64), uses.data[entries].astype(float))


def make_design(
    references: References,
    document: Ints,
    effects: Ints,
    penalties: Floats,
    local_penalty: float,
    topics: bool = True,
) -> Design:
    """The design for SAGE's documents, which stand for these of the references'.

    `effects` (documents, slots) lists each one's ideology effects, which have these `penalties`.
    Controls follow them: the topic, the source and the author.
    """
    members = np.array([(effects == each).any(axis=1) for each in range(len(penalties))])
    slots = [effects]
    for control in (references.topic, references.source)[not topics :]:
        control = _apart_from_labels(control[document], members)
        slots.append(np.where(control < 0, -1, control + len(penalties))[:, None])
        penalties = np.append(penalties, np.full(control.max() + 1, CONTROL_PENALTY))
    author = _apart_from_labels(references.author[document], members)
    return Design(np.hstack(slots), penalties, author, local_penalty, controls=len(slots) - 1)


def padded(paths: list[list[int]]) -> Ints:
    """Lists of effects as one array, filled out with -1."""
    depth = max(map(len, paths))
    return np.array([path + [-1] * (depth - len(path)) for path in paths], np.int64)


def _apart_from_labels(control: Ints, members: Flags) -> Ints:
    """Drop each value that covers just the documents of one ideology: it would take their cues."""
    known = control >= 0
    sizes = np.bincount(control[known])
    inside = np.array([np.bincount(control[known & row], minlength=len(sizes)) for row in members])
    dropped = ((inside == sizes) & (inside == members.sum(axis=1)[:, None])).any(axis=0) | (
        sizes == 0
    )
    codes = np.where(dropped, -1, np.cumsum(~dropped) - 1)
    return np.append(codes, -1)[control]
