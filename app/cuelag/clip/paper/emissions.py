"""The paper's emissions, ψ (3.3.2 and 3.3.3).

They give, for every group of a block, likelihoods of shape (cues, states) with a largest entry of
1 in each row.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cuelag.arrays import Flags, Floats, Ints
from cuelag.clip.paper.slicing import draw_emission_priors
from cuelag.clip.paper.walk import log_gamma_draws
from cuelag.kernels import kernel


@kernel
def _normalised(log_weights: Floats) -> Floats:
    """Make each column a distribution, and then scale each row to a largest entry of 1."""
    rows, states = log_weights.shape
    logs, table = np.empty(states), np.empty((rows, states), np.float32)
    for state in range(states):
        largest, summed = -np.inf, 0.0
        for row in range(rows):
            largest = max(largest, log_weights[row, state])
        for row in range(rows):
            summed += np.exp(log_weights[row, state] - largest)
        logs[state] = largest + np.log(summed)
    for row in range(rows):
        largest = -np.inf
        for state in range(states):
            largest = max(largest, log_weights[row, state] - logs[state])
        for state in range(states):
            table[row, state] = np.exp(max(log_weights[row, state] - logs[state] - largest, -50))
    return table


@dataclass(frozen=True)
class Informed:
    """The paper's emissions, learned from the speeches under its informed Dirichlet prior.

    `listed` has shape (lexicon's cues, states) and marks L(i). `cues` holds each group's cues.
    """

    listed: Flags
    cues: tuple[Ints, ...]

    @cached_property
    def _used(self) -> tuple[Flags, list[Ints]]:
        """The rows of `listed` for the cues that occur, and each group's cues among those."""
        used = np.unique(np.concatenate(self.cues))
        return self.listed[used], [np.searchsorted(used, cue) for cue in self.cues]

    @cached_property
    def _sizes(self) -> tuple[Ints, Ints]:
        return self.listed.sum(axis=0), (~self.listed).sum(axis=0)

    def _counts(self, paths: list[Ints]) -> Ints:
        listed, cues = self._used
        cells = np.concatenate(cues) * listed.shape[1] + np.concatenate(paths)
        return np.bincount(cells, minlength=listed.size).reshape(listed.shape)

    def _dirichlet(self, counts: Floats | Ints, priors: tuple[float, float]) -> Floats:
        """ψ's posterior parameters. The last row lumps together the cues that never occur."""
        listed, _ = self._used
        unused = (self._sizes[0] - listed.sum(axis=0), self._sizes[1] - (~listed).sum(axis=0))
        rest = unused[0] * priors[0] + unused[1] * priors[1]
        return np.vstack([np.where(listed, *priors) + counts, np.maximum(rest, 1e-9)])

    def _likelihoods(self, log_weights: Floats) -> list[Floats]:
        table = _normalised(log_weights)
        return [table.take(cue, axis=0) for cue in self._used[1]]

    def at_start(self) -> list[Floats]:
        """Chains start from the lexicon, with each cue ten times likelier where it is listed."""
        return self._likelihoods(np.log(self._dirichlet(np.zeros(1), (10.0, 1.0))))

    def draw(
        self, paths: list[Ints], priors: tuple[float, float], rng: np.random.Generator
    ) -> list[Floats]:
        """ψ given the states. `priors` are β_cue and β_def."""
        return self._likelihoods(log_gamma_draws(self._dirichlet(self._counts(paths), priors), rng))

    def draw_priors(
        self, paths: list[Ints], priors: tuple[float, float], rng: np.random.Generator
    ) -> tuple[float, float]:
        """β_cue and β_def given the states."""
        return draw_emission_priors(priors, self._counts(paths), self._used[0], self._sizes, rng)

    def expected(self, probabilities: list[Floats], priors: tuple[float, float]) -> list[Floats]:
        """The mean of ψ, given each cue's state probabilities."""
        counts = np.zeros(self._used[0].shape)
        np.add.at(counts, np.concatenate(self._used[1]), np.concatenate(probabilities))
        return self._likelihoods(np.log(self._dirichlet(counts, priors)))
