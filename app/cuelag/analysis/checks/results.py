"""What the checks yield. No sentence here names a column, a value of one, or a document.

So `exports.disclosure` has only to withhold the fields that do.
"""

from dataclasses import dataclass
from typing import Literal

from pydantic import FiniteFloat

from cuelag.analysis.contrasts import Contrast, Quantity

Unit = Literal["groups", "documents"]
Method = Literal["cuelag", "wordscores", "tfidf", "counts"]
METHOD_NAMES: dict[Method, str] = {
    "cuelag": "cuelag",
    "wordscores": "Wordscores",
    "tfidf": "TF-IDF classifier",
    "counts": "Counting cues",
}

Family = Literal["seeds", "transitions", "weighting", "lexicons", "cues", "speeches", "issues"]
FAMILY_NAMES: dict[Family, str] = {
    "seeds": "Other seeds",
    "transitions": "Other transitions",
    "weighting": "Other weighting",
    "lexicons": "Other lexicons",
    "cues": "Without its most influential cues",
    "speeches": "Without its most influential speeches",
    "issues": "Without its most influential issues",
}
Verdict = Literal["holds", "weakens", "fails", "unclear"]


@dataclass(frozen=True)
class Correlation:
    """One method's r with the outside score over `n` units, and its 95% interval.

    They are None where the method or the score does not vary. A baseline has the `gap` by which
    cuelag's r is the stronger, with its interval, and says in which `form` it did best.
    """

    method: Method
    r: FiniteFloat | None
    lower: FiniteFloat | None
    upper: FiniteFloat | None
    n: int
    gap: FiniteFloat | None = None
    gap_lower: FiniteFloat | None = None
    gap_upper: FiniteFloat | None = None
    form: str = ""


@dataclass(frozen=True)
class Stratum:
    """The units with one `value` in a column. With None, all, each less its value's mean."""

    value: str | None
    items: tuple[Correlation, ...]


@dataclass(frozen=True)
class Point:
    """A group or a document, at its `place` in the run: its outside `score`, and our measure."""

    label: str
    place: int
    score: FiniteFloat
    mean: FiniteFloat
    lower: FiniteFloat | None
    upper: FiniteFloat | None
    value: str = ""


@dataclass(frozen=True)
class Validation:
    """A run's `share` against a column. `items` are over all the units, and cuelag's is first.

    `unread` has a few of the values that are not numbers.
    """

    against: str
    within: str | None
    share: str
    unit: Unit
    finding: str
    items: tuple[Correlation, ...]
    strata: tuple[Stratum, ...]
    points: tuple[Point, ...]
    notes: tuple[str, ...]
    unread: tuple[str, ...] = ()


@dataclass(frozen=True)
class Variant:
    """The contrast with one thing changed. With no `contrast`, `reason` says why there is none.

    `dropped` names the cues, speeches or issues that were left out, and `places` has the
    speeches' positions in the run. One that is not `counted` bears on the verdict only if it
    clearly reverses the finding.
    """

    family: Family
    label: str
    contrast: Contrast | None
    reason: str = ""
    dropped: tuple[str, ...] = ()
    places: tuple[int, ...] = ()
    counted: bool = True


@dataclass(frozen=True)
class Robustness:
    """`first` less `second`: as the run has it, in each variant, and in each placebo split.

    The difference is of positions if `is_position`, and otherwise of shares.
    """

    first: Quantity
    second: Quantity | FiniteFloat
    is_position: bool
    original: Contrast
    variants: tuple[Variant, ...]
    placebos: tuple[Contrast, ...]
    verdict: Verdict
    finding: str
    notes: tuple[str, ...]


@dataclass(frozen=True)
class Checks:
    """All the checks of a run, the oldest first."""

    validations: tuple[Validation, ...] = ()
    robustness: tuple[Robustness, ...] = ()
