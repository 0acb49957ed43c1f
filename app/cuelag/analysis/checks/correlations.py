"""Pearson's r, and intervals for it and for the difference between two that share a variable.

`count` is the number of independent units, less one for each further mean that was taken out.
"""

from statistics import NormalDist

import numpy as np

from cuelag.arrays import Floats
from cuelag.inference.intervals import LEVEL

FEWEST = 4
"""Fisher's interval needs this many units."""
_Z = NormalDist().inv_cdf((1 + LEVEL) / 2)
_NEARLY_ONE = 1 - 1e-12
_ROUNDING = 1e-12


def pearson(one: Floats, other: Floats) -> float | None:
    """None if either does not vary."""
    if min(np.ptp(one), np.ptp(other)) <= _ROUNDING:
        return None
    return float(np.corrcoef(one, other)[0, 1])


def fisher_interval(r: float, count: float) -> tuple[float, float]:
    """The 95% interval of r. With three units or fewer, it could be anything."""
    if count <= FEWEST - 1:
        return -1.0, 1.0
    centre, reach = np.arctanh(np.clip(r, -_NEARLY_ONE, _NEARLY_ONE)), _Z / np.sqrt(count - 3)
    return min(float(np.tanh(centre - reach)), r), max(float(np.tanh(centre + reach)), r)


def gap_interval(first: float, second: float, between: float, count: float) -> tuple[float, float]:
    """The 95% interval of `first` − `second`, two measures' r with one score (Zou 2007).

    `between` is the r of the two measures with each other.
    """
    spread = (1 - first**2) * (1 - second**2)
    covariance = (between - first * second / 2) * (1 - first**2 - second**2 - between**2)
    alike = np.clip((covariance + between**3) / max(spread, _ROUNDING), -1, 1)
    (low, high), (other_low, other_high) = (fisher_interval(r, count) for r in (first, second))

    def reach(one: float, other: float) -> float:
        return float(np.sqrt(max(one**2 + other**2 - 2 * alike * one * other, 0)))

    return (
        first - second - reach(first - low, other_high - second),
        first - second + reach(high - first, second - other_low),
    )
