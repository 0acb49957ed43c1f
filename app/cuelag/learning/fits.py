"""What a method of learning yields: weights from all the passages, and without each fold."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from cuelag.arrays import Flags, Floats, Ints
from cuelag.kernels import in_threads
from cuelag.learning.holdout import FOLDS, Separation, Split, compare, compare_units
from cuelag.learning.terms import Candidates
from cuelag.progress import Progress

T = TypeVar("T")

PROMISING_GAIN = 0.008
"""λ is lowered for as long as the AUC of held-out passages gains this much."""
_LEAST_GAIN = 0.002
"""A lighter penalty, with its many more cues, must gain this much to be chosen."""
_PASSAGES_FOR_ONE_FOLD = 10_000
"""With this many passages, one fold is enough to choose λ."""
_FEW_CUES = 5


class Weights(NamedTuple):
    """`values` has a row for each of `terms`, which index the candidates."""

    terms: Ints
    values: Floats


@dataclass(frozen=True)
class Fit:
    """Weights with a column for each of the ideologies `names`, and their held-out tests.

    `tried` pairs each λ with its AUC on held-out passages.
    """

    names: tuple[str, ...]
    final: Weights
    folds: Sequence[Weights]
    separations: Mapping[str, Separation]
    penalty: float | None
    tried: tuple[tuple[float, float], ...]


@dataclass(frozen=True)
class Chosen(Generic[T]):
    """The chosen λ, the trials, and what was fitted under it without each fold."""

    penalty: float
    tried: tuple[tuple[float, float], ...]
    folds: list[T]


def choose_penalty(
    penalties: Sequence[float],
    split: Split,
    fit: Callable[[int, float], T],
    test: Callable[[list[T]], tuple[float, float]],
    progress: Progress,
) -> Chosen[T]:
    """Lower λ while held-out passages gain.

    `fit` takes a fold and a λ. `test` takes the first few folds' fits, and gives their AUC and
    their cues per passage.
    """
    first = 1 if len(split.fold) >= _PASSAGES_FOR_ONE_FOLD else FOLDS
    tried, best, scarce = [], (0.0, -np.inf, list[T]()), True
    for index, penalty in enumerate(penalties):
        progress(0.4 * index / len(penalties), f"Testing on held-out {split.kind}")
        fits = list(in_threads(lambda fold, at=penalty: fit(fold, at), range(first)))  # type: ignore[misc]
        auc, cues = test(fits)
        tried.append((penalty, round(auc, 4)))
        gain, go_on = auc - best[1], scarce
        if gain > _LEAST_GAIN or scarce:
            # With few cues the AUC is mostly chance, and a lighter penalty is still worth trying.
            best, scarce = (penalty, auc, fits), cues < _FEW_CUES
        if gain < PROMISING_GAIN and not go_on:
            break
    penalty, _, fits = best
    for found in in_threads(lambda fold: fit(fold, penalty), range(first, FOLDS)):
        fits.append(found)
        progress(0.4 + 0.6 * len(fits) / FOLDS, f"Testing on held-out {split.kind}")
    return Chosen(penalty, tuple(tried), fits)


@dataclass(frozen=True)
class Evidence:
    """Held-out passages' `scores` (passages, classes) and numbers of `cues`.

    `label` is each passage's class, and -1 where it is not used or was not held out.
    """

    scores: Floats
    cues: Floats
    label: Ints
    source: Ints
    unit: Ints

    @classmethod
    def of(
        cls, candidates: Candidates, split: Split, label: Ints, folds: Sequence[Weights]
    ) -> "Evidence":
        """Every passage is read by the weights that did not see it."""
        scores, cues = np.zeros((len(label), folds[0].values.shape[1])), np.zeros(len(label))
        for fold, (terms, values) in enumerate(folds):
            held = (split.fold == fold) & (label >= 0)
            present = candidates.matched(terms)[held]
            scores[held], cues[held] = present @ values, present.sum(axis=1)
        references = candidates.references
        source = references.source[references.passages.document]
        return cls(scores, cues, np.where(split.fold < len(folds), label, -1), source, split.unit)

    def _against(self, own: int, rivals: Flags) -> Floats:
        sizes = np.bincount(self.label[rivals], minlength=self.scores.shape[1])
        result: Floats = self.scores[:, own] - self.scores @ sizes / max(sizes.sum(), 1)
        return result

    def passage_test(self) -> tuple[float, float]:
        """How well single passages are placed in their class, and their mean number of cues."""
        used, aucs = self.label >= 0, []
        for own in range(self.scores.shape[1]):
            score = self._against(own, used & (self.label != own)) / np.sqrt(self.cues + 1)
            everywhere, each = np.zeros(used.sum(), np.int64), np.arange(used.sum())
            aucs.append(compare(score[used], self.label[used] == own, everywhere, each).auc or 0.5)
        sizes = np.bincount(self.label[used], minlength=len(aucs)) + 1e-9
        return float(np.average(aucs, weights=sizes)), float(self.cues.sum() / max(used.sum(), 1))

    def separation(self, own: int, parents: int | None) -> Separation:
        """The weaker of two tests of a class's held-out units.

        One is against all the other classes. The other is against the class of the `parents` own
        texts, since a copy of its parent would pass the first just by being unlike its siblings.
        """
        inside, found = self.label == own, []
        for rivals in ((self.label >= 0) & ~inside, self.label == parents):
            scores = self._against(own, rivals)
            found.append(compare_units(scores, self.cues, inside, rivals, self.source, self.unit))
        return min(found, key=lambda test: 2 if test.auc is None else test.auc)
