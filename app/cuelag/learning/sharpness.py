"""How far an ideology's emissions lie from the background's.

A state should mean a passage that *is* of the ideology, and its authors write many that are not.
So the weights are scaled until held-out passages are explained best as a mixture of the states.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse, special

from cuelag.arrays import Floats, Ints

CEILING = 1.5
"""Weights are eased towards this, so that one phrase cannot decide a stretch."""
MIN_OWN_SHARE = 0.5
"""The part of its held-out passages that an ideology must keep. The likelihood alone would let
the background take most of them, and nearly all of a speech in another genre."""
_TRIED = 0.05 * 1.2 ** np.arange(22)
_MIXTURE_STEPS = 25


class HeldOut(NamedTuple):
    """One fold. `present` (passages, cues) has its passages, each with its class in `label`.

    `directions` (cues, classes) and `frequency` (cues,) were fitted without them.
    """

    present: sparse.csr_array
    label: Ints
    directions: Floats
    frequency: Floats


def unit_directions(effects: Floats, frequency: Floats) -> Floats:
    """Each class's effects with a root mean square of 1, so that none copies the background."""
    size = np.sqrt(frequency @ effects**2 / max(frequency.sum(), 1e-9))
    result: Floats = effects / np.maximum(size, 1e-9)
    return result


def sharpened(directions: Floats, sharpness: float) -> Floats:
    """The weights at a sharpness, κ."""
    return CEILING * np.tanh(sharpness * directions / CEILING)


def fit_sharpness(folds: Sequence[HeldOut], sizes: Floats) -> float:
    """The κ of greatest likelihood that keeps `MIN_OWN_SHARE`. `sizes` weighs the classes."""
    label = np.concatenate([fold.label for fold in folds])
    if not len(label):
        return float(_TRIED[0])
    members = np.eye(len(sizes))[label]
    best, best_fit = _TRIED[0], -np.inf
    for sharpness in _TRIED:
        logs = np.vstack([_log_ratios(fold, sharpness) for fold in folds])
        logs = np.column_stack([logs, np.zeros(len(logs))])
        ratios = special.softmax(logs, axis=1)
        shares = np.full((len(sizes), logs.shape[1]), 1 / logs.shape[1])
        for _ in range(_MIXTURE_STEPS):
            joint = ratios * shares[label]
            shares = members.T @ (joint / joint.sum(axis=1, keepdims=True)) + 0.1
            shares /= shares.sum(axis=1, keepdims=True)
        fit = special.logsumexp(logs, axis=1, b=shares[label]).sum()
        if shares.diagonal() @ sizes / sizes.sum() >= MIN_OWN_SHARE and fit > best_fit:
            best, best_fit = sharpness, fit
        elif np.isfinite(best_fit):
            break
    return float(best)


def _log_ratios(fold: HeldOut, sharpness: float) -> Floats:
    weights = sharpened(fold.directions, sharpness)
    growth = fold.frequency @ np.exp(weights) / max(fold.frequency.sum(), 1e-9)
    result: Floats = fold.present @ (weights - np.log(np.maximum(growth, 1e-9)))
    return result
