"""The paper's ways to choose cues: SAGE on raw counts (2.2), and PMI and WAPMI (2.4)."""

import numpy as np
from scipy import sparse

from cuelag.arrays import Flags, Floats, Ints
from cuelag.learning.effects import (
    CONTROL_PENALTY,
    Cells,
    as_counts,
    by_cell,
    make_design,
    owner_counts,
    padded,
)
from cuelag.learning.fits import Evidence, Fit, Weights, choose_penalty
from cuelag.learning.holdout import Split
from cuelag.learning.labels import Labels, classes_below
from cuelag.learning.references import References
from cuelag.learning.sage.passes import Counts
from cuelag.learning.sage.solver import Design, fit_sage
from cuelag.learning.terms import Candidates
from cuelag.lexicon.model import LISTED_WEIGHT
from cuelag.progress import Progress, portion

PENALTIES = (30.0, 10.0, 3.0, 1.0)


def as_matrix(counts: Counts, documents: int) -> sparse.csr_array:
    """Shape (terms, documents)."""
    shape = (len(counts.bounds) - 1, documents)
    return sparse.csr_array((counts.uses, counts.document, counts.bounds), shape)


def document_counts(candidates: Candidates, training: Flags) -> Counts:
    """Terms by documents, in the `training` passages. A term below the floor is left empty."""
    references = candidates.references
    documents = np.arange(len(references.owner))
    cells = Cells(references.passages.document, documents, documents)
    uses = by_cell(candidates.counts(references.passages), cells, training)
    kept = owner_counts(references, uses, documents) >= candidates.min_owners
    return as_counts(uses, kept & (uses.sum(axis=1) >= candidates.min_uses))


def sage_design(
    references: References, labels: Labels, counts: Counts, penalty: float, topics: bool = True
) -> Design:
    """The first effects are the tree's nodes, with λ scaled by each one's vocabulary."""
    tree, node = labels.tree, np.maximum(labels.node, 0)
    sizes = (as_matrix(counts, len(node)) @ tree.subtrees[:, node].T.astype(float) > 0).sum(axis=0)
    penalties = penalty * np.maximum(sizes, 1) / max(sizes[1:].max(), 1)
    paths = padded([tree.path(each) for each in range(len(tree))])[node]
    return make_design(references, np.arange(len(node)), paths, penalties, CONTROL_PENALTY, topics)


def information(labels: Labels, counts: Counts, weighted: bool) -> Floats:
    """Shape (terms, nodes): PMI of each term and label, or WAPMI (Schneider 2005).

    WAPMI averages, over a label's documents, the term's probability in the document times its PMI
    with the label. It is -inf, like PMI, where a label never uses a term.
    """
    members = np.eye(len(labels.tree))[np.maximum(labels.node, 0)]
    matrix = as_matrix(counts, len(members))
    joint = matrix @ members
    with np.errstate(divide="ignore", invalid="ignore"):
        pmi = np.log(joint * joint.sum() / np.outer(joint.sum(axis=1), joint.sum(axis=0)))
        if weighted:
            lengths = matrix.sum(axis=0)
            pmi *= matrix @ (members / np.maximum(lengths, 1)[:, None]) / (lengths > 0).sum()
    return np.where(joint > 0, pmi, -np.inf)


def ranked_effects(labels: Labels, counts: Counts, weighted: bool, size: int) -> Floats:
    """Shape (terms, nodes): the `size` best terms, each listed under its best label."""
    scores = information(labels, counts, weighted)[:, 1:]
    best, uses = scores.max(axis=1), as_matrix(counts, len(labels.node)).sum(axis=1)
    chosen = np.lexsort((-uses, -best.round(12)))[:size]
    chosen = chosen[best[chosen] > 0]
    effects = np.zeros((len(best), len(labels.tree)))
    effects[chosen, scores[chosen].argmax(axis=1) + 1] = LISTED_WEIGHT
    return effects


def fit_whole_tree(candidates: Candidates, labels: Labels, split: Split, progress: Progress) -> Fit:
    """Learn and test every ideology at once. A term with a positive effect is a cue (2.3)."""
    references, tree = candidates.references, labels.tree
    settings, node = references.settings, labels.node[references.passages.document]
    by_sage = settings.method == "sage-paper"

    def fit(fold: int, penalty: float) -> Weights:
        counts = document_counts(candidates, (split.fold != fold) & (node >= 0))
        if not len(counts.uses):
            effects: Floats = np.zeros((len(candidates), len(tree)))
        elif by_sage:
            design, rough = sage_design(references, labels, counts, penalty), fold >= 0
            effects = fit_sage(counts, design, 0.05 if rough else 1e-3, rough=rough).effects
        else:
            effects = ranked_effects(labels, counts, settings.method == "wapmi", settings.size)
        terms = np.flatnonzero((effects[:, 1 : len(tree)] > 0).any(axis=1))
        return Weights(terms, effects[terms, 1 : len(tree)])

    def evidence(fits: list[Weights], parent: int) -> Evidence:
        label = classes_below(tree, parent, tree.children(parent), node)
        folds = [Weights(terms, _by_class(values, labels, parent, node)) for terms, values in fits]
        return Evidence.of(
            candidates, split, np.where((label == 0) & (parent == 0), -1, label), folds
        )

    penalties = (settings.penalty,) if settings.penalty else PENALTIES if by_sage else (1.0,)
    test = lambda fits: evidence(fits, 0).passage_test()  # noqa: E731
    chosen = choose_penalty(penalties, split, fit, test, portion(progress, 0, 0.8))
    separations = {
        tree.names[child]: found.separation(at, 0 if parent else None)
        for parent in sorted(set(tree.parents[1:]))
        for found in [evidence(chosen.folds, parent)]
        for at, child in enumerate(tree.children(parent), 1)
    }
    search = (chosen.penalty, chosen.tried) if by_sage else (None, ())
    return Fit(tree.names[1:], fit(-1, chosen.penalty), chosen.folds, separations, *search)


def _by_class(values: Floats, labels: Labels, parent: int, node: Ints) -> Floats:
    """The log rate of each term in a parent's own texts, and in each of its children's subtrees."""
    tree = labels.tree
    rates = np.exp(np.clip(values @ tree.subtrees[1:], -30, 30))
    sets = np.vstack([np.eye(len(tree))[parent], tree.subtrees[tree.children(parent)]])
    sets *= np.bincount(node[node >= 0], minlength=len(tree)) + 1e-9
    result: Floats = np.log(rates @ (sets / sets.sum(axis=1, keepdims=True)).T)
    return result
