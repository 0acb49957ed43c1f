"""Text that was copied: letterheads, joint statements, duplicates. It is counted once."""

import hashlib
from collections.abc import Sequence

import numpy as np

from cuelag.arrays import Flags, Ints
from cuelag.documents import Document
from cuelag.kernels import in_threads
from cuelag.text.fingerprints import hashed_runs
from cuelag.text.tokens import Tokens
from cuelag.tree import normalise_label

COPY_WORDS = 8
"""Two people seldom say the same eight words in a row unless one has them from the other."""
_WORDS_A_PART = 8_000_000


def first_copies(documents: Sequence[Document], labels: Sequence[str]) -> list[int]:
    """The places of the documents that are not an earlier one again, but for case and spacing.

    A text may stand once under each label. The speakers of a debate that was split share a text,
    but leave out different parts of it.
    """
    firsts: dict[object, int] = {}
    for at, (document, label) in enumerate(zip(documents, labels, strict=True)):
        text = b"".join(document.text.encode(errors="replace").lower().split())
        key = (hashlib.sha1(text).digest(), document.left_out, normalise_label(label))
        firsts.setdefault(key if text else at, at)
    return list(firsts.values())


def copied_words(tokens: Tokens) -> Flags:
    """Shape (tokens,): the words of every run of `COPY_WORDS` that has occurred before.

    Runs are told apart by hashes, which are sorted a part at a time to bound the memory.
    """
    count = len(tokens.word)
    parts, bits = 1 << (count // _WORDS_A_PART).bit_length(), max(count.bit_length(), 1)

    def repeats(part: int) -> Ints:
        runs = hashed_runs(tokens.word, COPY_WORDS, part, parts, bits)
        runs.sort()
        again = (runs[1:] ^ runs[:-1]) >> np.uint64(bits) == 0
        return (runs[1:][again] & np.uint64((1 << bits) - 1)).astype(np.int64)

    copied = np.zeros(count, np.bool_)
    for starts in in_threads(repeats, range(parts)):
        for offset in range(COPY_WORDS):
            copied[starts + offset] = True
    return copied
