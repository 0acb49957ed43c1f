"""Text that was copied: letterheads, joint statements, duplicates. It is counted once."""

import numpy as np

from cuelag.arrays import Flags, Ints
from cuelag.kernels import in_threads, kernel
from cuelag.text.tokens import Tokens

COPY_WORDS = 8
"""Two people seldom say the same eight words in a row unless one has them from the other."""
_WORDS_A_PART = 8_000_000
_MULTIPLIER = 0x9E3779B97F4A7C15


def copied_words(tokens: Tokens) -> Flags:
    """Shape (tokens,): the words of every run of `COPY_WORDS` that has occurred before.

    Runs are told apart by hashes, which are sorted a part at a time to bound the memory.
    """
    count = len(tokens.word)
    parts, bits = 1 << (count // _WORDS_A_PART).bit_length(), max(count.bit_length(), 1)

    def repeats(part: int) -> Ints:
        runs = _hashed_runs(tokens.word, part, parts, bits)
        runs.sort()
        again = (runs[1:] ^ runs[:-1]) >> np.uint64(bits) == 0
        return (runs[1:][again] & np.uint64((1 << bits) - 1)).astype(np.int64)

    copied = np.zeros(count, np.bool_)
    for starts in in_threads(repeats, range(parts)):
        for offset in range(COPY_WORDS):
            copied[starts + offset] = True
    return copied


@kernel
def _hashed_runs(word: Ints, part: int, parts: int, bits: int) -> Ints:
    """The runs of one part, each as its hash with its first token in the lowest `bits`."""
    multiplier, oldest = np.uint64(_MULTIPLIER), np.uint64(1)
    for _ in range(COPY_WORDS):
        oldest *= multiplier
    runs, count, rolling = np.empty(len(word) + 1, np.uint64), 0, np.uint64(0)
    for at in range(len(word)):
        rolling = rolling * multiplier + np.uint64(word[at] + 1)
        if at >= COPY_WORDS:
            rolling -= oldest * np.uint64(word[at - COPY_WORDS] + 1)
        if at >= COPY_WORDS - 1:
            mixed = (rolling ^ (rolling >> np.uint64(32))) * multiplier
            mixed ^= mixed >> np.uint64(32)
            high = mixed >> np.uint64(bits) << np.uint64(bits)
            runs[count] = high | np.uint64(at - COPY_WORDS + 1)
            count += (mixed & np.uint64(parts - 1)) == np.uint64(part)
    return runs[:count].copy()
