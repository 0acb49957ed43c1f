"""Convergence diagnostics (Vehtari, Gelman, Simpson, Carpenter and Bürkner 2021).

Draws have shape (chains, draws, quantities). They are the sampler's own: added noise would hide
a chain that is stuck.
"""

from dataclasses import dataclass

import numpy as np
from scipy import fft, special

from cuelag.arrays import Flags, Floats, Ints

MIN_CHAINS = 4
RHAT_FOR_MOST, RHAT_FOR_ALL = 1.01, 1.05
MIN_ESS = 400
MAX_ERROR = 0.004
_BATCHES = 16


@dataclass(frozen=True)
class Diagnostics:
    """R-hat, bulk ESS and the mean's Monte Carlo error, by quantity; NaN where it is constant."""

    rhat: Floats
    ess: Floats
    error: Floats

    def take(self, chosen: Ints | Flags) -> "Diagnostics":
        """Those of some of the quantities."""
        return Diagnostics(self.rhat[chosen], self.ess[chosen], self.error[chosen])


def diagnose(draws: Floats) -> Diagnostics:
    """Rank-normalised split R-hat, bulk ESS and Monte Carlo error."""
    rhat, ess, error = np.full((3, draws.shape[2]), np.nan)
    split, varies = _split(draws)
    if varies.any():
        bulk = _normal_scores(split)
        spread = _normal_scores(abs(split - np.median(split, axis=(1, 2), keepdims=True)))
        rhat[varies] = np.fmax(_rhat(bulk), _rhat(spread))
        ess[varies] = _ess(bulk)
        error[varies] = _error(split)
    return Diagnostics(rhat, ess, error)


def is_far_from_converged(draws: Floats) -> bool:
    """A quick look, by batch means, that spares the full diagnosis of chains that must go on.

    Short batches understate the error, so this seldom holds back chains that would have passed.
    """
    chains, length, quantities = draws.shape
    size = length // _BATCHES
    batches = draws[:, : size * _BATCHES].reshape(chains * _BATCHES, size, quantities).mean(axis=1)
    error = batches.std(axis=0, ddof=1) / np.sqrt(len(batches))
    enough = np.minimum(MAX_ERROR, draws.std(axis=(0, 1)) / np.sqrt(MIN_ESS))
    if (error > 1.25 * enough + 1e-5).any():
        return True
    # The error is what small groups fail, and it needs no ranks, which are most of the cost.
    split, varies = _split(draws)
    return bool(varies.any() and (_error(split) > MAX_ERROR).any())


def has_converged(found: Diagnostics, chains: int) -> bool:
    """Whether the monitored quantities in `found` pass. Constants are exempt."""
    varies = ~np.isnan(found.rhat)
    rhat = found.rhat[varies]
    return bool(
        chains >= MIN_CHAINS
        and (rhat > RHAT_FOR_MOST).sum() <= 0.05 * len(rhat)
        and (rhat <= RHAT_FOR_ALL).all()
        and (found.ess[varies] >= MIN_ESS).all()
        and (found.error[varies] <= MAX_ERROR).all()
    )


def _split(draws: Floats) -> tuple[Floats, Flags]:
    """The halves of the chains, as (quantities, halves, draws), for the quantities that vary."""
    half = draws.shape[1] // 2
    split = np.concatenate([draws[:, :half], draws[:, -half:]]).transpose(2, 0, 1).copy()
    varies = np.ptp(split, axis=(1, 2)) > 1e-4  # Sums of float32 shares wobble around 1.
    return split[varies].astype(np.float64), varies


def _error(split: Floats) -> Floats:
    error: Floats = split.std(axis=(1, 2), ddof=1) / np.sqrt(_ess(split))
    return error


def _normal_scores(split: Floats) -> Floats:
    """The normal quantile of each draw's rank among its quantity's. Ties share their mean rank.

    SciPy's `rankdata` takes about twice as long, and is slow to import.
    """
    draws = split.reshape(len(split), -1)
    count = draws.shape[1]
    by_half_rank = special.ndtri((np.arange(2, 2 * count + 1) / 2 - 3 / 8) / (count + 1 / 4))
    order = (draws.argsort(axis=1) + np.arange(0, draws.size, count)[:, None]).ravel()
    differs = np.diff(draws.take(order), prepend=np.nan) != 0
    differs[::count] = True
    first = np.flatnonzero(differs)
    tied, scores = np.diff(first, append=draws.size), np.empty(draws.size)
    scores[order] = np.repeat(by_half_rank[2 * (first % count) + tied - 1], tied)
    return scores.reshape(split.shape)


def _variances(split: Floats) -> tuple[Floats, Floats]:
    """The variance within chains, and the estimate that adds the variance between them."""
    draws = split.shape[2]
    within = np.maximum(split.var(axis=2, ddof=1).mean(axis=1), 1e-30)
    return within, within * (draws - 1) / draws + split.mean(axis=2).var(axis=1, ddof=1)


def _rhat(split: Floats) -> Floats:
    within, pooled = _variances(split)
    return np.sqrt(pooled / within)


def _ess(split: Floats) -> Floats:
    """The effective sample size, by Geyer's initial monotone sequence."""
    _, chains, draws = split.shape
    size = fft.next_fast_len(2 * draws, real=True)
    spectrum = fft.rfft(split - split.mean(axis=2, keepdims=True), size)
    covariance = fft.irfft((abs(spectrum) ** 2).mean(axis=1), size)[:, :draws] / draws
    within, pooled = _variances(split)
    correlation = 1 - (within[:, None] - covariance) / pooled[:, None]
    correlation[:, 0] = 1
    usable = max((draws - 1) // 2, 1)
    even, odd = correlation[:, : 2 * usable : 2], correlation[:, 1 : 2 * usable : 2]
    positive = np.cumprod(even + odd > 0, axis=1)
    positive[:, -1] = 0
    pairs = np.minimum.accumulate(even + odd, axis=1) * positive
    tail = np.maximum(even[np.arange(len(even)), positive.sum(axis=1)], 0)
    time = np.maximum(2 * pairs.sum(axis=1) - 1 + tail, 1 / np.log10(chains * draws))
    effective: Floats = chains * draws / time
    return effective
