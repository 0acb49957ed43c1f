"""What a run yields. `states` in a shape is the number of nodes in `Run.states`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from cuelag.issues import Issues
from cuelag.settings import RunSettings
from cuelag.tree import Tree

MISSING = "(missing)"
CAUTION = "The text of"
"""How a run's note begins if it sums up its groups' cautions."""
MIN_MONITORED_MEAN = 0.02
"""A share below this has no say in whether a group has converged."""
Scope = Literal["own", "subtree"]


@dataclass(frozen=True)
class CueSequence:
    """A document as cues and lags (paper 3.2). Each array has shape (cues,).

    `cue` indexes the lexicon's cues, `lag` counts the words before each, and `start` and `end`
    are character offsets into the text as imported. `echo` counts the cue's recent uses,
    as in `lexicon.repeats`. Only a document that was among the lexicon's references, wholly or in
    part, has `fold`: for each cue, 1 + the fold that its passage was in, or 0 if that is new.
    """

    cue: NDArray[np.int32]
    lag: NDArray[np.int32]
    start: NDArray[np.int32]
    end: NDArray[np.int32]
    echo: NDArray[np.float32]
    final_lag: int
    word_count: int
    fold: NDArray[np.uint8] | None = None

    @property
    def folds(self) -> NDArray[np.uint8]:
        """`fold`, with zeros where the whole document is new."""
        return np.zeros(len(self.cue), np.uint8) if self.fold is None else self.fold


SEQUENCE_ARRAYS = {"cue": "<i4", "lag": "<i4", "start": "<i4", "end": "<i4", "echo": "<f4"}
"""The arrays of a `CueSequence`, with the order and types that stored runs and archives use."""


@dataclass(frozen=True)
class Estimate:
    """A posterior mean, with its 95% interval."""

    mean: float
    lower: float
    upper: float


@dataclass(frozen=True)
class DocumentIntervals:
    """A document's (lower, upper) for each state's `own` and `subtree` share, and its position."""

    own: tuple[tuple[float, float], ...]
    subtree: tuple[tuple[float, float], ...]
    position: Estimate | None


@dataclass(frozen=True)
class DocumentResult:
    """The posterior over one document's states.

    `group` indexes the run's groups. `shares` has shape (states,), and is None with no estimate.
    `probabilities` has shape (cues, states); `restart`, the chance of a restart before each cue,
    and `best_path` have shape (cues,); `sampled_paths` has shape (paths, cues).
    `intervals` is None with no estimate, and in a run that version 0.1 made.
    """

    id: str
    group: int
    cues: CueSequence
    shares: NDArray[np.float64] | None
    probabilities: NDArray[np.float32]
    restart: NDArray[np.float32]
    best_path: NDArray[np.uint8]
    sampled_paths: NDArray[np.uint8]
    intervals: DocumentIntervals | None = None


@dataclass(frozen=True)
class Share:
    """One ideology's share of a group, with its 95% interval.

    The figures are None in a group with no estimate, and for an ideology that was folded.
    R-hat and ESS are None too where a share is constant.
    """

    ideology: str
    scope: Scope
    mean: float | None = None
    lower: float | None = None
    upper: float | None = None
    rhat: float | None = None
    ess: float | None = None
    folded_into: str | None = None


@dataclass(frozen=True)
class GroupResult:
    """The posterior over one group's shares.

    `shares` has an `own` and a `subtree` entry for every ideology of the tree, and `remaining` has
    the same as shares of the time outside the background. `position` needs a tree with two poles.
    `weight` is the group's total time (or cues), by which groups are pooled. `draws` is empty
    with no estimate:

    - `raw`, shape (chains, draws, states): the sampler's own shares, given this lexicon.
    - `reported`, shape (replicates, states): with the lexicon's error, and the variation between
      the speeches. Every interval, contrast and verdict comes from these.
    - `position`, shape (replicates,): the position of each of those.
    - `transitions`, shape (states, states): the chance of each state at the next cue.
    - Under `paper` emissions, the hyperparameters by name, each with shape (chains, draws).

    `evidence` holds the cues and passages behind the shares, as `inference.evidence` describes,
    and those of `inference.subjects` in a run with issues. `cautions` are sentences to show beside
    the result, under the keys `references`, `years` and `vocabulary`.

    A run that version 0.1 made has no `remaining` or `position`, and its contrasts come from
    further draws, `resampled`.
    """

    key: Mapping[str, str]
    document_count: int
    documents_with_cues: int
    cue_count: int
    word_count: int
    weight: float
    sweeps: int
    converged: bool
    shares: Sequence[Share]
    draws: Mapping[str, NDArray[np.float32]]
    evidence: Mapping[str, NDArray[Any]] = field(default_factory=dict)
    remaining: Sequence[Share] = ()
    position: Estimate | None = None
    cautions: Mapping[str, str] = field(default_factory=dict)

    @property
    def estimated(self) -> bool:
        """Whether the group has shares. With no cue, only a lexicon of one concept gives any."""
        return self.shares[0].mean is not None

    @property
    def own_means(self) -> list[float]:
        """The mean share of each state. It is empty with no estimate."""
        return [s.mean for s in self.shares if s.scope == "own" and s.mean is not None]


@dataclass(frozen=True)
class RunOutline:
    """How a run was made, without its results. `notes` are sentences to show beside the numbers."""

    settings: RunSettings
    tree: Tree
    folded: Mapping[str, str]
    notes: tuple[str, ...]
    versions: Mapping[str, str]
    issues: Issues | None = field(default=None, kw_only=True)

    @cached_property
    def states(self) -> Tree:
        """The tree without its folded ideologies."""
        return self.tree.without(self.folded)

    def parts(self) -> dict[str, Any]:
        """The outline's fields by name, from which to build a fuller run."""
        return {declared.name: getattr(self, declared.name) for declared in fields(RunOutline)}


@dataclass(frozen=True)
class GroupedRun(RunOutline):
    """A run with its groups' results, which are all that contrasts and most tables need."""

    groups: tuple[GroupResult, ...]

    @property
    def converged(self) -> bool:
        """Whether every group converged."""
        return all(group.converged for group in self.groups)


@dataclass(frozen=True)
class Run(GroupedRun):
    """A lexicon applied to groups of documents. `documents` are in the order given."""

    documents: tuple[DocumentResult, ...]


def members_of(run: Run) -> list[list[int]]:
    """The positions of each group's documents."""
    members: list[list[int]] = [[] for _ in run.groups]
    for position, document in enumerate(run.documents):
        members[document.group].append(position)
    return members
