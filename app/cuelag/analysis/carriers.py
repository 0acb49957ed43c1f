"""The one speech, or the one cue, that makes most of a difference between groups.

This is worked out from what the run has stored, and takes no sampling. `robustness` drops such
speeches and cues, and runs again.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from cuelag.analysis.contrasts import Quantity, contrast, gradient, select
from cuelag.analysis.wording import is_clear
from cuelag.arrays import Floats, Ints
from cuelag.results import GroupedRun, GroupResult, RunOutline

MOST = 0.5


@dataclass(frozen=True)
class Carrier:
    """Without it, about this `part` of the difference would go.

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
    first, second = (_losses(run, *side) for side in sides)
    difference, found = first[0] - second[0], []
    kinds: Sequence[Literal["speech", "cue"]] = ("speech", "cue")
    for kind, (these, one), (those, other) in zip(kinds, first[1:], second[1:], strict=True):
        index, which = np.unique(np.append(these, those), return_inverse=True)
        part = np.bincount(which, np.append(one, -other), len(index)) / (difference or np.inf)
        if part.max(initial=0) >= MOST:
            found.append(Carrier(kind, int(index[part.argmax()]), round(min(part.max(), 1.0), 2)))
    return found


def _losses(
    run: RunOutline, quantity: Quantity, groups: Sequence[GroupResult]
) -> tuple[float, tuple[Ints, Floats], tuple[Ints, Floats]]:
    """A side's value, and its speeches and its cues with what it would lose without each.

    A speech's is exact, if the others stay as they are. A cue's is to first order: the covariance
    of the group's draws, times the log likelihood that its uses add to each state.
    """
    speeches, time = (
        np.concatenate([group.evidence[name] for group in groups])
        for name in ("speeches", "speech_time")
    )
    whole = time.sum(axis=0, dtype=np.float64)
    mean = whole / whole.sum()
    slope = gradient(run, quantity, mean)
    rest = whole - time
    others = rest.sum(axis=1) > 1e-6 * whole.sum()
    by_speech = (mean - rest[others] / rest[others].sum(axis=1, keepdims=True)) @ slope
    cues, by_cue = [np.zeros(0, np.int32)], [np.zeros(0)]
    for group in groups:
        if "weight" in group.evidence:
            moves = np.cov(group.draws["raw"].reshape(-1, len(mean)).T) @ slope
            logs = np.log(group.evidence["likelihood"]) * group.evidence["weight"][:, None]
            cues.append(group.evidence["cue"])
            by_cue.append(logs @ moves * group.weight / whole.sum())
    value = mean @ slope
    if quantity.time == "remaining":  # Its slope leaves out its level.
        value = (mean @ gradient(run, Quantity(quantity.share), mean)) / max(1 - mean[0], 1e-6)
    return float(value), (speeches[others], by_speech), (np.hstack(cues), np.hstack(by_cue))
