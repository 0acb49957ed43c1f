"""From a lexicon's rates to the two layers of the default model."""

from collections.abc import Collection

import numpy as np

from cuelag.arrays import Floats
from cuelag.clip.anchored import Model
from cuelag.clip.prior import make_choices
from cuelag.tree import Tree

OFF_SUBJECT_RATE = 0.2
"""The cues of text that is off the subject, as a part of the background's. Fiction and manuals
have about a quarter of the references', which is nearer to this than to the background."""


def make_model(
    states: Tree,
    rates: Floats,
    frequency: Floats,
    cue_rate: float,
    kinds: Collection[str] = (),
    flat: bool = False,
) -> Model:
    """`rates` (cues, states) are as `Lexicon.rates`, and `cue_rate` is per 1,000 words.
    Further rows may follow, with other rates for the same cues.

    The ideologies that are `kinds` make the second layer, and the rest are sides. A state with no
    cues of its own is a copy of its parent, so it gets no time. If `flat`, the prior has no tree.
    """
    cues = len(frequency)
    logs, nodes = np.log(rates[:cues]), range(len(states))
    distinct = np.abs(logs - logs[:, np.maximum(states.parents, 0)]).max(axis=0) > 1e-6
    is_kind = np.array([name in kinds for name in states.names])
    is_side = distinct & ~is_kind
    is_side[0] = True
    sides, own_kinds = np.flatnonzero(is_side), np.flatnonzero(distinct & is_kind)
    side_rates = np.column_stack([rates[:, sides], np.full(len(rates), OFF_SUBJECT_RATE)])
    background = frequency / frequency.sum()

    side_of = np.array([max(up for up in [0, *states.path(n)] if is_side[up]) for n in nodes])
    growth = np.insert(rates[:, own_kinds] / rates[:, side_of[own_kinds]], 0, 1, axis=1)
    shown = np.tile(np.append(sides, 0)[:, None], len(own_kinds) + 1)
    shown[np.searchsorted(sides, side_of[own_kinds]), np.arange(len(own_kinds)) + 1] = own_kinds
    return Model(
        np.log(side_rates).astype(np.float32),
        cue_rate / 1000 * background @ side_rates[:cues],
        make_choices(states, is_side, flat),
        np.log(growth / (background @ growth[:cues])).astype(np.float32),
        shown,
    )
