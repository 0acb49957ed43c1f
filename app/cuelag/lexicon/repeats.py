"""Repeated phrases. People repeat themselves, and a repeat is little new evidence.

A use is taken to be either fresh, or with the *repeat rate* an echo: a copy of one of the
document's recent uses. So a rare phrase said twice counts about once, while a phrase that is
common anyway keeps most of its weight.
"""

import numpy as np
from numpy.typing import NDArray

from cuelag.arrays import Floats, Ints
from cuelag.kernels import kernel

WINDOW_WORDS = 2000
TRAINING_REPEAT_RATE = 0.2


def echoes(place: Ints, cue: Ints, document: Ints) -> NDArray[np.float32]:
    """For each use, the fraction of the document's recent uses that were of the same cue.

    Uses are in order of `place`, their position in words.
    """
    return _echoes(place.astype(np.int64), cue.astype(np.int64), document.astype(np.int64))


@kernel
def _echoes(place: Ints, cue: Ints, document: Ints) -> NDArray[np.float32]:
    echo = np.zeros(len(cue), np.float32)
    recent, oldest = np.zeros(cue.max() + 1 if len(cue) else 0, np.int64), 0
    for use in range(len(cue)):
        while document[oldest] != document[use] or place[use] - place[oldest] > WINDOW_WORDS:
            recent[cue[oldest]] -= 1
            oldest += 1
        echo[use] = recent[cue[use]] / max(use - oldest, 1)
        recent[cue[use]] += 1
    return echo


def repeat_odds(echo: Floats, chance: Floats, rate: float) -> Floats:
    """The odds that each use is an echo, given the `chance` of its cue as a fresh use."""
    return rate / (1 - rate) * echo / np.maximum(chance, 1e-30)


def freshness(echo: Floats, cue: Ints) -> Floats:
    """What each use counts for in learning: the probability that it is no echo."""
    return 1 / (1 + repeat_odds(echo, np.bincount(cue)[cue] / len(cue), TRAINING_REPEAT_RATE))


def fit_repeat_rate(echo: Floats, chance: Floats) -> float:
    """The repeat rate of greatest likelihood, by expectation-maximisation."""
    rate, repeated = TRAINING_REPEAT_RATE, echo > 0
    ratios = repeat_odds(echo[repeated], chance[repeated], 0.5)
    for _ in range(50):
        rate = float((rate * ratios / (1 - rate + rate * ratios)).sum()) / (len(echo) + 1)
    return rate
