"""The default method: each division of the tree is learned from the passages below it.

SAGE finds the cues and their directions, `weights` discounts the redundant ones, and `sharpness`
sets how far the states lie from their parent.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cuelag.arrays import Flags, Floats, Ints
from cuelag.learning import sharpness
from cuelag.learning.effects import (
    CONTROL_PENALTY,
    Cells,
    as_counts,
    by_cell,
    make_cells,
    make_design,
    owner_counts,
)
from cuelag.learning.fits import Evidence, Fit, Weights, choose_penalty
from cuelag.learning.holdout import Split
from cuelag.learning.sage.solver import ROUNDS, fit_sage
from cuelag.learning.terms import Candidates
from cuelag.learning.weights import factors, spread
from cuelag.progress import Progress, portion

PENALTIES = (4.0, 2.0, 1.0, 0.5)
MIN_WORD_SPREAD = 0.125
"""A single word's least spread: between two sides, one must use it about 28% more. Weaker ones
are mostly style, such as "include" and "request", and they outnumber all the other cues."""
_TOLERANCE = 0.05

_MOST_HELD_OUT = 4000


@dataclass
class Division:
    """The children `names` of one node, to be told apart.

    `label` has shape (passages,): 0 for the parent's own, i + 1 below child i, and -1 for the
    rest. At the `top`, the parent's own passages are the background, and no rival of the branches.
    """

    candidates: Candidates
    split: Split
    names: tuple[str, ...]
    label: Ints
    top: bool

    @cached_property
    def _rival(self) -> Ints:
        return np.where(self.top & (self.label == 0), -1, self.label)

    @cached_property
    def _sizes(self) -> Floats:
        """Each class's part in the parent's emissions. The two largest branches count alike."""
        used, words = self._rival >= 0, self.candidates.references.passages.words
        sizes = np.bincount(self._rival[used], words[used] + 1e-9, len(self.names) + 1)
        sizes = np.minimum(sizes, np.sort(sizes)[-2]) if self.top else sizes
        result: Floats = sizes / sizes.sum()
        return result

    @cached_property
    def _cells(self) -> Cells:
        references = self.candidates.references
        return make_cells(
            references.passages.document,
            self.label,
            references.owner,
            references.source,
            references.topic,
        )

    def _effects(self, training: Flags, penalty: float) -> Floats:
        """Shape (terms, classes), about their mean.

        The parent has a cheap effect too. Without it, a term that is rare in one source would be
        paid for by a positive effect in every class, and become a cue of them all.
        """
        candidates, references, cells = self.candidates, self.candidates.references, self._cells
        uses, classes = by_cell(candidates.presence, cells, training), len(self.names) + 1
        kept = owner_counts(references, uses, cells.document) >= candidates.min_owners
        kept &= uses.sum(axis=1) >= candidates.min_uses
        if not kept.any():
            return np.zeros((len(candidates), classes))
        slots = np.column_stack([0 * cells.label, np.where(cells.label, cells.label, -1)])
        local = float(np.clip(1.5 * penalty, 3, CONTROL_PENALTY))
        design = make_design(references, cells.document, slots, np.full(classes, penalty), local)
        found = fit_sage(as_counts(uses, kept), design, _TOLERANCE, rounds=ROUNDS).effects
        effects = np.insert(found[:, 1:classes], 0, 0, axis=1)
        result: Floats = effects - (effects @ self._sizes)[:, None]
        return result

    def _directions(self, fold: int, penalty: float) -> tuple[Weights, Floats]:
        """The cues' directions and frequencies, without a fold's passages. Fold -1 has none."""
        candidates, references = self.candidates, self.candidates.references
        training = self.split.fold != fold
        effects = self._effects(training, penalty)
        least = np.where(candidates.length == 1, MIN_WORD_SPREAD, 1e-3)
        terms = np.flatnonzero(spread(effects, self._sizes) > least)
        has_words = np.diff(candidates.presence.indptr) > 0
        used = np.flatnonzero(training & (self._rival >= 0) & has_words)
        present = candidates.matched(terms)[used]
        if not present.nnz:
            return Weights(terms[:0], effects[:0]), np.zeros(0)
        document = references.passages.document[used]
        classes, label = np.unique(self._rival[used], return_inverse=True)
        controls = references.owner[document], references.source[document] + 1
        effects = effects[terms]
        factor = factors(present, effects[:, classes], self._sizes[classes], label, *controls)
        frequency = (self._sizes[classes] / np.bincount(label))[label] @ present
        kept = (factor > 0) & (frequency > 0)
        directions = sharpness.unit_directions(effects[kept] * factor[kept, None], frequency[kept])
        return Weights(terms[kept], directions), frequency[kept]

    def _evidence(self, fits: list[tuple[Weights, Floats]]) -> Evidence:
        return Evidence.of(self.candidates, self.split, self._rival, [fit for fit, _ in fits])

    def _sharpness(self, fits: list[tuple[Weights, Floats]]) -> float:
        held_out = []
        for fold, ((terms, directions), frequency) in enumerate(fits):
            held = np.flatnonzero((self.split.fold == fold) & (self.label > 0))
            held = held[:: len(held) // _MOST_HELD_OUT + 1]
            present = self.candidates.matched(terms)[held]
            held_out.append(
                sharpness.HeldOut(present, self.label[held] - 1, directions[:, 1:], frequency)
            )
        return sharpness.fit_sharpness(held_out, self._sizes[1:])

    def fit(self, penalty: float | None, keep: bool, progress: Progress) -> Fit:
        """Learn and test the children. With no `penalty`, λ is chosen on held-out passages.

        Unless `keep`, there is no final fit where every child fails its test.
        """
        chosen = choose_penalty(
            (penalty,) if penalty else PENALTIES,
            self.split,
            self._directions,
            lambda fits: self._evidence(fits).passage_test(),
            portion(progress, 0, 0.8),
        )
        evidence = self._evidence(chosen.folds)
        separations = {
            name: evidence.separation(at, None if self.top else 0)
            for at, name in enumerate(self.names, 1)
        }
        fits, kappa = [Weights(np.zeros(0, np.int64), np.zeros((0, len(self.names) + 1)))], 0.0
        if keep or any(test.passes() for test in separations.values()):
            progress(0.8, "Fitting SAGE")
            fits, kappa = [self._directions(-1, chosen.penalty)[0]], self._sharpness(chosen.folds)
        final, *folds = (
            Weights(terms, sharpness.sharpened(directions[:, 1:], kappa))
            for terms, directions in [*fits, *(fit for fit, _ in chosen.folds)]
        )
        return Fit(self.names, final, folds, separations, chosen.penalty, chosen.tried)
