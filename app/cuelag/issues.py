"""An issue dictionary: the subjects that a passage may be on, and where the sides stand on each."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from cuelag.arrays import Floats
from cuelag.errors import InputError

US = "us"
NO_ISSUE = "(other)"

SUBJECT = np.dtype(
    [
        ("document", "<i4"),
        ("issue", "<i2"),
        ("start", "<i4"),
        ("end", "<i4"),
        ("words", "<i4"),
        ("cues", "<f4"),
        ("score", "<f4"),
    ]
)
"""A passage on one issue. `document` is a position in the run, and `issue` indexes the labels.
`start` and `end` are character offsets. `cues` counts the cues that favour a pole, with repeats
discounted, and `score` sums the log of how much likelier each is at the last pole than the first.
"""


@dataclass(frozen=True)
class Scale:
    """The mean cue scores that are the positions −1 and +1, with their standard errors.

    It is an issue's `own` if those are the references' two sides on that issue.
    """

    low: float
    high: float
    low_error: float = 0.0
    high_error: float = 0.0
    own: bool = False

    def __post_init__(self) -> None:
        if not self.low < self.high:
            raise ValueError("a scale's ends are out of order")

    @property
    def unit(self) -> float:
        """The difference of scores that is a difference of 1 in position."""
        return (self.high - self.low) / 2

    def position(self, score: float) -> float:
        """The position of a mean cue score."""
        return (score - self.low) / self.unit - 1


@dataclass(frozen=True)
class Issues:
    """`terms` has each issue's terms, spelled as a cue's, with their weights.

    `origin` says in a few words where they are from. The rest belongs to a lexicon with two poles:
    the scale of all passages together, the `scales` of the issues that its references speak of,
    and the standard deviation of one cue's score.
    """

    terms: Mapping[str, Mapping[str, float]]
    language: str = "en"
    origin: str = ""
    overall: Scale | None = None
    scales: Mapping[str, Scale] = field(default_factory=dict)
    spread: float = 0.0

    @property
    def labels(self) -> tuple[str, ...]:
        """The issues, and then the label of the passages that are on none."""
        return (*self.terms, NO_ISSUE)

    def check_language(self, language: str) -> None:
        """Refuse texts in another language."""
        if language != self.language:
            raise InputError(
                f"The issues are in the language {self.language!r}, but the texts are in "
                f"{language!r}. Their terms could match only by accident."
            )

    @cached_property
    def table(self) -> tuple[list[str], Floats]:
        """The distinct terms, and their weights with shape (terms, issues)."""
        terms = sorted({term for some in self.terms.values() for term in some})
        columns = [[some.get(term, 0.0) for term in terms] for some in self.terms.values()]
        return terms, np.array(columns, np.float64).T.copy()
