"""The candidate terms of a corpus, and their counts (paper 2.3)."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cuelag.arrays import Flags, Floats, Ints, bounds_of
from cuelag.kernels import kernel
from cuelag.text.tokens import Tokens

_STEM_BITS = 21


@dataclass(frozen=True)
class Uses:
    """Where each term is used: `token[bounds[t] : bounds[t + 1]]` are term t's first tokens.

    `length`, in words, has shape (terms,).
    """

    length: Ints
    bounds: Ints
    token: Ints

    def __len__(self) -> int:
        return len(self.length)


class Counts(NamedTuple):
    """A sparse terms-by-documents matrix: term t's entries are `bounds[t] : bounds[t + 1]`."""

    bounds: Ints
    document: Ints
    uses: Floats


def find_terms(tokens: Tokens, usable: Flags, lengths: tuple[int, ...], min_uses: int) -> Uses:
    """Runs of adjacent `usable` tokens with no punctuation between them, as stems."""
    stems = tokens.vocabulary.stem[tokens.word]
    found = []
    for length in lengths:
        token, key = _runs(stems, usable, tokens.joined, length)
        order = np.argsort(key, kind="stable")
        key = key[order]
        starts = np.flatnonzero(np.diff(key, prepend=-1))
        uses = np.diff(starts, append=len(key))
        common = uses >= min_uses
        found.append(
            (np.full(common.sum(), length), uses[common], token[order[np.repeat(common, uses)]])
        )
    length_of, uses, token = map(np.concatenate, zip(*found, strict=True))
    return Uses(length_of, bounds_of(uses), token)


@kernel
def _runs(stems: Ints, usable: Flags, joined: Flags, length: int) -> tuple[Ints, Ints]:
    """The first token of each run of `length` words, and its stems packed into one integer."""
    token = np.empty(len(stems), np.int32)
    key = np.empty(len(stems), np.int64)
    count = run = 0
    for at in range(len(stems)):
        run = (run * joined[at] + 1) * usable[at]
        if run >= length:
            token[count], key[count] = at - length + 1, 0
            for stem in stems[at - length + 1 : at + 1]:
                key[count] = key[count] << _STEM_BITS | stem
            count += 1
    return token[:count], key[:count]
