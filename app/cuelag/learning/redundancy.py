"""How much a cue adds to the cues that usually come with it.

SAGE and CLIP treat phrases as independent, but the phrases of one subject come together, and
would count the same evidence many times. So each cue's effects are scaled by a positive factor.
A cue's ideologies stay as SAGE found them.
"""

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, lsqr

from cuelag.arrays import Floats

_CEILING = 2.5
_RIDGE = 1.0
_SCALE_FLOOR = 0.2
_LEAST, _MOST = 0.1, 3.0


def bounded(effects: Floats) -> Floats:
    """Effects, eased towards a ceiling. One author's pet phrase must not dominate a state."""
    return _CEILING * np.tanh(effects / _CEILING)


def strengths(present: sparse.csr_array, branch: Floats, contrast: Floats) -> Floats:
    """Shape (cues,): each cue's partial association with the branches, over its marginal one.

    `present` has shape (passages, cues), and `branch` (passages, branches) marks each passage's
    label. `contrast` (cues, branches) is the log of each cue's probability in each branch.
    The partial association is a ridge regression of the branch on all the cues at once.
    """
    prior = branch.mean(axis=0)
    # A small branch has large, noisy contrasts. The factors should follow the large branches.
    say = prior**3 / (prior**3).sum()
    contrast = bounded(contrast - (contrast @ prior)[:, None])
    marginal = contrast**2 @ say
    scale = np.sqrt(marginal) + _SCALE_FLOOR
    lengths = np.sqrt(np.maximum(present @ scale**2, 1e-12))
    design = sparse.csr_array(present.multiply(scale).multiply(1 / lengths[:, None]))
    centre, turned = design.mean(axis=0), design.T.tocsr()
    centred = LinearOperator(
        design.shape,
        matvec=lambda weights: design @ weights - (centre * weights).sum(),
        rmatvec=lambda errors: turned @ errors - centre * errors.sum(),
    )
    solved = [lsqr(centred, y, _RIDGE**0.5, 1e-3, 1e-3)[0] for y in (branch - prior).T[1:]]
    partial = np.column_stack([-np.sum(solved, axis=0), *solved]) * scale[:, None]
    partial /= np.maximum(prior, 1e-12)
    usage = present.sum(axis=0) / present.sum()
    partial -= usage @ partial
    # Overall, the cues keep the spread that SAGE gave them.
    partial *= np.sqrt(usage @ marginal / max(usage @ partial**2 @ say, 1e-300))
    factors: Floats = np.clip((partial * contrast) @ say / (marginal + 1e-9), _LEAST, _MOST)
    return factors
