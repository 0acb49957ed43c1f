"""From groups' cues and a lexicon to the blocks that the sampler takes."""

import hashlib
import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np

from cuelag.arrays import Ints, bounds_of
from cuelag.clip.anchored import AnchoredBlock, Model, make_layers
from cuelag.clip.paper.chain import PaperBlock
from cuelag.clip.paper.emissions import Informed
from cuelag.clip.paper.track import Observed, cue_times
from cuelag.clip.paper.walk import make_walk
from cuelag.clip.sampler import Block
from cuelag.clip.steps import make_steps
from cuelag.inference.emissions import make_model
from cuelag.lexicon.model import Lexicon
from cuelag.lexicon.repeats import freshness
from cuelag.lexicon.report import RESTART_RATE
from cuelag.results import CueSequence
from cuelag.settings import RunSettings
from cuelag.tree import Tree

_STEPS_A_STRETCH = 5
"""A long lag is cut so that a stretch of the mean length has at least this many steps."""
_SHORTEST_CUT = 20


@dataclass(frozen=True)
class GroupInput:
    """A group, with each of its documents' position in the run, id and cues."""

    index: int
    key: Mapping[str, str]
    documents: list[tuple[int, str, CueSequence]]

    @cached_property
    def sequences(self) -> list[CueSequence]:
        """The documents' cues."""
        return [sequence for _, _, sequence in self.documents]

    @cached_property
    def bounds(self) -> Ints:
        """Shape (documents + 1,): where each document starts among the group's cues."""
        return bounds_of([len(sequence.cue) for sequence in self.sequences])

    @cached_property
    def folds(self) -> Ints:
        """Shape (cues,): the documents' `folds`, end to end."""
        return np.concatenate([sequence.folds for sequence in self.sequences])

    @property
    def cue_count(self) -> int:
        """The number of cues in the group."""
        return int(self.bounds[-1])

    @property
    def word_count(self) -> int:
        """The number of words in the group."""
        return sum(sequence.word_count for sequence in self.sequences)

    @property
    def stream(self) -> int:
        """Names the group's random streams by its key, so other groups cannot change its draws."""
        name = json.dumps(sorted(self.key.items())).encode()
        return int.from_bytes(hashlib.sha256(name).digest()[:8])

    def joined(self, name: str) -> Any:
        """One of the documents' arrays, or their `final_lag`, end to end."""
        return np.hstack([getattr(sequence, name) for sequence in self.sequences])


def background_rate(lexicon: Lexicon, cues: int, time: int) -> float:
    """The background's cues in 1,000 words.

    If the references' is not known, the documents, with their `cues` and their `time` in lags,
    are taken to lie midway, on a log scale, between the background and the ideologies.
    """
    if lexicon.calibration and lexicon.calibration.words:
        rate = lexicon.frequency.sum() / lexicon.calibration.words
    else:
        denser = np.average(lexicon.rates[:, 1:].mean(axis=1), weights=lexicon.frequency)
        rate = cues / max(time, cues) / np.sqrt(denser)
    return float(np.clip(float(f"{1000 * rate:.4g}"), 1e-6, 1e6))


def anchored_block(
    model: Model,
    states: Tree,
    restart_rate: float,
    settings: RunSettings,
    members: Sequence[GroupInput],
    cues: int = 0,
) -> AnchoredBlock:
    """A group under the default model, whose rows may repeat so many `cues` for each fold."""
    (member,) = members
    longest = max(1 / (_STEPS_A_STRETCH * restart_rate + 1e-9), _SHORTEST_CUT)
    steps = make_steps(member.bounds, member.joined("lag"), member.joined("final_lag"), longest)
    rows = member.joined("cue") + member.folds.astype(np.int64) * cues
    layers = make_layers(model, steps, rows, freshness(member.joined("echo")))
    rate = {"mix": 1.0, "nores": 0.0}.get(settings.transitions, restart_rate)
    stay = steps.stay(rate, by_lag=settings.transitions != "hmm")
    # Where no time passes at all, the cues count alike.
    weight = (
        steps.time + 1e-6 * steps.is_cue if settings.weighting == "time" else steps.is_cue * 1.0
    )
    return AnchoredBlock(layers, model.shown, len(states), steps, stay, weight)


def _paper_block(lexicon: Lexicon, settings: RunSettings, members: Sequence[GroupInput]) -> Block:
    groups = []
    for member in members:
        lag = member.joined("lag")
        time = cue_times(member.bounds, lag, member.joined("final_lag"))
        weight = time if settings.weighting == "time" else np.ones(len(lag))
        groups.append(Observed(member.bounds, member.joined("cue"), lag, weight))
    walk = make_walk(lexicon.states, full=settings.transitions == "hmm")
    emissions = Informed(lexicon.listed, tuple(group.cue for group in groups))
    sampled = {"step_prior", "emission_priors"}
    if settings.transitions == "clip":
        sampled.add("restart_rate")
    rate = float(settings.transitions == "mix")
    return PaperBlock(walk, tuple(groups), emissions, 1.0, rate, frozenset(sampled))


def block_maker(
    lexicon: Lexicon, settings: RunSettings, folds: Ints
) -> Callable[[Sequence[GroupInput]], Block]:
    """A function from the groups of a block, which have these `folds`, to the block.

    `settings.cue_rate` must be explicit.
    """
    if settings.emissions == "paper":
        return partial(_paper_block, lexicon, settings)
    assert settings.cue_rate
    flat = settings.transitions == "hmm"
    kinds = lexicon.calibration.kinds if lexicon.calibration else ()
    rates = np.concatenate(list(lexicon.rates_for(folds)))
    model = make_model(lexicon.states, rates, lexicon.frequency, settings.cue_rate, kinds, flat)
    rate = lexicon.calibration.restart_rate if lexicon.calibration else RESTART_RATE
    return partial(anchored_block, model, lexicon.states, rate, settings, cues=len(lexicon.cues))
