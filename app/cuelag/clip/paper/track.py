"""A group's cues, laid out in vector lanes.

The first cue of a document is a restart, so documents can follow each other in one lane.
"""

import heapq
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from cuelag.arrays import Flags, Floats, Ints, owners_of, ranges
from cuelag.clip.kernels.lanes import WIDTH, empty_lanes
from cuelag.kernels import kernel

# Floors on probabilities keep float32 clear of denormal numbers, which are very slow.
LIKELIHOOD_FLOOR = 1e-10
_STAY_FLOOR = 1e-7
_SHORTEST_PIECE = 48


class Track(NamedTuple):
    """What the kernels read. A lane's unused end has flat likelihoods and no weight.

    `likelihood` has shape (steps, states, WIDTH). `stay`, the chance of no restart before a cue,
    and `weight`, its part of the group's time, have shape (steps, WIDTH).
    """

    likelihood: Floats
    stay: Floats
    weight: Floats


def cue_times(bounds: Ints, lag: Ints, final_lag: Ints) -> Floats:
    """Each cue's time: half the lag before it and half the lag after (paper 3.3.3).

    Where no time passes at all, the cues count alike.
    """
    after, found = np.roll(lag, -1), np.diff(bounds) > 0
    after[bounds[1:][found] - 1] = final_lag[found]
    time = (lag + after) / 2
    return time if time.any() else np.ones(len(lag))


@dataclass(frozen=True)
class Observed:
    """A group's documents, end to end. `bounds` has shape (documents + 1,); the rest (cues,).

    `lag` is the one before each cue, and `weight` is the cue's time.
    """

    bounds: Ints
    cue: Ints
    lag: Ints
    weight: Floats

    @cached_property
    def places(self) -> tuple[Ints, Ints]:
        """Each cue's step and lane. The longest documents are placed first."""
        lengths = np.diff(self.bounds)
        filled = [(0, lane) for lane in range(WIDTH)]
        first, lanes = np.zeros((2, len(lengths)), np.int64)
        for document in np.argsort(-lengths, kind="stable"):
            first[document], lanes[document] = step, lane = filled[0]
            heapq.heapreplace(filled, (step + int(lengths[document]), lane))
        return ranges(first, first + lengths), np.repeat(lanes, lengths)

    @cached_property
    def follows(self) -> Flags:
        """Which cues are not the first of their documents."""
        return np.diff(owners_of(self.bounds), prepend=-1) == 0

    @cached_property
    def evened(self) -> "Observed":
        """These cues with long documents cut up to fill the lanes, or `self` if that gains little.

        Each cut forces a restart, so this is only an approximation.
        """
        piece = max(-(-len(self.cue) // WIDTH), _SHORTEST_PIECE)
        if self.places[0].max() < 1.4 * piece:
            return self
        # One cut at the end of each lane, besides the documents' own beginnings.
        cut = replace(self, bounds=np.union1d(self.bounds, np.arange(0, len(self.cue), piece)))
        lane, step = np.divmod(np.arange(len(self.cue)), piece)
        vars(cut)["places"] = step, lane
        return cut

    def stay(self, restart_rate: float) -> Floats:
        """The chance of no restart before each cue: (1 − ρ)^(lag + 1) (paper 3.3.1)."""
        return (1.0 - restart_rate) ** (self.lag + 1.0) * self.follows

    def pack(self, values: Floats, filler: float = 0.0, floor: float = 0.0) -> Floats:
        """From shape (cues, ...) to (steps, ..., WIDTH), with no value under `floor`."""
        packed = empty_lanes(self._steps, *values.shape[1:])
        packed.fill(filler)
        rows = np.ascontiguousarray(values, np.float32).reshape(len(values), -1)
        _scatter(rows, *self.places, floor, packed.reshape(self._steps, -1, WIDTH))
        return packed

    def unpack(self, packed: Floats) -> Floats:
        """The inverse of `pack`."""
        rows = _gather(packed.reshape(self._steps, -1, WIDTH), *self.places)
        return rows.reshape(len(rows), *packed.shape[1:-1])

    @cached_property
    def _steps(self) -> int:
        return int(self.places[0].max()) + 1

    @cached_property
    def _packed_weight(self) -> Floats:
        return self.pack(self.weight / self.weight.sum())

    def track(self, likelihood: Floats, restart_rate: float) -> Track:
        """`likelihood` has shape (cues, states), and a largest entry of 1 in each row."""
        stay = self.stay(restart_rate)
        packed = self.pack(likelihood, 1.0, LIKELIHOOD_FLOOR)
        return Track(packed, self.pack(stay * (stay > _STAY_FLOOR)), self._packed_weight)


@kernel
def _scatter(rows: Floats, step: Ints, lane: Ints, floor: float, packed: Floats) -> None:
    for cue in range(len(rows)):
        for column in range(rows.shape[1]):
            packed[step[cue], column, lane[cue]] = max(rows[cue, column], floor)


@kernel
def _gather(packed: Floats, step: Ints, lane: Ints) -> Floats:
    rows = np.empty((len(step), packed.shape[1]), np.float32)
    for cue in range(len(rows)):
        for column in range(rows.shape[1]):
            rows[cue, column] = packed[step[cue], column, lane[cue]]
    return rows
