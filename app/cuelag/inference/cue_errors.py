"""The error that comes with a group's favourite phrases.

Each cue's weight is an estimate. Calibration cancels those errors in texts that use the cues as
the references do. A stump speech does not: it says the same few phrases hundreds of times, and so
their errors add up and do not average out.
"""

from functools import cache

import numpy as np

from cuelag.arrays import Floats, Ints
from cuelag.lexicon.model import Lexicon
from cuelag.lexicon.report import frequency_band

_REPLICATES = 200
_PATTERNS = 4099


@cache
def _signs(states: int) -> Ints:
    """The direction of each cue's error in each replicate, which all groups share."""
    bits = np.random.default_rng(0).integers(0, 2, (_PATTERNS, states, _REPLICATES), np.int8)
    return 2 * bits - 1


def phrase_errors(lexicon: Lexicon, cue: Ints, fresh: Floats, shares: Floats) -> Floats:
    """Shape (replicates, states): how a group's shares move when the cues' weights do.

    `fresh` is what each use of a `cue` counts for, and `shares` are draws of shape (draws, states).
    To first order, the move is the posterior covariance times the change in a mixture's score.
    """
    assert lexicon.calibration
    used, inverse = np.unique(cue, return_inverse=True)
    uses, background = np.bincount(inverse, fresh), lexicon.background[used]
    surplus = uses - uses.sum() * background
    # Chance alone would give a surplus of about the square root of the uses.
    surplus = np.sign(surplus) * np.sqrt(np.maximum(surplus**2 - uses, 0))
    used, surplus = used[surplus != 0], surplus[surplus != 0]
    spread = np.array(lexicon.calibration.cue_errors)[
        frequency_band(lexicon.background[used], len(lexicon.cues))
    ]
    mean, table = shares.mean(axis=0), lexicon.emissions[used]
    ratio = table / (table @ mean)[:, None]
    errors = (spread * ratio)[:, :, None].astype(np.float32) * _signs(len(mean))[used % _PATTERNS]
    overall = np.einsum("k,wkr->wr", mean.astype(np.float32), errors)
    score = np.einsum("w,wkr->rk", surplus, errors) - np.einsum(
        "w,wk,wr->rk", surplus, ratio, overall
    )
    moves = score @ np.cov(shares.T)
    return moves - moves.mean(axis=0)
