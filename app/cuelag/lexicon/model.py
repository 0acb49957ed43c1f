"""A lexicon: the cues of each ideology in a tree."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from cuelag.errors import InputError, LimitError
from cuelag.lexicon.report import Calibration, ReportCard
from cuelag.settings import LearnSettings, TextSettings
from cuelag.tree import Tree

MAX_CUES = 1_000_000


@dataclass(frozen=True)
class Cue:
    """A phrase that signals one or more ideologies.

    `term` is its stems joined by `_`; a part that holds `*` is a wildcard on the unstemmed word.
    `phrase` is how it is usually written. `weights` holds, by ideology, the log of how much
    likelier the cue is there and below (SAGE's η). It is a cue *of* those with a positive weight.
    `frequency` is proportional to its background probability.
    """

    term: str
    phrase: str
    weights: Mapping[str, float]
    frequency: float = 1.0

    @property
    def ideology(self) -> str:
        """The ideology with the greatest weight."""
        return max(self.weights, key=self.weights.__getitem__)


@dataclass(frozen=True)
class Lexicon:
    """Cues, with the tree and the text settings that give them meaning.

    `folded` maps each ideology that gets no share of its own to the ancestor that takes it.
    `learned_with`, `report` and `calibration` are absent from a lexicon that was written by hand.
    """

    tree: Tree
    cues: tuple[Cue, ...]
    text: TextSettings = field(default_factory=TextSettings)
    folded: Mapping[str, str] = field(default_factory=dict)
    learned_with: LearnSettings | None = None
    report: ReportCard | None = None
    calibration: Calibration | None = None

    def __post_init__(self) -> None:
        if not self.cues:
            raise InputError("The lexicon has no cues.")
        if len(self.cues) > MAX_CUES:
            raise LimitError(f"The lexicon has {len(self.cues):,} cues; the limit is {MAX_CUES:,}.")

    @cached_property
    def states(self) -> Tree:
        """The tree without its folded ideologies: the states of a run."""
        return self.tree.without(self.folded)
