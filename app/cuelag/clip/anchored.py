"""The default model: emissions that are tied to the lexicon, and a level for each speech.

A group has a restart distribution π, and each of its documents its own, drawn from
Dirichlet(c · π). A state lasts until a restart. The background emits too, in two forms: text on
the lexicon's subjects that takes no side, and text that is off them and has few cues at all.

Those states are the *sides*. A second layer of the same form, and independent of the first, follows
the *kind* of language: that of one ideology's seeds, or none. Time goes to such an ideology where
its kind meets its parent's side. So a subject, such as taxes, cannot move a speaker to the side
whose seeds are about it.
"""

from bisect import bisect_right
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cuelag.arrays import Floats, Ints, bounds_of
from cuelag.clip.kernels import anchored as kernels
from cuelag.clip.kernels.filtering import Stretches, make_filter
from cuelag.clip.kernels.franchise import make_tables
from cuelag.clip.prior import Choices, draw_chances, one_choice
from cuelag.clip.rounds import Round, RoundDraws
from cuelag.clip.steps import Steps

CONCENTRATION = 3.0
"""c: a document is read as if it began with three stretches that are typical of its group."""
_MORE_REDRAWS = (5, 500)
"""Documents pin π, so a sweep redraws it once more from each of these numbers of them."""


class Model(NamedTuple):
    """A lexicon as the sampler reads it.

    In each side a cue arrives as a Poisson process, so both it and its lag are evidence.
    `side_rates` (cues, sides) is the log of each cue's rate over its rate in the background, and
    `totals` (sides,) is the rate of all cues together, per word. The last side is off the subject.
    `kind_rates` (cues, kinds) are such logs too, and all kinds have as many cues.
    `shown` (sides, kinds) is the state of the tree that gets each pair's time.
    """

    side_rates: Floats
    totals: Floats
    choices: Choices
    kind_rates: Floats
    shown: Ints


class Layer(NamedTuple):
    """One layer's prior, and its log likelihoods, of shape (steps, its states)."""

    choices: Choices
    logs: Floats


class LayerState(NamedTuple):
    """A layer between rounds: π, and each document's number of stretches in each state."""

    chances: Floats
    counts: Ints


def make_layers(model: Model, steps: Steps, cue: Ints, weight: Floats) -> tuple[Layer, Layer]:
    """The sides and the kinds.

    That a cue comes at all counts in full. Which `cue` it is counts for its `weight`, which is less
    for a repeat.
    """
    arrival = np.log(model.totals / model.totals[0]).astype(np.float32)
    sides = np.outer(steps.time.astype(np.float32), -model.totals.astype(np.float32))
    sides[steps.is_cue] += arrival + (model.side_rates[cue] - arrival) * weight[:, None]
    kinds = np.zeros((len(sides), model.kind_rates.shape[1]), np.float32)
    kinds[steps.is_cue] = model.kind_rates[cue] * weight[:, None]
    return Layer(model.choices, sides), Layer(one_choice(kinds.shape[1]), kinds)


@dataclass(frozen=True)
class AnchoredBlock:
    """One group. Its emissions are fixed, so it is sampled apart from all others.

    `stay` and `weight`, its part in the shares, are each step's. The tree has so many `states`.
    """

    layers: tuple[Layer, Layer]
    shown: Ints
    states: int
    steps: Steps
    stay: Floats
    weight: Floats
    concentration: float = CONCENTRATION

    @property
    def size(self) -> int:
        """The work of a sweep, in steps. A document and the group each cost some besides."""
        return (len(self.stay) + 50 * len(self.steps.bounds)) * min(2 * self.shown.shape[1], 5)

    def start(self, rng: np.random.Generator) -> tuple[LayerState, ...]:
        """A dispersed start: a draw from the prior, and documents that are open to any state."""
        states = []
        for choices, _ in self.layers:
            chances = draw_chances(choices, rng)
            counts = np.tile(chances > 0, (len(self.steps.bounds) - 1, 1)).astype(np.int64)
            states.append(LayerState(chances, counts))
        return tuple(states)

    def advance(
        self, state: tuple[LayerState, ...], plan: Round, rng: np.random.Generator
    ) -> tuple[tuple[LayerState, ...], list[RoundDraws], dict[str, Floats]]:
        """Make a round. There are no hyperparameters to return."""
        # Steps that no restart can part are one step, whose product would underflow in the filter.
        starts = np.flatnonzero(self.stay < 1)
        ends = np.append(starts, len(self.stay))
        group = kernels.Group(
            np.searchsorted(starts, self.steps.bounds),
            self.stay[starts].astype(np.float32),
            np.append(0.0, self.weight.cumsum())[ends],
            bounds_of(self.steps.is_cue)[ends],
        )
        sides, kinds = (
            self._chain(group, starts, *pair) for pair in zip(self.layers, state, strict=True)
        )
        cues, documents, states = group.cues[-1], len(group.bounds) - 1, self.states
        record = kernels.Record(
            np.zeros((plan.draws, states)),
            np.zeros((-(-plan.draws // plan.document_stride), documents, states), np.uint8),
            np.zeros((documents, states)),
            np.zeros((cues + 1, states), np.int32),
            np.zeros(cues + 1, np.int32),
            np.zeros(cues, np.uint8),
            np.zeros(states),
        )
        kernels.sweep(group, sides, kinds, self.shown, plan.thin, plan.document_stride, rng, record)
        follows = np.ones(cues + 1, np.bool_)
        follows[group.cues[group.bounds]] = False
        pairs = (record.path[:-1].astype(np.int64) * states + record.path[1:])[follows[1:-1]]
        draws = RoundDraws(
            record.shares.astype(np.float32),
            record.documents,
            record.time,
            record.changes[:-1].cumsum(axis=0, dtype=np.int32).astype(np.float32),
            record.restarts[:-1].astype(np.float32),
            record.path,
            np.bincount(pairs, minlength=states**2).reshape(states, states).astype(np.float64),
        )
        return tuple(LayerState(each.chances, each.counts) for each in (sides, kinds)), [draws], {}

    def _chain(
        self, group: kernels.Group, starts: Ints, layer: Layer, state: LayerState
    ) -> kernels.Chain:
        """A layer as the kernel reads it. It begins with one stretch a document, in state 0."""
        steps, (count, states) = len(starts), layer.logs.shape
        logs = layer.logs if steps == count else np.add.reduceat(layer.logs, starts)
        stretches = Stretches(
            np.arange(len(group.bounds)),
            np.zeros(steps, np.int64),
            np.resize(group.bounds, steps + 1),
            np.zeros(steps, np.int64),
        )
        redraws = 1 + bisect_right(_MORE_REDRAWS, len(group.bounds) - 1)
        fixed = (make_filter(logs, group.bounds), layer.choices, self.concentration, redraws)
        moving = (state.chances.copy(), state.counts.copy(), stretches)
        room = (np.empty((steps, states)), make_tables(steps, states), np.empty((2, states)))
        return kernels.Chain(*fixed, *moving, *room)
