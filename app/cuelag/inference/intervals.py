"""From the sampler's draws to the draws that intervals and contrasts are made of.

Replicate r of every group uses the same replicate of the lexicon, so that the lexicon's error
mostly cancels in a contrast. Shares here exclude the root, and have shape (replicates, states).
"""

import numpy as np

from cuelag.arrays import Floats, Ints
from cuelag.inference.cue_errors import phrase_errors
from cuelag.lexicon.model import Lexicon

REPLICATES = 2000
LEVEL = 0.95


def interval(draws: Floats) -> tuple[Floats, Floats]:
    """The central 95% of the draws along the first axis."""
    lower, upper = np.quantile(draws, [(1 - LEVEL) / 2, (1 + LEVEL) / 2], axis=0)
    return lower, upper


def widen(
    raw: Floats,
    influence: Floats,
    lexicon: Lexicon | None,
    uses: tuple[Ints, Floats],
    rng: np.random.Generator,
) -> tuple[Floats, Floats]:
    """The `reported` and the `resampled` draws of a group.

    `raw` has shape (chains, draws, states); `influence` has a row for each document with cues.
    `uses` are the group's cues, and what each counts for. Without a calibrated `lexicon`, its
    error is left out.
    """
    pooled = raw.reshape(-1, raw.shape[-1]).astype(np.float64)
    draws = pooled[np.resize(rng.permutation(len(pooled)), REPLICATES)]
    mean = pooled.mean(axis=0)
    shift = np.zeros_like(draws)
    if lexicon and (calibration := lexicon.calibration):
        draws = mean + calibration.inflation * (draws - mean)
        for moves in (mean @ np.array(calibration.errors), phrase_errors(lexicon, *uses, pooled)):
            shift += np.resize(moves, draws.shape)
    between = _between_speeches(influence, draws, rng)
    return _onto_simplex(draws + shift), _onto_simplex(draws + shift + between)


def _between_speeches(influence: Floats, draws: Floats, rng: np.random.Generator) -> Floats:
    """What a bootstrap of the speeches adds to the spread of `draws`.

    Speeches differ partly through the noise of their cues, which `draws` already hold. So only
    the excess is added. With few speeches, their spread is itself unsure: hence Student's t.
    """
    speeches = len(influence)
    if speeches < 2:
        return np.zeros_like(draws)
    spread = np.cov(influence.T) * speeches
    variance_scales = (speeches - 1) / rng.chisquare(speeches - 1, 50)
    values, vectors = np.linalg.eigh(variance_scales[:, None, None] * spread - np.cov(draws.T))
    roots = (vectors * np.sqrt(np.maximum(values, 0))[:, None]) @ vectors.transpose(0, 2, 1)
    noise = rng.standard_normal(
        (len(variance_scales), len(draws) // len(variance_scales), draws.shape[1])
    )
    return (noise @ roots).reshape(draws.shape)


def _onto_simplex(draws: Floats) -> Floats:
    """The nearest shares that are at least 0 and sum to 1."""
    ordered = -np.sort(-draws, axis=1)
    cuts = (np.cumsum(ordered, axis=1) - 1) / np.arange(1, draws.shape[1] + 1)
    projected: Floats = np.maximum(draws - cuts.max(axis=1, keepdims=True), 0)
    return projected
