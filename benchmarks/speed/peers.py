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
from hmmlearn.hmm import CategoricalHMM

from benchmarks.report import best_time
from cuelag.learning.effects import as_matrix


def lda_sweep(sequences, topics):
    model = tomotopy.LDAModel(k=topics, seed=1)
    model.optim_interval = 0
    for sequence in sequences:
        model.add_doc(list(map(str, sequence.cue)))
    model.train(100, workers=1)
    return best_time(lambda: model.train(100, workers=1)) / 100


def forward_backward(sequences, states):
    cues = np.unique(np.concatenate([s.cue for s in sequences]), return_inverse=True)[1]
    rng, model = np.random.default_rng(0), CategoricalHMM(states, implementation="scaling")
    model.startprob_ = rng.dirichlet(np.ones(states))
    model.transmat_ = rng.dirichlet(np.ones(states), states)
    model.emissionprob_ = rng.dirichlet(np.ones(cues.max() + 1), states)
    return best_time(lambda: model.predict_proba(cues[:, None], [len(s.cue) for s in sequences]))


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
