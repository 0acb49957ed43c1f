"""Text that was copied: letterheads, joint statements, duplicates. It is counted once."""

import hashlib
from collections.abc import Sequence
from typing import NamedTuple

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


class Distinct(NamedTuple):
    """The places of the documents that are `kept`, and how many others were left out, by cause."""

    kept: list[int]
    repeated: int
    disputed: int


def distinct_texts(documents: Sequence[Document], labels: Sequence[str]) -> Distinct:
    """One document for each text, whatever its case and spacing, and none for one with two labels.

    The speakers of a debate that was split share a text, but leave out different parts of it.
    """
    copies: dict[object, list[int]] = {}
    for at, document in enumerate(documents):
        text = b"".join(document.text.encode(errors="replace").lower().split())
        key = (hashlib.sha1(text).digest(), document.left_out) if text else at
        copies.setdefault(key, []).append(at)
    kept, disputed = [], 0
    for places in copies.values():
        if len(places) > 1 and len({normalise_label(labels[at]) for at in places} - {""}) > 1:
            disputed += len(places)
        else:
            kept.append(next((at for at in places if labels[at]), places[0]))
    return Distinct(sorted(kept), len(documents) - len(kept) - disputed, disputed)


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
