"""The scale on which Hamiltonian Monte Carlo moves: a square root of the posterior covariance.

The metric only sets the sampler's efficiency. Any choice leaves the posterior as it is.
"""

import numpy as np

from cuelag.arrays import Floats, owners_of
from cuelag.clip.kernels.lanes import empty_lanes
from cuelag.clip.kernels.recursions import backward, forward
from cuelag.clip.kernels.sweeps import Target
from cuelag.clip.paper.walk import chances_of, entry_counts, log_probabilities, transition_matrix

_MAX_DENSE = 200
_SHRINKAGE = 3.0


def first_metric(target: Target, logits: Floats) -> Floats:
    """A cautious diagonal, of shape (1, logits): the scale that known states would give."""
    walk, prior, track, work = target.walk, target.prior, target.guide, target.guide_work
    chances = chances_of(log_probabilities(walk, logits))
    counts = transition_matrix(walk, chances)
    forward(track, counts, work)
    backward(track, work, counts, empty_lanes(0, 0))
    vector = owners_of(walk.bounds)
    uses = np.bincount(vector, abs(entry_counts(walk, chances, counts)) + prior)[vector]
    return (1 + np.delete(uses * chances * (1 - chances), walk.bounds[:-1]))[None] ** -0.5


def fit_metric(logits: Floats, gradients: Floats) -> Floats:
    """The geometric mean of the draws' covariance and the inverse of the gradients'.

    For a Gaussian this is exact from very few draws. Inputs have shape (draws, logits).
    """
    draws, size = logits.shape
    scale = ((logits.var(axis=0) + 1e-3) / (gradients.var(axis=0) + 1e-2)) ** 0.25
    if size > min(_MAX_DENSE, 2 * draws) or size == 1:
        return scale[None]
    ridge = np.eye(size) * _SHRINKAGE / draws
    spread = _power(np.cov((logits / scale).T) + ridge, 0.5)
    slopes = np.cov((gradients * scale).T) + ridge
    covariance = spread @ _power(spread @ slopes @ spread, -0.5) @ spread
    return _power(covariance * np.outer(scale, scale), 0.5)


def _power(matrix: Floats, exponent: float) -> Floats:
    values, vectors = np.linalg.eigh(matrix)
    result: Floats = (vectors * np.maximum(values, 1e-12) ** exponent) @ vectors.T
    return result
