"""A round of sweeps, and what it yields. Both models are sampled a round at a time.

A round is a pure function of a chain's state and a random stream. So rounds can run on any thread,
and always give the same draws.
"""

from typing import NamedTuple

from cuelag.arrays import Floats, Ints

DOCUMENT_DRAWS = 50
"""How many of a round's draws keep each document's shares, for the documents' intervals."""
WHOLE = 255
"""Those shares are kept as bytes, since a corpus may have a million documents."""


class Round(NamedTuple):
    """How many sweeps to make, and how often to keep a draw and to slice-sample α, β and ρ.

    A round of warm-up tunes the paper's step size at the rate `adapt`, and may `refit` its metric.
    """

    sweeps: int
    thin: int = 1
    slice_every: int = 1
    adapt: float = 0.0
    refit: bool = False

    @property
    def draws(self) -> int:
        """How many draws the round keeps."""
        return self.sweeps // self.thin

    @property
    def document_stride(self) -> int:
        """The documents' shares are kept for every so many draws."""
        return max(self.draws // DOCUMENT_DRAWS, 1)


class RoundDraws(NamedTuple):
    """One chain's draws for one group. State 0 is the background.

    `shares` has shape (draws, states), and `documents` (some draws, documents, states). Summed
    over the draws are each document's `time` (documents, states), and each cue's `states`
    (cues, states) and `restarts` (cues,). `path` (cues,) is the last draw's. `moves`
    (states, states) has rows in proportion to the chance of each next state.
    """

    shares: Floats
    documents: Ints
    time: Floats
    states: Floats
    restarts: Floats
    path: Ints
    moves: Floats
