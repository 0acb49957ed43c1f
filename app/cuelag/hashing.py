"""A hash table of distinct integers, for kernels. It is plain arrays, and quick to compile."""

import numpy as np

from cuelag.arrays import Ints
from cuelag.kernels import inlined

_GOLDEN_RATIO = 0x9E3779B97F4A7C15


@inlined
def slot_of(table: Ints, keys: Ints, key: int) -> int:
    """The slot that holds the place of `key` among `keys`, or -1 where that place would go."""
    slot = np.int64(np.uint64(key) * np.uint64(_GOLDEN_RATIO) >> np.uint64(32)) & (len(table) - 1)
    while table[slot] >= 0 and keys[table[slot]] != key:
        slot = (slot + 1) & (len(table) - 1)
    return int(slot)


@inlined
def hash_table(keys: Ints) -> Ints:
    """An open-addressed table of the places of `keys`. At most a third of it is filled."""
    size = 2
    while size < 3 * len(keys):
        size *= 2
    table = np.full(size, -1, np.int32)
    for at in range(len(keys)):
        table[slot_of(table, keys, keys[at])] = at
    return table
