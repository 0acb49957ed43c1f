"""Cross-validation of a lexicon: the folds, the choice of λ, and each ideology's grade."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import stats

from cuelag.arrays import Flags, Floats, Ints, owners_of
from cuelag.learning.fitted_cues import FittedCues, pooled
from cuelag.learning.references import References
from cuelag.lexicon.report import HeldOutUnit
from cuelag.tree import Tree

FOLDS = 5
MIN_UNITS = 3
MIN_AUC = 0.8
MAX_P_VALUE = 0.01


@dataclass(frozen=True)
class Split:
    """Each passage's `unit`, the author or whatever else is held out whole, and its `fold`."""

    kind: HeldOutUnit
    unit: Ints
    fold: Ints


@dataclass(frozen=True)
class Separation:
    """How well the units of an ideology are told from their rivals."""

    units: int
    auc: float | None
    p_value: float | None

    @property
    def supported(self) -> bool:
        """The criterion for keeping an ideology unfolded."""
        return (self.auc or 0) >= MIN_AUC and (self.p_value or 0) <= MAX_P_VALUE


def split(references: References) -> Split:
    """Hold out authors, or documents where authors are unknown, in folds balanced by label.

    Without two branches of `MIN_UNITS` each, runs of passages are held out instead.
    """
    tree, node = references.tree, references.passage_node
    unit = references.owner[references.passage_document]
    kind: HeldOutUnit = "authors" if (references.author >= 0).any() else "documents"
    sizes = [len(np.unique(unit[tree.subtrees[top, node]])) for top in tree.children(0)]
    if sorted(sizes)[-2] < MIN_UNITS:
        rank = np.empty(len(unit), np.int64)
        rank[np.argsort(unit, kind="stable")] = np.arange(len(unit))
        rank -= np.searchsorted(np.sort(unit), unit)
        runs = unit * 2 * FOLDS + rank * 2 * FOLDS // np.bincount(unit)[unit]
        kind, unit = "passages", np.unique(runs, return_inverse=True)[1]
    label = np.zeros(unit.max() + 1, np.int64)
    label[unit] = node
    order = np.lexsort((np.random.default_rng(0).random(len(label)), label))
    return Split(kind, unit, np.argsort(order)[unit] % FOLDS)


def evidence(
    references: References, folds: Split, fits: Sequence[FittedCues], rivals: Flags
) -> tuple[Floats, Floats]:
    """Each passage's log odds for each node against its row of `rivals` (nodes, nodes).

    Every passage is read by the fit that did not see it. Returns shapes (passages, nodes) and,
    for the number of cues, (passages,).
    """
    tree, passages = references.tree, len(folds.fold)
    odds, cues = np.zeros((passages, len(tree))), np.zeros(passages)
    for fold, fitted in enumerate(fits):
        emissions = fitted.emissions(tree)
        own, rest = (pooled(emissions, references, s) for s in (tree.subtrees, rivals))
        passage = owners_of(fitted.matches.bounds)
        held = folds.fold[passage] == fold
        passage, cue, fresh = passage[held], fitted.matches.cue[held], fitted.fresh[held]
        cues += np.bincount(passage, fresh, passages)
        for node, ratios in enumerate(np.log(own / rest).T):
            odds[:, node] += np.bincount(passage, ratios[cue] * fresh, passages)
    return odds, cues


def passage_auc(references: References, folds: Split, fits: Sequence[FittedCues]) -> float:
    """How well single passages are placed in their branch: the criterion for λ."""
    odds, cues = evidence(references, folds, fits, _siblings(references.tree))
    tree, node = references.tree, references.passage_node
    tops = tree.children(0)
    scores = odds / np.sqrt(cues + 1)[:, None]
    aucs = [_compare(scores[:, top], tree.subtrees[top, node]).auc or 0.5 for top in tops]
    return float(np.average(aucs, weights=tree.subtrees[tops][:, node].sum(axis=1)))


def separations(
    references: References, folds: Split, fits: Sequence[FittedCues]
) -> list[Separation]:
    """For each node, the weaker of two Mann-Whitney tests of its held-out units.

    One is against the rest of its parent's subtree. The other is against the parent's own texts,
    since a copy of its parent would pass the first just by being unlike its siblings.
    """
    tree = references.tree
    parents = np.eye(len(tree), dtype=np.bool_)[np.maximum(tree.parents, 0)]
    first, second = (_tests(references, folds, fits, r) for r in (_siblings(tree), parents))
    return [
        b if a.auc is not None and b.auc is not None and b.auc < a.auc else a
        for a, b in zip(first, second, strict=True)
    ]


def _tests(
    references: References, folds: Split, fits: Sequence[FittedCues], rivals: Flags
) -> Iterator[Separation]:
    odds, cues = evidence(references, folds, fits, rivals)
    for node, sides in enumerate(zip(references.tree.subtrees, rivals, strict=True)):
        scores = []
        for side in sides:
            chosen = side[references.passage_node]
            _, unit = np.unique(folds.unit[chosen], return_inverse=True)
            scores.append(
                np.bincount(unit, odds[chosen, node]) / (np.bincount(unit, cues[chosen]) + 1)
            )
        inside = np.arange(sum(map(len, scores))) < len(scores[0])
        yield _compare(np.concatenate(scores), inside)


def _siblings(tree: Tree) -> Flags:
    """Shape (nodes, nodes): the rest of each node's parent's subtree."""
    return tree.subtrees[np.maximum(tree.parents, 0)] & ~tree.subtrees


def _compare(scores: Floats, inside: Flags) -> Separation:
    ours, theirs = int(inside.sum()), int((~inside).sum())
    if min(ours, theirs) < MIN_UNITS:
        return Separation(ours, None, None)
    if np.ptp(scores) == 0:  # The test is undefined when all the scores are tied.
        return Separation(ours, 0.5, 0.5)
    test = stats.mannwhitneyu(
        scores[inside],
        scores[~inside],
        use_continuity=False,
        alternative="greater",
        method="asymptotic",
    )
    return Separation(ours, float(test.statistic / (ours * theirs)), float(test.pvalue))
