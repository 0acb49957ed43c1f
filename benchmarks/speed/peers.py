"""The same work, done by other tools. Each function returns seconds."""

import json
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import lbfgs
import numpy as np
import tomotopy
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score

from benchmarks.report import best_time
from cuelag.learning.paper.methods import as_matrix


def lda_sweep(sequences, topics):
    model = tomotopy.LDAModel(k=topics, seed=1)
    model.optim_interval = 0
    for sequence in sequences:
        model.add_doc(list(map(str, sequence.cue)))
    model.train(100, workers=1)
    return best_time(lambda: model.train(100, workers=1)) / 100


def cross_validated_classifier(documents, labels):
    """Seconds for TF-IDF of words and pairs, five folds of logistic regression and a final fit."""
    start = time.perf_counter()
    words = TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True, min_df=5)
    matrix, model = (
        words.fit_transform(d.text for d in documents),
        LogisticRegression(C=10, max_iter=500),
    )
    cross_val_score(model, matrix, labels, cv=5)
    model.fit(matrix, labels)
    return time.perf_counter() - start


def owl_qn(counts, design, optimum, patience):
    """Seconds until the objective is within 1 of `optimum`, seconds in all, and the last residual.

    Documents with the same attributes are summed first. OWL-QN has one penalty for everything, so
    each effect is scaled by its own.
    """
    start = time.perf_counter()
    cells, cell = np.unique(design.shared, axis=0, return_inverse=True)
    observed = (as_matrix(counts, len(cell)) @ np.eye(len(cells))[cell.ravel()]).T.copy()
    observed = observed[:, observed.any(axis=0)]
    member = np.eye(len(design.penalties) + 1)[cells].sum(axis=1)[:, :-1] / design.penalties
    lengths, totals = observed.sum(axis=1), observed.sum(axis=0)
    background, linear = totals / totals.sum(), member.T @ observed
    constant, seen = totals @ np.log(background), {"near": None, "residual": np.inf}

    def loss(effects, gradient):
        effects = effects.reshape(linear.shape)
        rates = np.exp(member @ effects) * background
        sums = rates.sum(axis=1)
        gradient[:] = ((member * (lengths / sums)[:, None]).T @ rates - linear).ravel()
        return lengths @ np.log(sums) - np.vdot(linear, effects)

    def watch(effects, gradient, value, *_):
        elapsed = time.perf_counter() - start
        if seen["near"] is None and constant - value > optimum - 1:
            seen["near"] = elapsed
        seen["residual"] = np.where(
            effects == 0, abs(gradient) - 1, abs(gradient + np.sign(effects))
        ).max()
        return int(seen["residual"] <= 1e-3 or elapsed > patience)

    with suppress(lbfgs.LBFGSError):  # It also reports being stopped, or stalling, in this way.
        options = {"orthantwise_c": 1.0, "line_search": "wolfe", "epsilon": 1e-12}
        lbfgs.fmin_lbfgs(loss, np.zeros(linear.size), progress=watch, **options)
    return seen["near"], time.perf_counter() - start, seen["residual"]


def quanteda(documents, lexicon, rscript):
    with tempfile.NamedTemporaryFile("w", suffix=".json") as file:
        json.dump(
            {"texts": [d.text for d in documents], "terms": [c.term for c in lexicon.cues]}, file
        )
        file.flush()
        script = Path(__file__).with_name("quanteda.R")
        seconds, version = subprocess.check_output([rscript, script, file.name], text=True).split()
    return float(seconds), version
