"""From the sampler's draws to the draws that every interval, contrast and verdict is made of.

Replicate r of every group uses the same replicate of the lexicon, so that the lexicon's error
mostly cancels in a contrast. The noise that is added here does not depend on the run's seed.
"""

from functools import cache

import numpy as np

from cuelag.arrays import Floats, Ints
from cuelag.lexicon.model import Lexicon
from cuelag.lexicon.report import Pole
from cuelag.tree import Tree

REPLICATES = 2000
LEVEL = 0.95
_PATTERNS = 4099
_REPLICATES_AT_ONCE = 250


def interval(mean: Floats, draws: Floats) -> tuple[Floats, Floats]:
    """The central 95% of the draws along the first axis.

    It is stretched to hold the mean, which it can miss where nearly all the draws are 0 or 1.
    """
    lower, upper = np.quantile(draws, [(1 - LEVEL) / 2, (1 + LEVEL) / 2], axis=0)
    return np.minimum(lower, mean), np.maximum(upper, mean)


def replicates(raw: Floats, rng: np.random.Generator) -> Floats:
    """From (chains, draws, states) to (replicates, states), in random order."""
    pooled = raw.reshape(-1, raw.shape[-1]).astype(np.float64)
    return pooled[np.resize(rng.permutation(len(pooled)), REPLICATES)]


def speech_variation(means: Floats, weights: Floats, stream: int) -> Floats:
    """Shape (replicates, columns): how the weighted mean of speeches moves as they are resampled.

    This is the Bayesian bootstrap (Rubin 1981). One speech does not move.
    """
    means, weights = means[weights > 0], weights[weights > 0] / weights.sum()
    count = len(weights)
    if count < 2:
        return np.zeros((REPLICATES, means.shape[1]))
    rng, moves = np.random.default_rng(stream), []
    for _ in range(REPLICATES // _REPLICATES_AT_ONCE):
        drawn = rng.standard_exponential((_REPLICATES_AT_ONCE, count)) * weights
        moves.append(drawn @ means / drawn.sum(axis=1, keepdims=True))
    found = np.concatenate(moves)
    return found - found.mean(axis=0)


@cache
def _directions() -> Ints:
    """The direction of each cue's error in each replicate of the lexicon."""
    signs = np.random.default_rng(0).integers(0, 2, (_PATTERNS, REPLICATES // 2), np.int8)
    return 2 * np.hstack([signs, 1 - signs]) - 1


def cue_error(lexicon: Lexicon, cue: Ints, weight: Floats, draws: Floats) -> Floats:
    """Shape (replicates, states): how a group's shares move when the cues' weights do.

    The errors of the weights average out in texts that use the cues as the references do. A stump
    speech says the same few hundreds of times, and theirs add up. To first order, the move is the
    covariance of the posterior `draws` times the change in each state's log likelihood.
    Each use of a `cue` counts for its `weight`.
    """
    if not (lexicon.calibration and lexicon.calibration.cue_errors):
        return np.zeros_like(draws)
    used, inverse = np.unique(cue, return_inverse=True)
    uses, rates = np.bincount(inverse, weight), lexicon.rates[used]
    usual = lexicon.frequency[used] / lexicon.frequency.sum() * (rates @ draws.mean(axis=0))
    # Chance alone would give a surplus of up to twice the square root of the uses.
    surplus = uses - uses.sum() * usual
    surplus = np.sign(surplus) * np.sqrt(np.maximum(surplus**2 - 4 * uses, 0))
    moving = np.flatnonzero(surplus)
    errors = lexicon.errors[used[moving]]
    changes = (surplus[moving, None, None] * errors).reshape(-1, draws.shape[1]) @ np.cov(draws.T)
    pattern = used[moving, None].astype(np.int64) * errors.shape[1] + np.arange(errors.shape[1])
    return _directions()[pattern.ravel() % _PATTERNS].T @ changes


def onto_simplex(draws: Floats) -> Floats:
    """The nearest shares that are at least 0 and sum to 1."""
    ordered = -np.sort(-draws, axis=1)
    cuts = (np.cumsum(ordered, axis=1) - 1) / np.arange(1, draws.shape[1] + 1)
    projected: Floats = np.maximum(draws - cuts.max(axis=1, keepdims=True), 0)
    return projected


def leans(states: Tree, shares: Floats) -> Floats:
    """The share of the last pole less that of the first. `shares` has shape (..., states)."""
    assert states.poles
    low, high = states.subtrees[list(states.poles)]
    return shares @ (high * 1.0 - low)


def positions(lean: Floats, poles: tuple[Pole, Pole] | None, drawn: bool = False) -> Floats:
    """Rescale `leans` so that the poles' reference authors, taken together, are at −1 and +1.

    If they are `drawn`, with replicates along the first axis, so are the poles.
    """
    if not poles:
        return lean
    low, high = (np.array(pole.lean) for pole in poles)
    if drawn:
        noise = np.random.default_rng(0).standard_normal((len(lean), 2, *[1] * (lean.ndim - 1)))
        # An unsure scale stretches by a factor, and never shrinks to nothing or turns over.
        errors = [pole.error * noise[:, at] for at, pole in enumerate(poles)]
        stretch = np.exp((errors[0] - errors[1]) / (high - low))
        return (2 * lean - low - high - sum(errors)) / (high - low) * stretch
    return (2 * lean - low - high) / (high - low)
