"""What held-out references say about a learned lexicon."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from pydantic import model_validator

from cuelag.arrays import Floats, Ints

HeldOutUnit = Literal["authors", "documents", "passages"]
Selector = Literal["sage", "sage-no-topics", "pmi", "wapmi"]
Terms = Literal["unigrams", "bigrams-trigrams"]

RESTART_RATE = 0.003
"""ρ for a lexicon that has none of its own: a stretch of about 330 words, or a few paragraphs."""
BANDS = 8
MIN_LABELLED_AUC, MIN_SEEDED_AUC = 0.8, 0.6
"""What an ideology needs to pass. Forty lists of unrelated seeds scored from 0.47 to 0.595."""
MIN_SEEDED_PASSAGES = 10


def frequency_band(frequency: Floats) -> Ints:
    """Bands of cues by their uses in the references: under 4, then trebling."""
    return np.digitize(frequency, 4 * 3.0 ** np.arange(BANDS - 1))


@dataclass(frozen=True)
class Grade:
    """How well one ideology is told from the rest of its parent's subtree.

    `units` counts its held-out authors (or documents, or passages). `auc` is the chance that one
    of them looks more like the ideology than a rival does, and `p_value` tests it against 0.5.
    `recovered` is the mean share that they are given in it. None means not checked.

    An ideology that was grown from seeds has `passages`, the number that hold one. Its `documents`,
    `words` and `units` are those passages', and `auc` is for finding the passages of hidden seeds.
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
    passages: int | None = None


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
class Pole:
    """The right − left of one pole's held-out authors, taken together, with its standard error."""

    lean: float
    error: float


@dataclass(frozen=True)
class Calibration:
    """What a run needs to know of the references, beyond the cues' weights.

    `words` is the time in which the cues had their frequencies. In an `additive` lexicon an
    ideology adds its cues to the background's, so a dearth of cues counts against it; in any
    other, all states have as many cues. `poles` are the positions −1 and +1. `cue_errors` has, for
    each `frequency_band`, the standard error of a cue's weights as a fraction of them.
    `kinds` are the ideologies that seeds grew beside labelled ones: each is a kind of language
    within its parent, and no evidence for that parent. `years` are the references' first and last.

    `earlier` holds the calibration that version 0.1 made for its own model. No run uses it.
    """

    words: float | None = None
    restart_rate: float = RESTART_RATE
    additive: bool = False
    poles: tuple[Pole, Pole] | None = None
    cue_errors: tuple[float, ...] = ()
    kinds: tuple[str, ...] = ()
    earlier: dict[str, Any] | None = None
    years: tuple[int, int] | None = None

    def __post_init__(self) -> None:
        if not (0 <= self.restart_rate <= 1 and len(self.cue_errors) in (0, BANDS)):
            raise ValueError("the calibration is out of range")

    @model_validator(mode="before")
    @classmethod
    def _set_earlier_aside(cls, stored: Any) -> Any:
        return {"earlier": stored} if isinstance(stored, dict) and "mixture" in stored else stored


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
