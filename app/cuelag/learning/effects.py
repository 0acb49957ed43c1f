"""Each term's effect under each ideology: by SAGE (paper 2.2), or by PMI or WAPMI (2.4)."""

import numpy as np
from scipy import sparse

from cuelag.arrays import Floats, Ints, owners_of
from cuelag.learning.references import References
from cuelag.learning.sage.solver import Design
from cuelag.learning.terms import Counts
from cuelag.lexicon.model import LISTED_WEIGHT

CONTROL_PENALTY = 10.0


def as_matrix(counts: Counts, documents: int) -> sparse.csr_array:
    """Shape (terms, documents)."""
    shape = (len(counts.bounds) - 1, documents)
    return sparse.csr_array((counts.uses.astype(float), counts.document, counts.bounds), shape)


def sage_design(
    references: References, counts: Counts, penalty: float, paper: bool, topics: bool = True
) -> Design:
    """The attributes of each document. The first of them are the tree's nodes, in order.

    The paper scales λ by each ideology's vocabulary, which gives a thin ideology a tiny penalty
    and junk cues. By default, λ doubles below the top level instead, where labels are less sure.
    The root has a cheap effect too. Without it, a term that is rare in one source would be paid
    for by a positive effect in every branch, and become a cue of them all.
    """
    tree = references.tree
    paths = [[0] * (not paper) + tree.path(node) for node in range(len(tree))]
    depth = max(map(len, paths))
    slots = [np.array([path + [-1] * (depth - len(path)) for path in paths])[references.node]]
    if paper:
        members = tree.subtrees[:, references.node].T.astype(float)
        sizes = (as_matrix(counts, len(members)) @ members > 0).sum(axis=0)
        penalties = penalty * np.maximum(sizes, 1) / max(sizes[1:].max(), 1)
    else:
        penalties = 2.0 ** np.sign(tree.parents) * penalty
    for control in (references.topic, references.source)[not topics :]:
        control = _apart_from_labels(control, references)
        slots.append(np.where(control < 0, -1, control + len(penalties))[:, None])
        penalties = np.append(penalties, np.full(control.max() + 1, CONTROL_PENALTY))
    local = CONTROL_PENALTY if paper else float(np.clip(3 * penalty, 3, CONTROL_PENALTY))
    author = _apart_from_labels(references.author, references)
    return Design(np.hstack(slots), penalties, author, local, controls=len(slots) - 1)


def _apart_from_labels(control: Ints, references: References) -> Ints:
    """Drop each value that covers just the documents of one ideology: it would take their cues."""
    known = control >= 0
    members = references.tree.subtrees[:, references.node]
    sizes = np.bincount(control[known])
    inside = np.array([np.bincount(control[known & row], minlength=len(sizes)) for row in members])
    coincides = ((inside == sizes) & (inside == members.sum(axis=1)[:, None])).any(axis=0)
    codes = np.where(coincides, -1, np.cumsum(~coincides) - 1)
    return np.append(codes, -1)[control]


def information(references: References, counts: Counts, weighted: bool) -> Floats:
    """Shape (terms, nodes): PMI of each term and label, or WAPMI (Schneider 2005).

    WAPMI averages, over a label's documents, the term's probability in the document times its PMI
    with the label. It is -inf, like PMI, where a label never uses a term.
    """
    documents, nodes = len(references.node), len(references.tree)
    labels = np.eye(nodes)[references.node]
    matrix = as_matrix(counts, documents)
    joint = matrix @ labels
    with np.errstate(divide="ignore", invalid="ignore"):
        pmi = np.log(joint * joint.sum() / np.outer(joint.sum(axis=1), joint.sum(axis=0)))
        if weighted:
            lengths = matrix.sum(axis=0)
            pmi *= matrix @ (labels / np.maximum(lengths, 1)[:, None]) / (lengths > 0).sum()
    return np.where(joint > 0, pmi, -np.inf)


def ranked_effects(references: References, counts: Counts, weighted: bool, size: int) -> Floats:
    """Shape (terms, nodes): the `size` best terms, each listed under its best label."""
    scores = information(references, counts, weighted)[:, 1:]
    best = scores.max(axis=1)
    uses = np.bincount(owners_of(counts.bounds), counts.uses, len(best))
    chosen = np.lexsort((-uses, -best.round(12)))[:size]
    chosen = chosen[best[chosen] > 0]
    effects = np.zeros((len(best), len(references.tree)))
    effects[chosen, scores[chosen].argmax(axis=1) + 1] = LISTED_WEIGHT
    return effects
