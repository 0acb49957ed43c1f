"""The parts of one document: its stretches, and its clearest passages."""

from collections.abc import Iterator, Mapping, Sequence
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
    """Neighbouring cues that the most probable path gives to one ideology.

    `first_cue` and `last_cue` are their places in the document, and `start` and `end` their
    characters. `probability` is their mean chance of the ideology, with all below it.
    """

    ideology: str
    first_cue: int
    last_cue: int
    start: int
    end: int
    probability: float


def _stretch(result: DocumentResult, states: Tree, node: int, first: int, last: int) -> Stretch:
    # Everything is below the background, so its chance is its own.
    members = np.flatnonzero(states.subtrees[node]) if node else [0]
    chance = result.probabilities[first : last + 1, members].sum(axis=1).mean(dtype=float)
    span = int(result.cues.start[first]), int(result.cues.end[last])
    return Stretch(states.names[node], first, last, *span, round(min(float(chance), 1), 4))


def find_stretches(result: DocumentResult, states: Tree) -> list[Stretch]:
    """A document's stretches, in order, those of the background too. Every cue is in one."""
    firsts = np.flatnonzero(np.diff(result.best_path.astype(int), prepend=-1)).tolist()
    bounds = pairwise([*firsts, len(result.best_path)])
    return [_stretch(result, states, int(result.best_path[a]), a, b - 1) for a, b in bounds]


def clearest_passages(
    result: DocumentResult, states: Tree, weights: Sequence[Mapping[str, float]]
) -> list[Stretch]:
    """For each ideology, the short parts of its stretches that hold the most evidence for it.

    `weights` has each cue's. A passage is likelier than not, and begins and ends with such a cue.
    A branch has the stretches of all below it, but not the passages that those have taken.
    """
    found: list[Stretch] = []
    nodes = {up for node in np.unique(result.best_path).tolist() for up in states.path(node)}
    for node in sorted(nodes, reverse=True):
        favour = np.array([max(each.get(states.names[node], 0), 0) for each in weights])
        enough = len(found) + _PASSAGES_KEPT
        for passage in _windows(result, states, node, favour):
            apart = all(abs(passage.start - p.start) > 2 * _PASSAGE_CHARACTERS for p in found)
            if apart and passage.probability >= MIN_PASSAGE_CHANCE:
                found.append(passage)
            if len(found) == enough:
                break
    return found


def _windows(result: DocumentResult, states: Tree, node: int, favour: Floats) -> Iterator[Stretch]:
    """Short runs of a state's cues, the most evidence first. `favour` has shape (cues,)."""
    inside, start = states.subtrees[node][result.best_path], result.cues.start
    chance = result.probabilities @ states.subtrees[node]
    evidence = favour * chance * freshness(result.cues.echo) * inside
    cues = np.flatnonzero(evidence > 0)
    stretch = np.cumsum(~inside)[cues]
    ends = np.minimum(
        np.searchsorted(start[cues], start[cues] + _PASSAGE_CHARACTERS),
        np.searchsorted(stretch, stretch, "right"),
    )
    totals = np.concatenate([[0], np.cumsum(evidence[cues])])
    for at in leading(totals[ends] - totals[:-1], len(cues)):
        yield _stretch(result, states, node, int(cues[at]), int(cues[ends[at] - 1]))
