"""The cues and speeches that do most to make a contrast, and a run's input without them."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from cuelag.analysis.contrasts import Quantity, gradient
from cuelag.arrays import Floats
from cuelag.lexicon.model import Lexicon
from cuelag.lexicon.repeats import freshness
from cuelag.results import CueSequence, Run

_DOUBT = 0.02
"""Added to each use's chances, or a cue that settles its passages would seem to do nothing."""


@dataclass(frozen=True)
class Side:
    """A quantity, and the positions of its documents. Its `sign` is its part in the finding."""

    quantity: Quantity
    positions: Sequence[int]
    sign: float


def _weights(run: Run, side: Side) -> tuple[list[int], Floats, Floats]:
    """The documents that have shares, their parts of the side, and those shares."""
    told = [(at, d) for at in side.positions if (d := run.documents[at]).shares is not None]
    by_time = run.settings.weighting == "time"
    sizes = np.array([d.cues.word_count if by_time else len(d.cues.cue) for _, d in told], float)
    return [at for at, _ in told], sizes / sizes.sum(), np.array([d.shares for _, d in told])


def speech_influence(run: Run, sides: Sequence[Side]) -> dict[int, float]:
    """How much the finding would lose with each document, if the others' shares stayed the same."""
    found: dict[int, float] = {}
    for side in sides:
        positions, parts, shares = _weights(run, side)
        mean = parts @ shares
        excess = (shares - mean) @ gradient(run, side.quantity, mean)
        losses = side.sign * excess * parts / np.maximum(1 - parts, 1e-9)
        for position, loss in zip(positions, losses.tolist(), strict=True):
            found[position] = found.get(position, 0) + loss
    return found


def cue_influence(run: Run, lexicon: Lexicon, sides: Sequence[Side]) -> Floats:
    """Shape (cues,): about how much the finding would lose with each cue, on some scale.

    To first order, a use moves the quantity by its covariance with the cue's log rate, over the
    states that the use may be in. A kind of language counts only against its own side.
    """
    states, logs = lexicon.states, np.log(lexicon.rates).astype(np.float32)
    side_of = lexicon.sides
    same_side = np.equal.outer(side_of, side_of)
    found = np.zeros(len(lexicon.cues))
    for side in sides:
        _, parts, shares = _weights(run, side)
        slope = gradient(run, side.quantity, parts @ shares)
        results = [run.documents[at] for at in side.positions]
        words = sum(result.cues.word_count for result in results)
        for result in results:
            chances = (1 - _DOUBT) * result.probabilities + _DOUBT / len(states)
            own = logs[result.cues.cue]
            of_side = own[:, side_of]
            between = chances * (slope - (chances @ slope)[:, None]) * of_side
            others = 1 - chances / (chances @ same_side)
            within = chances * others * (slope - slope[side_of]) * (own - of_side)
            moves = (between + within).sum(axis=1) * freshness(result.cues.echo)
            np.add.at(found, result.cues.cue, side.sign * moves / words)
    return found


def without_cues(
    lexicon: Lexicon, sequences: Mapping[int, CueSequence], dropped: Collection[int]
) -> tuple[Lexicon, dict[int, CueSequence], float]:
    """The lexicon and the documents if these cues were none, and the part of the cues that is left.

    The cues keep their numbers, but no state expects them, and their words join the lags.
    """
    is_dropped = np.isin(np.arange(len(lexicon.cues)), list(dropped))
    frequency = np.where(is_dropped, 0, lexicon.frequency)
    pairs = zip(lexicon.cues, frequency.tolist(), strict=True)
    reduced = replace(lexicon, cues=tuple(replace(cue, frequency=f) for cue, f in pairs))
    words = np.array([cue.term.count("_") + 1 for cue in lexicon.cues]) * is_dropped

    def shortened(old: CueSequence) -> CueSequence:
        kept = ~is_dropped[old.cue]
        passed = np.cumsum(np.append(old.lag + words[old.cue], old.final_lag))
        lag = np.diff(passed[np.append(kept, True)], prepend=0).astype(np.int32)
        arrays = {name: getattr(old, name)[kept] for name in ("cue", "start", "end", "echo")}
        arrays["fold"] = None if old.fold is None else old.fold[kept]
        return replace(old, **arrays, lag=lag[:-1], final_lag=int(lag[-1]))

    left = float(frequency.sum() / lexicon.frequency.sum())
    return reduced, {at: shortened(sequence) for at, sequence in sequences.items()}, left
