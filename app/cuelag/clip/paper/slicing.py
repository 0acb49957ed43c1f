"""Slice sampling of the hyperparameters (paper 3.3.3)."""

from collections.abc import Callable

import numpy as np
from scipy.special import gammaln

from cuelag.arrays import Flags, Floats, Ints
from cuelag.clip.paper.walk import Walk

_LIMIT = 30.0


def slice_sample(
    log_density: Callable[[float], float],
    value: float,
    rng: np.random.Generator,
    low: float = 0.0,
    high: float = np.inf,
) -> float:
    """One update of a positive value, stepping out on the log scale (Neal 2003)."""

    def height(log_value: float) -> float:
        inside = low < np.exp(log_value) < high and abs(log_value) < _LIMIT
        return log_density(np.exp(log_value)) + log_value if inside else -np.inf

    here = np.log(value)
    level = log_density(value) + here - rng.standard_exponential()
    left = here - rng.random()
    right = left + 1
    while height(left) > level:
        left -= 1
    while height(right) > level:
        right += 1
    while right - left > 1e-12:
        trial = rng.uniform(left, right)
        if height(trial) > level:
            return float(np.exp(trial))
        left, right = (trial, right) if trial < here else (left, trial)
    return value


def draw_step_prior(value: float, walk: Walk, logs: Floats, rng: np.random.Generator) -> float:
    """α ~ Exponential(1), given `logs` of shape (groups, entries): each group's log θ."""
    sizes = np.diff(walk.bounds)[: len(walk.routes)]
    summed = logs[:, walk.is_step].sum()

    def log_density(alpha: float) -> float:
        normaliser = (gammaln(sizes * alpha) - sizes * gammaln(alpha)).sum()
        return float(len(logs) * normaliser + (alpha - 1) * summed - alpha)

    return slice_sample(log_density, value, rng)


def draw_restart_rate(value: float, lag: Ints, restart: Flags, rng: np.random.Generator) -> float:
    """ρ ~ Beta(1, 1), given the restarts before the cues that do not open a document."""
    restarted = np.bincount(lag[restart] + 1)
    words = np.flatnonzero(restarted)
    calm = (lag[~restart] + 1).sum()

    def log_density(rho: float) -> float:
        per_word = np.log1p(-rho)
        return float(calm * per_word + restarted[words] @ np.log(-np.expm1(words * per_word)))

    return slice_sample(log_density, value, rng, high=1.0)


def draw_emission_priors(
    values: tuple[float, float],
    counts: Ints,
    listed: Flags,
    sizes: tuple[Ints, Ints],
    rng: np.random.Generator,
) -> tuple[float, float]:
    """β_cue > β_def, each Exponential(1), with ψ integrated out.

    `counts` and `listed` have shape (cues, states), and may leave out unused cues. `sizes` are
    how many of the lexicon's cues are listed, and not listed, for each state.
    """
    totals = counts.sum(axis=0)
    seen = counts > 0
    tallies = [np.unique(counts[kind & seen], return_counts=True) for kind in (listed, ~listed)]

    def log_density(*betas: float) -> float:
        mass = sizes[0] * betas[0] + sizes[1] * betas[1]
        result = (gammaln(mass) - gammaln(mass + totals)).sum() - sum(betas)
        for beta, (count, cells) in zip(betas, tallies, strict=True):
            result += cells @ (gammaln(beta + count) - gammaln(beta))
        return float(result)

    cue = slice_sample(lambda beta: log_density(beta, values[1]), values[0], rng, low=values[1])
    return cue, slice_sample(lambda beta: log_density(cue, beta), values[1], rng, high=cue)
