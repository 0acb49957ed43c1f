"""The one speech, or the one cue, that makes most of a difference between groups.

This is worked out from what the run has stored, and takes no sampling. `robustness` drops such
speeches and cues, and runs again.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from cuelag.analysis.contrasts import Quantity, contrast, gradient, is_position, pool, select
from cuelag.analysis.wording import is_clear
from cuelag.arrays import Floats, Ints
from cuelag.results import GroupedRun, GroupResult, RunOutline

MOST = 0.5


@dataclass(frozen=True)
class Carrier:
    """A speech makes this `part` of the difference, and a cue this part of the evidence for it.

    `index` is a speech's position in the run, or a cue's in the lexicon.
    """

    kind: Literal["speech", "cue"]
    index: int
    part: float


def find_carriers(run: GroupedRun, first: Quantity, second: Quantity) -> list[Carrier]:
    """What carries a contrast. A difference that could be chance has nothing to be carried."""
    if not is_clear(contrast(run, first, second)):
        return []
    return carriers_of(run, [(side, select(run, side.groups)) for side in (first, second)])


def carriers_of(
    run: RunOutline, sides: Sequence[tuple[Quantity, Sequence[GroupResult]]]
) -> list[Carrier]:
    """As `find_carriers`, for two quantities with their groups."""
    if not all("speeches" in group.evidence for _, groups in sides for group in groups):
        return []  # The run is older than this evidence.
    totals = [sum(g.evidence["speech_time"].sum(axis=0, dtype=float) for g in s) for _, s in sides]
    means = [total / total.sum() for total in map(np.asarray, totals)]
    slopes = [gradient(run, side[0], mean) for side, mean in zip(sides, means, strict=True)]
    first, second = (pool(run, *side)[0] for side in sides)
    difference = first - second
    if is_position(run, sides[0][0].share):  # Its slope is the lean's, without the poles' scale.
        difference = means[0] @ slopes[0] - means[1] @ slopes[1]
    groups = [some for _, some in sides]
    speech, loss = _difference(*map(_speech_losses, groups, slopes))
    found = [
        Carrier("speech", speech[at], loss[at] / difference) for at in _greatest(loss * difference)
    ]
    if all("weight" in group.evidence for some in groups for group in some):
        cue, pull = _difference(*map(_cue_pulls, groups, slopes, [np.mean(means, axis=0)] * 2))
        pull = pull * np.sign(difference)
        # Where pulls both ways nearly cancel, any one cue would seem to be the whole of their sum.
        whole = max(pull.sum(), pull.clip(0).sum() / 2)
        found += [Carrier("cue", cue[at], pull[at] / whole) for at in _greatest(pull)]
    return [replace(c, part=round(min(float(c.part), 1), 2)) for c in found if c.part >= MOST]


def _greatest(values: Floats) -> list[int]:
    """The place of the greatest, if it is above 0."""
    return [int(values.argmax())] if values.max(initial=0) > 0 else []


def _difference(
    first: tuple[Ints, Floats], second: tuple[Ints, Floats]
) -> tuple[list[int], Floats]:
    """The sum of the first side's values less the second's, for each speech or cue."""
    index, which = np.unique(np.append(first[0], second[0]), return_inverse=True)
    return index.tolist(), np.bincount(which, np.append(first[1], -second[1]), len(index)) * 1.0


def _joined(groups: Sequence[GroupResult], name: str) -> Any:
    return np.concatenate([group.evidence[name] for group in groups])


def _speech_losses(groups: Sequence[GroupResult], slope: Floats) -> tuple[Ints, Floats]:
    """What a side would lose without each speech, if the others stayed as they are."""
    time = _joined(groups, "speech_time").astype(float)
    rest = time.sum(axis=0) - time
    others = rest.sum(axis=1) > 1e-6 * time.sum()
    without = rest[others] / rest[others].sum(axis=1, keepdims=True)
    return _joined(groups, "speeches")[others], (time.sum(axis=0) / time.sum() - without) @ slope


def _cue_pulls(groups: Sequence[GroupResult], slope: Floats, mean: Floats) -> tuple[Ints, Floats]:
    """The evidence that each cue gives for a greater quantity, per word.

    A use gives the covariance of the quantity with its log rate, over states with these shares.
    """
    pulls = np.log(_joined(groups, "likelihood")) @ (mean * (slope - mean @ slope))
    words = sum(group.word_count for group in groups)
    return _joined(groups, "cue"), pulls * _joined(groups, "weight") / words
