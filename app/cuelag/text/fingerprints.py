"""Hashes of runs of words, by which one text is found inside another."""

import zlib

import numpy as np

from cuelag.arrays import Ints, ranges
from cuelag.kernels import kernel
from cuelag.text.tokens import Tokens

PRINT_WORDS = 12
_MULTIPLIER = 0x9E3779B97F4A7C15
_HALF = np.uint64(32)


def fingerprints(tokens: Tokens, every: int) -> tuple[Ints, Ints]:
    """The first tokens of some runs of `PRINT_WORDS` words, in order, and their 32-bit hashes.

    The hash chooses one run in `every`, a power of two, so any copy of a text has the same ones.
    The middle of each document is taken too, since a short one may have no other.
    """
    words = tokens.vocabulary.words
    keys = np.array([zlib.crc32(word.encode(errors="replace")) >> 1 for word in words], np.int32)
    key, lengths = keys[tokens.word], np.diff(tokens.bounds)
    chosen = hashed_runs(key, PRINT_WORDS, 0, every, 32)
    middle = (tokens.bounds[:-1] + (lengths - PRINT_WORDS) // 2)[lengths >= PRINT_WORDS]
    forced = hashed_runs(key[ranges(middle, middle + PRINT_WORDS)], PRINT_WORDS, 0, 1, 32)
    first = np.append(chosen.astype(np.uint32), middle).astype(np.int64)
    first, at = np.unique(first, return_index=True)
    return first, (np.append(chosen, forced[::PRINT_WORDS]) >> _HALF).astype(np.uint32)[at]


@kernel
def hashed_runs(word: Ints, length: int, part: int, parts: int, bits: int) -> Ints:
    """The runs of one of `parts`, each as its hash with its first token in the lowest `bits`."""
    multiplier, oldest = np.uint64(_MULTIPLIER), np.uint64(1)
    for _ in range(length):
        oldest *= multiplier
    runs, count, rolling = np.empty(len(word) + 1, np.uint64), 0, np.uint64(0)
    for at in range(len(word)):
        rolling = rolling * multiplier + np.uint64(word[at] + 1)
        if at >= length:
            rolling -= oldest * np.uint64(word[at - length] + 1)
        if at >= length - 1:
            mixed = (rolling ^ (rolling >> np.uint64(32))) * multiplier
            mixed ^= mixed >> np.uint64(32)
            high = mixed >> np.uint64(bits) << np.uint64(bits)
            runs[count] = high | np.uint64(at - length + 1)
            count += (mixed & np.uint64(parts - 1)) == np.uint64(part)
    return runs[:count].copy()
