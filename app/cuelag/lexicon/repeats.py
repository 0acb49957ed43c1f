"""Repeated cues. People repeat themselves, and a repeat is little new evidence."""

import numpy as np
from numpy.typing import NDArray

from cuelag.arrays import Floats, Ints
from cuelag.kernels import kernel

WINDOW_WORDS = 2000
"""About a short speech: a phrase that returns after longer than this counts in full again."""
PASSAGE_WINDOW_WORDS = 100
"""The window for a passage that is read alone. It is short, so that its length matters little."""


def echoes(
    place: Ints, cue: Ints, document: Ints, window: int = WINDOW_WORDS
) -> NDArray[np.float32]:
    """For each use, how often its document has used the same cue within the window before it.

    Uses are in order of `place`, their position in words.
    """
    return _echoes(place.astype(np.int64), cue.astype(np.int64), document.astype(np.int64), window)


@kernel
def _echoes(place: Ints, cue: Ints, document: Ints, window: int) -> NDArray[np.float32]:
    echo = np.zeros(len(cue), np.float32)
    recent, oldest = np.zeros(cue.max() + 1 if len(cue) else 0, np.int64), 0
    for use in range(len(cue)):
        while document[oldest] != document[use] or place[use] - place[oldest] > window:
            recent[cue[oldest]] -= 1
            oldest += 1
        echo[use] = recent[cue[use]]
        recent[cue[use]] += 1
    return echo


def freshness(echo: Floats) -> Floats:
    """What each use counts for: 1, then a half, then a third, so that n uses count about log n."""
    return 1 / (1 + echo)
