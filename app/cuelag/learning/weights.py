"""How much a cue adds to the cues that usually come with it.

SAGE and CLIP treat phrases as independent, but the phrases of one subject come together, and
would count the same evidence many times. So each cue's effects are scaled by a factor of 0 or
more, from a logistic regression. No effect changes its sign.
"""

import numpy as np
from scipy import optimize, sparse

from cuelag.arrays import Floats, Ints

_PRIOR_VARIANCE = 0.1
"""Of a typical cue's weight in the regression. From 0.05 to 0.15, held-out authors fared alike."""
_LARGEST_SPREAD = 1.0
"""SAGE's largest effects are its least sure, so the prior stops growing with them here."""
_FEW_CUES = 3
_FEW_PASSAGES = 10
_STEPS = 40


def spread(effects: Floats, sizes: Floats) -> Floats:
    """Shape (terms,): the root mean square of each term's centred effects, by classes' `sizes`."""
    result: Floats = np.sqrt(effects**2 @ sizes)
    return result


def factors(
    present: sparse.csr_array,
    effects: Floats,
    sizes: Floats,
    label: Ints,
    owner: Ints,
    source: Ints,
) -> Floats:
    """Shape (cues,): the factors under which `effects` (cues, classes) best predict each label.

    `present` has shape (passages, cues), and the last three (passages,). Each source that has
    several labels has its own intercepts. A prolific author counts for more than a terse one, but
    not in proportion.
    """
    cues, classes = effects.shape
    size = spread(effects, sizes)
    scale = np.minimum(size, _LARGEST_SPREAD) / size
    uses = present.sum(axis=0)
    scale /= 2 * np.sqrt(uses @ (size * scale) ** 2 / uses.sum())
    directions = (effects * scale[:, None]).astype(np.float32)
    weight = (np.bincount(owner)[owner] + _FEW_PASSAGES) ** -0.4
    weight = (weight / weight.mean()).astype(np.float32)
    damping = (present.sum(axis=1) + _FEW_CUES) ** -0.5
    design = sparse.csr_array(present * (damping / damping.mean()).astype(np.float32)[:, None])
    mixed = np.array([len(np.unique(label[source == s])) > 1 for s in range(source.max() + 1)])
    stratum = np.unique(np.where(mixed[source], source, -1), return_inverse=True)[1]
    rows = np.arange(len(label))
    # The optimiser works in units of each parameter's rough posterior standard deviation.
    curvature = design.power(2).T @ weight * (size * scale) ** 2 + 1 / _PRIOR_VARIANCE
    unit = np.append(curvature, np.repeat(np.bincount(stratum, weight) / 5 + 1, classes)) ** -0.5

    def loss(point: Floats) -> tuple[float, Floats]:
        values = point * unit
        factor, intercepts = values[:cues], values[cues:].reshape(-1, classes)
        logits = design @ (directions * factor.astype(np.float32)[:, None]) + intercepts[stratum]
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        chances = odds / odds.sum(axis=1, keepdims=True)
        misfit = -weight @ np.log(chances[rows, label] + 1e-300)
        chances[rows, label] -= 1
        errors = (chances * weight[:, None]).astype(np.float32)
        by_stratum = np.array([np.bincount(stratum, column) for column in errors.T]).T
        gradient = np.append(
            ((design.T @ errors) * directions).sum(axis=1) + factor / _PRIOR_VARIANCE,
            by_stratum + intercepts,
        )
        penalty = factor @ factor / _PRIOR_VARIANCE + (intercepts**2).sum()
        return float(misfit + penalty / 2), gradient * unit

    bounds = optimize.Bounds(np.where(np.arange(len(unit)) < cues, 0, -np.inf), np.inf)
    options = {"maxiter": _STEPS, "ftol": 1e-4, "maxcor": 5}
    found = optimize.minimize(
        loss, np.zeros(len(unit)), method="L-BFGS-B", jac=True, bounds=bounds, options=options
    )
    result: Floats = (found.x * unit)[:cues] * scale
    return result
