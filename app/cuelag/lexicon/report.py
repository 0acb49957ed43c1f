"""What held-out references say about a learned lexicon."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from cuelag.arrays import Floats, Ints

HeldOutUnit = Literal["authors", "documents", "passages"]
Selector = Literal["sage", "sage-no-topics", "pmi", "wapmi"]
Terms = Literal["unigrams", "bigrams-trigrams"]

STEP_PRIOR = 1.0
RESTART_RATE = 0.01
BANDS = 8


def frequency_band(background: Floats, cues: int) -> Ints:
    """Bands double in frequency, from a quarter of the mean of `cues` cues and under."""
    return np.digitize(background * cues, 2.0 ** np.arange(-2, BANDS - 3))


@dataclass(frozen=True)
class Grade:
    """How well one ideology is told from the rest of its parent's subtree.

    `units` counts its held-out authors (or documents, or passages). `auc` is the chance that one
    of them looks more like the ideology than a rival does, and `p_value` tests it against 0.5.
    `recovered` is the mean share that they are given in it. None means not checked.
    """

    ideology: str
    documents: int
    words: int
    cues: int
    units: int
    auc: float | None
    p_value: float | None
    recovered: float | None
    supported: bool


@dataclass(frozen=True)
class ReportCard:
    """How far a lexicon can be trusted.

    `penalties` pairs each λ that was tried with its AUC on held-out passages. `mixture_error` is
    the mean absolute error on mixtures of held-out passages. `notes` say what was not checked.
    """

    held_out: HeldOutUnit
    penalty: float | None
    penalties: tuple[tuple[float, float], ...]
    grades: tuple[Grade, ...]
    mixture_error: float | None
    notes: tuple[str, ...]


@dataclass(frozen=True)
class Calibration:
    """How the lexicon reads texts that it was not learned from. States exclude the root.

    `mixture` (states, nodes) makes each state's emissions from the nodes' own.
    `repeat_rate` is the chance that a cue only echoes a recent one. `inflation` widens
    the posterior to the errors seen on held-out mixtures. `errors` (replicates, states, states)
    is how the reading of each state moves when the reference authors are resampled.
    `cue_errors` (bands, states) is the standard error of a cue's log emission, by its frequency.
    """

    mixture: tuple[tuple[float, ...], ...]
    repeat_rate: float
    inflation: float
    errors: tuple[tuple[tuple[float, ...], ...], ...]
    cue_errors: tuple[tuple[float, ...], ...]
    step_prior: float = STEP_PRIOR
    restart_rate: float = RESTART_RATE


@dataclass(frozen=True)
class Point:
    """One point of Figure 2. `features` is the mean over the folds.

    `p_value` is McNemar's, against SAGE with topics on bigrams and trigrams at the same penalty.
    """

    selector: Selector
    terms: Terms
    penalty: float
    features: float
    accuracy: float
    p_value: float
