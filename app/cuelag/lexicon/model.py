"""A lexicon: the cues of each ideology in a tree."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from cuelag.arrays import Flags, Floats, Ints
from cuelag.errors import InputError, LimitError
from cuelag.issues import Issues
from cuelag.lexicon.held_out import FOLDS, HeldOut, cue_key
from cuelag.lexicon.leanings import Leanings
from cuelag.lexicon.report import BANDS, Calibration, ReportCard, frequency_band
from cuelag.lexicon.seeds import Seeds
from cuelag.settings import LearnSettings, TextSettings
from cuelag.tree import Tree

MAX_CUES = 1_000_000
_LEAST_SCORE = 0.03
"""Less than this is the rounding of a fold's weights."""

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
    `seeds` are what it was grown from, if it was, and `issues` what it was learned with.
    One that labels taught has `held_out`, by which to read its own references.
    """

    tree: Tree
    cues: tuple[Cue, ...]
    text: TextSettings = field(default_factory=TextSettings)
    folded: Mapping[str, str] = field(default_factory=dict)
    learned_with: LearnSettings | None = None
    report: ReportCard | None = None
    calibration: Calibration | None = None
    seeds: Seeds | None = None
    issues: Issues | None = None
    held_out: HeldOut | None = None

    def __post_init__(self) -> None:
        if not self.cues:
            raise InputError("The lexicon has no cues.")
        if len(self.cues) > MAX_CUES:
            raise LimitError(f"The lexicon has {len(self.cues):,} cues; the limit is {MAX_CUES:,}.")
        ideology_of = Leanings(self.tree, self.folded).ideology
        named = tuple(
            cue
            if (name := ideology_of(cue.weights)) == cue.ideology
            else Cue(cue.term, cue.phrase, cue.weights, cue.frequency, name)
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
    def frequency(self) -> Floats:
        """Shape (cues,). A list that gives none is taken to use each ideology's cues as much."""
        frequency = np.array([cue.frequency for cue in self.cues])
        if self.learned_with or (frequency != 1).any():
            return np.maximum(frequency, 1e-9)
        ideologies = [cue.ideology for cue in self.cues]
        _, ideology, sizes = np.unique(ideologies, return_inverse=True, return_counts=True)
        return 1 / sizes[ideology]

    @cached_property
    def listed(self) -> Flags:
        """Shape (cues, states − 1): the paper's L(i), for each state below the root."""
        listed: Flags = (self.effects > 0) @ membership(self.tree, self.states).T
        return listed

    @cached_property
    def rates(self) -> Floats:
        """Shape (cues, states): each cue's rate in each state, over its rate in the background."""
        additive = self.calibration.additive if self.calibration else not self.learned_with
        return state_rates(self.tree, self.states, self.effects, self.frequency, additive)

    @cached_property
    def _fold_effects(self) -> Floats:
        """Shape (1 + folds, cues, nodes): the cues' weights, and then those without each fold."""
        effects = np.tile(self.effects, (1 + FOLDS, 1, 1))
        if self.held_out:
            changes = self.held_out.changes([cue_key(cue.term, cue.weights) for cue in self.cues])
            for at, name in enumerate(self.held_out.names):
                if name in self.tree.names:
                    effects[1:, :, self.tree.index(name)] += changes[:, :, at].T
        return effects

    @cached_property
    def _fold_rates(self) -> Floats:
        parts = (self.tree, self.states)
        rest = [state_rates(*parts, each, self.frequency, False) for each in self._fold_effects[1:]]
        return np.array([self.rates, *rest])

    def rates_for(self, folds: Ints) -> Floats:
        """Shape (1 + folds, cues, states): `rates`, and those without each fold if any is asked."""
        return self._fold_rates if folds.any() else self.rates[None]

    @cached_property
    def errors(self) -> Floats:
        """Shape (cues, parts, states): independent parts of the error in the log of `rates`.

        Weights that labels taught have the jackknife's, a part for each fold. The others are taken
        to be as unsure, for their size, as those are among the cues of like frequency.
        """
        logs, parts = np.log(self.rates), []
        if self.held_out:
            folds = np.log(self._fold_rates[1:])
            parts = list((folds - folds.mean(axis=0)) * np.sqrt((FOLDS - 1) / FOLDS))
            logs = logs - logs[:, self.sides]
        bands = (self.calibration and self.calibration.cue_errors) or np.zeros(BANDS)
        rest = np.array(bands)[frequency_band(self.frequency), None] * logs
        return np.stack([*parts, rest], axis=1).astype(np.float32)

    @cached_property
    def _scores(self) -> Floats:
        return side_scores(self.tree, self.states, self.effects, self._kinds)

    @cached_property
    def _fold_scores(self) -> Floats:
        return side_scores(self.tree, self.states, self._fold_effects, self._kinds)

    @property
    def _kinds(self) -> tuple[str, ...]:
        return self.calibration.kinds if self.calibration else ()

    @cached_property
    def sides(self) -> list[int]:
        """For each state, itself or the nearest above it that is not just a kind of language."""
        states = self.states
        return [
            max(up for up in [0, *states.path(node)] if states.names[up] not in self._kinds)
            for node in range(len(states))
        ]

    def scores_for(self, folds: Ints) -> Floats:
        """Shape (1 + folds, cues): as `rates_for`, but the cues' `side_scores`."""
        return self._fold_scores if folds.any() else self._scores[None]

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


def state_rates(
    tree: Tree, states: Tree, effects: Floats, frequency: Floats, additive: bool
) -> Floats:
    """Shape (cues, states): exp(the effects on the path to each state), as in SAGE (paper 2.2).

    Unless `additive`, each state's are scaled so that it has as many cues as the background.
    A state takes the mean of the ideologies that were folded into it.
    """
    growth = np.exp(np.clip(effects[:, 1:] @ tree.subtrees[1:], -30, 30))
    if not additive:
        growth *= frequency.sum() / (frequency @ growth)
    members = membership(tree, states)
    return np.insert(growth @ (members / members.sum(axis=1, keepdims=True)).T, 0, 1, axis=1)


def side_scores(tree: Tree, states: Tree, effects: Floats, kinds: Collection[str]) -> Floats:
    """Shape (..., cues): the log of how much likelier each is at the last pole than at the first.

    A pole takes the mean of the ideologies below it, but for the `kinds`, which are no evidence
    for it. A cue that favours neither has 0, as all have where there are no poles.
    """
    if not states.poles:
        return np.zeros(effects.shape[:-1])
    sided = np.array([name not in kinds for name in tree.names])
    growth = np.exp(np.clip((effects * sided)[..., 1:] @ tree.subtrees[1:], -30, 30))
    low, high = (
        growth[..., tree.subtrees[tree.index(states.names[pole])]].mean(axis=-1)
        for pole in states.poles
    )
    scores: Floats = np.log(high / low)
    return np.where(np.abs(scores) > _LEAST_SCORE, scores, 0)
