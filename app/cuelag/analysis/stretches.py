"""The parts of one document: its stretches, and its clearest passages."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from cuelag.arrays import Floats
from cuelag.inference.evidence import MIN_PASSAGE_CHANCE, leading
from cuelag.lexicon.repeats import freshness
from cuelag.results import DocumentResult
from cuelag.tree import Tree

_PASSAGES_KEPT = 2
_PASSAGE_CHARACTERS = 200


@dataclass(frozen=True)
class Stretch:
    """Neighbouring cues that have one state on the most probable path.

    `first_cue` and `last_cue` are their places in the document, and `start` and `end` their
    characters. `probability` is their mean chance of the ideology, with all below it.
    """

    ideology: str
    first_cue: int
    last_cue: int
    start: int
    end: int
    probability: float


def _stretch(result: DocumentResult, states: Tree, first: int, last: int) -> Stretch:
    node = int(result.best_path[first])
    # Everything is below the background, so its chance is its own.
    members = np.flatnonzero(states.subtrees[node]) if node else [0]
    chance = result.probabilities[first : last + 1, members].sum(axis=1).mean(dtype=float)
    span = int(result.cues.start[first]), int(result.cues.end[last])
    return Stretch(states.names[node], first, last, *span, round(min(float(chance), 1), 4))


def find_stretches(result: DocumentResult, states: Tree) -> list[Stretch]:
    """A document's stretches, in order, those of the background too. Every cue is in one."""
    firsts = np.flatnonzero(np.diff(result.best_path.astype(int), prepend=-1)).tolist()
    bounds = pairwise([*firsts, len(result.best_path)])
    return [_stretch(result, states, first, following - 1) for first, following in bounds]


def clearest_passages(
    result: DocumentResult, states: Tree, weights: Sequence[Mapping[str, float]]
) -> list[Stretch]:
    """For each ideology, the short parts of its stretches that hold the most evidence for it.

    `weights` has each cue's. A passage is likelier than not, and begins and ends with such a cue.
    """
    found = []
    for node in np.unique(result.best_path[result.best_path > 0]).tolist():
        favour = np.array([max(each.get(states.names[node], 0), 0) for each in weights])
        chance = result.probabilities @ states.subtrees[node]
        evidence = favour * chance * freshness(result.cues.echo) * (result.best_path == node)
        found += _best_windows(result, states, evidence)
    return found


def _best_windows(result: DocumentResult, states: Tree, evidence: Floats) -> list[Stretch]:
    """`evidence` has shape (cues,), and is 0 outside the ideology's stretches."""
    cues = np.flatnonzero(evidence > 0)
    stretch = np.cumsum(np.diff(result.best_path.astype(int), prepend=-1) != 0)[cues]
    ends = np.minimum(
        np.searchsorted(result.cues.start[cues], result.cues.start[cues] + _PASSAGE_CHARACTERS),
        np.searchsorted(stretch, stretch, "right"),
    )
    totals = np.concatenate([[0], np.cumsum(evidence[cues])])
    chosen: list[Stretch] = []
    for at in leading(totals[ends] - totals[:-1], len(cues)):
        passage = _stretch(result, states, int(cues[at]), int(cues[ends[at] - 1]))
        apart = all(abs(passage.start - other.start) > 2 * _PASSAGE_CHARACTERS for other in chosen)
        if apart and passage.probability >= MIN_PASSAGE_CHANCE:
            chosen.append(passage)
        if len(chosen) == _PASSAGES_KEPT:
            break
    return chosen
