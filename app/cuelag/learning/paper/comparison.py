"""SAGE against PMI and WAPMI, as features of a naive Bayes classifier (paper 2.4, Figure 2)."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import compress
from typing import Any

import numpy as np
from scipy import sparse, stats

from cuelag.arrays import Flags, Floats, Ints
from cuelag.documents import Document
from cuelag.errors import InputError
from cuelag.kernels import in_threads
from cuelag.learning import holdout
from cuelag.learning.labels import Labels, classes_below, read_labels
from cuelag.learning.paper.methods import as_matrix, document_counts, ranked_effects, sage_design
from cuelag.learning.references import prepare
from cuelag.learning.sage.solver import fit_sage
from cuelag.learning.terms import Candidates, paper_candidates
from cuelag.lexicon.report import Point, Selector, Terms
from cuelag.progress import Progress, portion, silent
from cuelag.settings import LearnSettings
from cuelag.tree import Tree

PENALTIES = (60.0, 30.0, 15.0, 8.0)
_LENGTHS: dict[Terms, tuple[int, ...]] = {"bigrams-trigrams": (2, 3), "unigrams": (1,)}


def mcnemar(first: Flags, second: Flags) -> float:
    """The exact two-sided test that two classifiers are right equally often."""
    wins, losses = int((first & ~second).sum()), int((second & ~first).sum())
    return float(stats.binomtest(wins, wins + losses).pvalue) if wins + losses else 1.0


def naive_bayes(training: sparse.csr_array, labels: Ints, held_out: sparse.csr_array) -> Ints:
    """Multinomial naive Bayes with add-one smoothing, on matrices of (documents, features)."""
    classes, codes, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    counts = training.T @ np.eye(len(classes))[codes] + 1
    scores = held_out @ np.log(counts / counts.sum(axis=0)) + np.log(sizes)
    return classes[scores.argmax(axis=1)]


def compare_selectors(
    documents: Sequence[Document],
    tree: Tree | None = None,
    settings: LearnSettings | None = None,
    language: str = "en",
    progress: Progress = silent,
) -> tuple[Point, ...]:
    """Accuracy on the labels of held-out documents, in five folds, as λ varies.

    PMI and WAPMI get as many features as SAGE chose. Folds keep an author's documents together.
    """
    settings = settings or LearnSettings()
    labels = read_labels(documents, tree, settings.label_column)
    documents = list(compress(documents, labels.node >= 0))
    labels = replace(labels, node=labels.node[labels.node >= 0])
    references = prepare(documents, settings, language, portion(progress, 0, 0.1))
    node = labels.node[references.passages.document]
    folds = holdout.split(references, classes_below(labels.tree, 0, labels.tree.children(0), node))
    if folds.kind == "passages":
        raise InputError(
            f"Cross-validation needs two branches with {holdout.MIN_UNITS} or more authors each."
        )
    fold_of = np.zeros(len(documents), np.int64)
    fold_of[references.passages.document] = folds.fold
    # The paper's penalties suit millions of words; fewer need lighter ones.
    scale = min(len(references.tokens.word) / 10_000_000, 1) ** 0.5
    penalties = [float(f"{penalty * scale:.2g}") for penalty in PENALTIES]
    right: dict[tuple[Selector, Terms, float], Flags] = {}
    sizes: dict[tuple[Selector, Terms, float], list[int]] = {}
    for stage, (terms, lengths) in enumerate(_LENGTHS.items()):
        trial = partial(_fold, paper_candidates(references, lengths), labels, fold_of, penalties)
        for fold, results in enumerate(in_threads(trial, range(holdout.FOLDS))):
            for selector, penalty, size, correct in results:
                key = (selector, terms, penalty)
                right.setdefault(key, np.zeros(len(documents), np.bool_))[fold_of == fold] = correct
                sizes.setdefault(key, []).append(size)
            progress(0.1 + 0.45 * (stage + (fold + 1) / holdout.FOLDS), f"Classifying by {terms}")
    return tuple(
        Point(
            *key,
            float(np.mean(sizes[key])),
            float(correct.mean()),
            mcnemar(correct, right["sage", "bigrams-trigrams", key[2]]),
        )
        for key, correct in right.items()
    )


def _fold(
    candidates: Candidates, labels: Labels, fold_of: Ints, penalties: list[float], fold: int
) -> list[tuple[Selector, float, int, Flags]]:
    references, training = candidates.references, fold_of != fold
    counts = document_counts(candidates, training[references.passages.document])
    everything = document_counts(candidates, np.ones(len(references.passages), np.bool_))
    matrix, results = as_matrix(everything, len(fold_of)), []
    starts: dict[Selector, Floats] = {}
    for penalty in penalties:
        chosen: dict[Selector, Any] = {}
        selector: Selector
        for selector in ("sage", "sage-no-topics"):
            design = sage_design(references, labels, counts, penalty, topics=selector == "sage")
            starts[selector] = fit_sage(
                counts, design, 0.05, starts.get(selector), rough=True
            ).effects
            chosen[selector] = (starts[selector][:, 1 : len(labels.tree)] > 0).any(axis=1)
        for selector in ("pmi", "wapmi"):
            effects = ranked_effects(labels, counts, selector == "wapmi", chosen["sage"].sum())
            chosen[selector] = effects.any(axis=1)
        for selector, features in chosen.items():
            used = matrix[features].T.tocsr()
            guesses = naive_bayes(used[training], labels.node[training], used[~training])
            results.append(
                (selector, penalty, int(features.sum()), guesses == labels.node[~training])
            )
    return results
