"""One Gibbs block: a group's walk and all its states, given the emissions.

Drawing the walk given the states, and the states given the walk, mixes very slowly, since each
pins the other. So the walk moves by Hamiltonian Monte Carlo with the states summed out, and the
states and restarts are then drawn exactly, by forward filtering and backward sampling.
"""

from typing import NamedTuple

import numpy as np

from cuelag.arrays import Floats
from cuelag.clip.kernels.lanes import WIDTH
from cuelag.clip.kernels.recursions import Work, backward, forward, log_likelihood, sample_path
from cuelag.clip.paper.track import Track
from cuelag.clip.paper.walk import (
    Walk,
    chances_of,
    entry_counts,
    log_probabilities,
    logit_gradient,
    transition_matrix,
)
from cuelag.kernels import kernel

_TARGET_ACCEPTANCE = 0.8
_TRAVEL = 2.5
_MAX_LEAPS = 48


class Target(NamedTuple):
    """A group's posterior. `prior` holds the Dirichlet parameter of each entry of the walk.

    Trajectories follow the gradient on `guide`, which may be an approximation of `track`. They
    are accepted by the density on `track` itself, so the draws are exact either way. Where
    `guide_is_track`, the two share their work, and a gradient leaves the filter for the density.
    """

    walk: Walk
    prior: Floats
    track: Track
    work: Work
    guide: Track
    guide_work: Work
    guide_is_track: bool


class Record(NamedTuple):
    """What sweeps yield.

    `logits`, `gradients` and `shares` have a row per sweep. `path` is the last sweep's, as in
    `sample_path`; `posterior` is summed over the sweeps, as in `backward`, unless it is empty.
    """

    logits: Floats
    gradients: Floats
    shares: Floats
    path: Floats
    posterior: Floats


@kernel
def gradient_at(target: Target, logits: Floats) -> Floats:
    """The gradient of the log posterior, on the guide."""
    walk, prior = target.walk, target.prior
    chances = chances_of(log_probabilities(walk, logits))
    counts = transition_matrix(walk, chances)
    forward(target.guide, counts, target.guide_work)
    backward(target.guide, target.guide_work, counts, np.empty((0, 0, WIDTH), np.float32))
    by_entry = entry_counts(walk, chances, counts)
    for entry in range(len(prior)):
        by_entry[entry] += prior[entry]
    return logit_gradient(walk, chances, by_entry)


@kernel
def density_at(target: Target, logits: Floats, filtered: bool) -> float:
    """The log posterior. It leaves the filter in `target.work`, unless that is already there."""
    logs = log_probabilities(target.walk, logits)
    if not filtered:
        forward(target.track, transition_matrix(target.walk, chances_of(logs)), target.work)
    density = log_likelihood(target.work)
    for entry in range(len(logs)):
        density += target.prior[entry] * logs[entry]
    return density


@kernel
def _push(metric: Floats, momentum: Floats, logits: Floats, size: float) -> None:
    """Move the logits. A `metric` of one row is a diagonal; otherwise it is a symmetric root."""
    for i in range(len(metric)):
        for j in range(len(logits)):
            logits[j] += size * metric[i, j] * momentum[i if len(metric) > 1 else j]


@kernel
def _half_square(vector: Floats) -> float:
    summed = 0.0
    for value in vector:
        summed += value * value
    return summed / 2


@kernel
def sweep(
    target: Target,
    logits: Floats,
    metric: Floats,
    step: float,
    adapt: float,
    rng: np.random.Generator,
    record: Record,
) -> float:
    """Fill `record`, moving `logits` in place. Returns the step size, tuned at the rate `adapt`."""
    gradient = gradient_at(target, logits)
    density = density_at(target, logits, target.guide_is_track)
    momentum = np.empty(len(logits))
    for index in range(len(record.shares)):
        # A step that varies lets a chain through the narrow parts of the posterior.
        size = step * (0.4 + 0.8 * rng.random())
        leaps = 1 + int(min(_TRAVEL / step, _MAX_LEAPS) * (0.5 + rng.random()))
        for j in range(len(momentum)):
            momentum[j] = rng.standard_normal()
        energy = _half_square(momentum) - density
        trial, slope = logits.copy(), gradient
        for _ in range(leaps):
            _push(metric, slope, momentum, size / 2)
            _push(metric, momentum, trial, size)
            slope = gradient_at(target, trial)
            _push(metric, slope, momentum, size / 2)
        proposed = density_at(target, trial, target.guide_is_track)
        gain = energy - (_half_square(momentum) - proposed)
        acceptance = np.exp(min(gain, 0.0)) if np.isfinite(gain) else 0.0
        if rng.random() < acceptance:
            gradient, density = slope, proposed
            for j in range(len(logits)):
                logits[j] = trial[j]
        else:
            density_at(target, logits, False)
        if len(record.posterior):
            backward(target.track, target.work, np.empty((0, 0)), record.posterior)
        sample_path(target.track, target.work, rng, record.path, record.shares[index])
        for j in range(len(logits)):
            record.logits[index, j], record.gradients[index, j] = logits[j], gradient[j]
        step = min(step * np.exp(adapt * (acceptance - _TARGET_ACCEPTANCE)), 1.5)
    return step


@kernel
def climb(target: Target, logits: Floats, steps: int) -> None:
    """Move `logits` uphill in place, by resilient propagation (Riedmiller and Braun 1993)."""
    stride, previous = np.full(len(logits), 0.2), np.zeros(len(logits))
    for _ in range(steps):
        gradient = gradient_at(target, logits)
        for j in range(len(logits)):
            turned = gradient[j] * previous[j] < 0
            stride[j] = stride[j] / 2 if turned else min(stride[j] * 1.2, 0.5)
            previous[j] = 0.0 if turned else gradient[j]
            logits[j] += stride[j] * np.sign(previous[j])
