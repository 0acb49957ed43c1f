"""The generative story of the paper's CLIP (3.3), for tests and for trying out study designs."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cuelag.arrays import Flags, Floats, Ints, bounds_of
from cuelag.clip.paper.track import Observed, cue_times


@dataclass(frozen=True)
class Simulated:
    """Speeches with their true `states` and `restarts`, of shape (cues,). States omit the root."""

    observed: Observed
    final_lags: Ints
    states: Ints
    restarts: Flags

    def shares(self, states: int) -> Floats:
        """Shape (states,): the true share of time in each."""
        weight = self.observed.weight
        return np.bincount(self.states, weight, states) / weight.sum()


def simulate(
    moves: Floats,
    emissions: Floats,
    restart_rate: float,
    lag_rate: float,
    lengths: Sequence[int],
    rng: np.random.Generator,
) -> Simulated:
    """Draw a speech with each of `lengths` cues.

    `moves` has shape (states + 1, states), as from `transition_matrix`. `emissions`, ψ, has shape
    (lexicon's cues, states). Lags are Poisson with the mean `lag_rate`, ν.
    """
    bounds = bounds_of(lengths)
    count = bounds[-1]
    lag, final_lags = rng.poisson(lag_rate, count), rng.poisson(lag_rate, len(lengths))
    cue, states = np.zeros((2, count), np.int64)
    observed = Observed(bounds, cue, lag, cue_times(bounds, lag, final_lags))
    restarts = rng.random(count) >= observed.stay(restart_rate)
    for at in range(count):
        states[at] = rng.choice(moves.shape[1], p=moves[0 if restarts[at] else states[at - 1] + 1])
    for state in np.unique(states):
        cue[states == state] = rng.choice(
            len(emissions), (states == state).sum(), p=emissions[:, state]
        )
    return Simulated(observed, final_lags, states, restarts)
