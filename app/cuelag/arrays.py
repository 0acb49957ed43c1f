"""Short names for array types, and for slicing packed arrays."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]


def bounds_of(lengths: ArrayLike) -> NDArray[np.int64]:
    """Shape (parts + 1,): where each part begins when they are laid end to end."""
    return np.concatenate([[0], np.cumsum(lengths)]).astype(np.int64)


def owners_of(bounds: Ints) -> NDArray[np.int64]:
    """The part to which each element belongs."""
    return np.repeat(np.arange(len(bounds) - 1), np.diff(bounds))


def ranges(starts: Ints, ends: Ints) -> NDArray[np.int64]:
    """Every index from each start up to its end, one range after another."""
    bounds = bounds_of(ends - starts)
    return np.arange(bounds[-1]) + np.repeat(starts - bounds[:-1], ends - starts)
