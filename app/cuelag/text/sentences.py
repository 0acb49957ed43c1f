"""Texts as short runs of whole sentences."""

from collections.abc import Sequence

import numpy as np

from cuelag.arrays import Flags, Ints
from cuelag.documents import Document
from cuelag.kernels import kernel
from cuelag.text.searching import SENTENCE_END
from cuelag.text.tokens import Tokens


def sentence_runs(documents: Sequence[Document], tokens: Tokens, least: int, most: int) -> Ints:
    """Shape (runs + 1,): where each run of sentences starts among the tokens.

    A run ends with the sentence that brings it to `least` words, or with its paragraph. A text
    with no punctuation is cut every `most` words.
    """
    starts = np.zeros(len(tokens.word) + 1, np.bool_)
    bounds = tokens.bounds.tolist()
    for document, first, last in zip(documents, bounds, bounds[1:], strict=False):
        ends = [found.end() for found in SENTENCE_END.finditer(document.text)]
        starts[first + tokens.start[first:last].searchsorted(ends)] = True
    return _runs(starts, tokens.opens, least, most)


@kernel
def _runs(starts: Flags, opens: Flags, least: int, most: int) -> Ints:
    bounds, count, words = np.empty(len(opens) + 1, np.int64), 0, 0
    for at in range(len(opens)):
        if opens[at] or words >= most or (starts[at] and words >= least):
            bounds[count], count, words = at, count + 1, 0
        words += 1
    bounds[count] = len(opens)
    return bounds[: count + 1].copy()
