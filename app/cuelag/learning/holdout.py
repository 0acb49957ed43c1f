"""Cross-validation: the folds, and how well held-out authors are told from their rivals."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from cuelag.arrays import Flags, Floats, Ints
from cuelag.learning.references import References
from cuelag.lexicon.held_out import FOLDS as FOLDS
from cuelag.lexicon.report import MIN_LABELLED_AUC, HeldOutUnit

MIN_UNITS = 3
MAX_P_VALUE = 0.01


@dataclass(frozen=True)
class Split:
    """Each passage's `unit`, the author or whatever else is held out whole, and its `fold`."""

    kind: HeldOutUnit
    unit: Ints
    fold: Ints


@dataclass(frozen=True)
class Separation:
    """How well the `units` of an ideology are told from their rivals. None means not checked."""

    units: int
    auc: float | None = None
    p_value: float | None = None

    def passes(self, min_auc: float = MIN_LABELLED_AUC) -> bool:
        """The criterion for keeping an ideology unfolded."""
        return (self.auc or 0) >= min_auc and (self.p_value or 0) <= MAX_P_VALUE


def whole_unit(references: References) -> HeldOutUnit:
    """What is held out where there are enough of them."""
    return "authors" if (references.author >= 0).any() else "documents"


def split(references: References, branch: Ints) -> Split:
    """Hold out authors, or documents where authors are unknown, in folds balanced by `branch`.

    That is each passage's, from 1. Without two branches of `MIN_UNITS` each, runs of passages are
    held out instead.
    """
    unit, kind = references.owner[references.passages.document], whole_unit(references)
    sizes = [len(np.unique(unit[branch == each])) for each in range(1, branch.max() + 1)]
    if sorted(sizes)[-2] < MIN_UNITS:
        rank = np.empty(len(unit), np.int64)
        rank[np.argsort(unit, kind="stable")] = np.arange(len(unit))
        rank -= np.searchsorted(np.sort(unit), unit)
        runs = unit * 2 * FOLDS + rank * 2 * FOLDS // np.bincount(unit)[unit]
        kind, unit = "passages", np.unique(runs, return_inverse=True)[1]
    label = np.zeros(unit.max() + 1, np.int64)
    label[unit] = branch
    order = np.lexsort((np.random.default_rng(0).random(len(label)), label))
    return Split(kind, unit, np.argsort(order)[unit] % FOLDS)


def compare(scores: Floats, inside: Flags, source: Ints, unit: Ints) -> Separation:
    """The AUC of the scores `inside` against the others, over the pairs that share a source.

    Across sources, an ideology could pass for being a genre. The one-sided Mann-Whitney test
    counts each `unit` once, however many scores it has.
    """
    wins = pairs = 0.0
    compared = np.zeros(len(scores), np.bool_)
    for each in np.intersect1d(source[inside], source[~inside]):
        compared |= (here := source == each)
        ours, theirs = scores[here & inside], np.sort(scores[here & ~inside])
        wins += (theirs.searchsorted(ours, "left") + theirs.searchsorted(ours, "right")).sum() / 2
        pairs += len(ours) * len(theirs)
    units = len(np.unique(unit[inside]))
    one, other = (len(np.unique(unit[compared & side])) for side in (inside, ~inside))
    if min(one, other) < MIN_UNITS:
        return Separation(units)
    error = np.sqrt((one + other + 1) / (12 * one * other))
    return Separation(units, float(wins / pairs), float(special.ndtr((0.5 - wins / pairs) / error)))


def compare_units(
    evidence: Floats, cues: Floats, inside: Flags, rivals: Flags, source: Ints, unit: Ints
) -> Separation:
    """As `compare`, for each unit's mean evidence per cue in each source. Inputs are by passage."""
    used = inside | rivals
    cells, cell = np.unique(
        np.column_stack([inside, source, unit])[used], axis=0, return_inverse=True
    )
    scores = np.bincount(cell, evidence[used]) / (np.bincount(cell, cues[used]) + 1)
    return compare(scores, cells[:, 0] > 0, cells[:, 1], cells[:, 2])
