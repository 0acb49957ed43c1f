"""A lexicon: the cues of each ideology in a tree."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from cuelag.arrays import Flags, Floats
from cuelag.errors import InputError, LimitError
from cuelag.lexicon.leanings import Leanings
from cuelag.lexicon.report import Calibration, ReportCard
from cuelag.settings import LearnSettings, TextSettings
from cuelag.tree import Tree

MAX_CUES = 1_000_000

LISTED_WEIGHT = float(np.log(10))
"""In a word list without weights, a cue is ten times likelier under its own ideology."""


@dataclass(frozen=True)
class Cue:
    """A phrase that signals one or more ideologies.

    `term` is its stems joined by `_`; a part that holds `*` is a wildcard on the unstemmed word.
    `phrase` is how it is usually written. `weights` holds, by ideology, the log of how much
    likelier the cue is there and below (SAGE's η). It is a cue *of* those with a positive weight.
    `frequency` is proportional to its background probability.
    `ideology` is the one to name beside it. That depends on the tree, so a `Lexicon` fills it in.
    """

    term: str
    phrase: str
    weights: Mapping[str, float]
    frequency: float = 1.0
    ideology: str = field(default="", compare=False)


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
        ideology_of = Leanings(self.tree, self.folded).ideology
        named = tuple(
            Cue(cue.term, cue.phrase, cue.weights, cue.frequency, ideology_of(cue.weights))
            for cue in self.cues
        )
        object.__setattr__(self, "cues", named)

    @cached_property
    def states(self) -> Tree:
        """The tree without its folded ideologies: the states of a run."""
        return self.tree.without(self.folded)

    @cached_property
    def effects(self) -> Floats:
        """Shape (cues, nodes): the cues' weights."""
        nodes = {name: node for node, name in enumerate(self.tree.names)}
        effects = np.zeros((len(self.cues), len(nodes)))
        for index, cue in enumerate(self.cues):
            for name, weight in cue.weights.items():
                effects[index, nodes[name]] = weight
        return effects

    @cached_property
    def background(self) -> Floats:
        """Shape (cues,): each cue's probability, whatever the ideology."""
        frequency = np.array([cue.frequency for cue in self.cues])
        return frequency / (frequency.sum() or 1.0)

    @cached_property
    def listed(self) -> Flags:
        """Shape (cues, states − 1): the paper's L(i), for each state below the root."""
        listed: Flags = (self.effects > 0) @ membership(self.tree, self.states).T
        return listed

    @cached_property
    def emissions(self) -> Floats:
        """Shape (cues, states − 1): the anchored ψ of each state, over the background."""
        by_node = relative_emissions(self.tree, self.effects, self.background)
        if self.calibration is None:
            members = membership(self.tree, self.states)
            return by_node @ (members / members.sum(axis=1, keepdims=True)).T
        return by_node @ np.array(self.calibration.mixture).T

    def similarity(self) -> Floats:
        """Shape (nodes − 1, nodes − 1): the cosines of the ideologies' vectors (paper 2.5).

        An ideology's vector is the sum of the effects on its path from the root.
        """
        vectors = (self.effects @ self.tree.subtrees)[:, 1:]
        vectors /= np.maximum(np.linalg.norm(vectors, axis=0), 1e-12)
        return vectors.T @ vectors


def membership(tree: Tree, states: Tree) -> Flags:
    """Shape (states − 1, nodes): each state below the root, with the nodes folded into it."""
    members = np.zeros((len(states), len(tree)), np.bool_)
    for node in range(1, len(tree)):
        kept = [tree.names[up] for up in tree.path(node) if tree.names[up] in states.names]
        members[states.index(kept[-1]), node] = True
    return members[1:]


def relative_emissions(tree: Tree, effects: Floats, frequency: Floats) -> Floats:
    """Shape (cues, nodes): ψ(s, w) ∝ background(w) · exp(the effects on the path to s).

    The result is over the background, which is the same in every state and so moves no share.
    """
    growth = np.exp(np.clip(effects @ tree.subtrees, -30, 30))
    relative: Floats = (
        growth * frequency.sum() / np.maximum((frequency[:, None] * growth).sum(axis=0), 1e-300)
    )
    return relative
