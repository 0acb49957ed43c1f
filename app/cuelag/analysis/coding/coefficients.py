"""Coefficients of agreement on nominal labels, and their bootstrap.

Each takes the `margins` of a table of pairs of labels, with any leading axes. A figure that is
undefined, as where everyone always gives one label, is NaN.
"""

from functools import lru_cache

import numpy as np

from cuelag.arrays import Floats


def margins(first: Floats, second: Floats, same: Floats) -> Floats:
    """Shape (..., 2 · labels + 1): a table's row sums, its column sums, and its diagonal's sum."""
    return np.concatenate([first, second, same[..., None]], axis=-1)


def _parts(table: Floats) -> tuple[Floats, Floats, Floats, Floats]:
    first, second = np.split(table[..., :-1], 2, axis=-1)
    return first, second, table[..., -1], first.sum(axis=-1)


def _ratio(above: Floats, below: Floats) -> Floats:
    return np.divide(above, below, out=np.full(np.shape(below), np.nan), where=below > 1e-9)


def observed(table: Floats) -> Floats:
    """The share of pairs that agree."""
    *_, same, pairs = _parts(table)
    return _ratio(same, pairs)


def kappa(table: Floats) -> Floats:
    """Cohen's κ, whose chance agreement comes from each coder's own rates."""
    first, second, same, pairs = _parts(table)
    return 1 - _ratio(pairs * (pairs - same), pairs**2 - (first * second).sum(axis=-1))


def alpha(table: Floats) -> Floats:
    """Krippendorff's α. The table and its transpose add up to the matrix of coincidences."""
    first, second, same, pairs = _parts(table)
    values = 2 * pairs
    expected = values**2 - ((first + second) ** 2).sum(axis=-1)
    return 1 - _ratio((values - 1) * 2 * (pairs - same), expected)


@lru_cache(maxsize=1)
def resampled(items: int, replicates: int) -> Floats:
    """Shape (replicates, items): how often each item is drawn in each replicate of the bootstrap.

    Items keep their weights, but are drawn across strata. Within a small stratum they often all
    agree, and intervals from resampling within strata miss too often.
    """
    drawn = np.random.default_rng(0).integers(items, size=(replicates, items))
    drawn += items * np.arange(replicates)[:, None]
    return np.bincount(drawn.ravel(), minlength=drawn.size).reshape(drawn.shape).astype(np.float64)
