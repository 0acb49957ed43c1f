import numpy as np
import pytest
from scipy import optimize, sparse
from scipy.special import log_softmax

from cuelag.learning.sage.passes import Counts
from cuelag.learning.sage.solver import Design, fit_sage

DOCUMENTS, TERMS = 14, 25


def small_problem(seed, local_penalty):
    rng = np.random.default_rng(seed)
    author = np.array([0, 0, 0, 1, 1, 2, 2, 3, 3, 4, 5, 5, -1, -1])
    branch = np.array([0] * 7 + [1] * 7)
    fine = np.array([2, 2, 2, 3, 3, -1, -1, 4, 4, 4, -1, -1, -1, 4])
    shared = np.column_stack([branch, fine, rng.choice([5, 6, -1], DOCUMENTS)])
    tastes = rng.normal(0, 0.7, (8, TERMS))
    rates = np.exp(rng.normal(1, 1.3, TERMS) + tastes[branch] + tastes[author + 2] / 2)
    counts = rng.poisson(rates * rng.gamma(3, 1 / 3, rates.shape))
    counts[0] += 1
    return counts, Design(shared, np.array([2, 2, 1, 3, 1.5, 4, 4.0]), author, local_penalty, 1)


def solve_with_lbfgs(counts, design):
    """The paper's objective, written densely, with each effect split into two positive parts."""
    features = [np.eye(8)[design.shared].sum(axis=1)[:, :7]]
    penalties = list(design.penalties)
    if np.isfinite(design.local_penalty):
        features += [np.eye(7)[design.author][:, :6], np.eye(DOCUMENTS)]
        penalties += [design.local_penalty] * (6 + DOCUMENTS)
    features, penalties = np.hstack(features), np.array(penalties)[:, None]
    background = np.log(counts.sum(axis=0) / counts.sum())

    def loss(flat):
        up, down = flat.reshape(2, -1, TERMS)
        logs = log_softmax(background + features @ (up - down), axis=1)
        slope = features.T @ (counts.sum(axis=1, keepdims=True) * np.exp(logs) - counts)
        value = (penalties * (up + down)).sum() - (counts * logs).sum()
        return value, np.ravel([penalties + slope, penalties - slope])

    start = np.zeros(2 * len(penalties) * TERMS)
    options = {"ftol": 1e-15, "gtol": 1e-9, "maxiter": 20_000, "maxfun": 40_000}
    bounds = optimize.Bounds(0, np.inf)
    return -optimize.minimize(
        loss, start, jac=True, method="L-BFGS-B", bounds=bounds, options=options
    ).fun


def as_counts(dense):
    matrix = sparse.csr_array(dense.T)
    return Counts(matrix.indptr.astype(int), matrix.indices.astype(int), matrix.data * 1.0)


@pytest.mark.parametrize(("seed", "local_penalty"), [(0, np.inf), (1, 5.0), (2, 1.0)])
def test_sage_reaches_the_objective_of_an_independent_solver(seed, local_penalty):
    counts, design = small_problem(seed, local_penalty)
    fit = fit_sage(as_counts(counts), design)
    assert fit.residual <= 1e-3
    assert 0 < np.count_nonzero(fit.effects) < fit.effects.size
    assert fit.objective == pytest.approx(solve_with_lbfgs(counts, design), abs=2e-3)


def test_a_warm_start_ends_at_the_same_optimum():
    counts, design = small_problem(3, 4.0)
    start = np.random.default_rng(0).normal(size=(TERMS, 7))
    cold, warm = (fit_sage(as_counts(counts), design, start=s) for s in (None, start))
    assert warm.objective == pytest.approx(cold.objective, abs=2e-3)
