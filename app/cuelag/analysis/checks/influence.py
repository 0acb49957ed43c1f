"""The cues, speeches and issues that do most to make a contrast."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cuelag.analysis.contrasts import Quantity, gradient
from cuelag.analysis.issues import Passages
from cuelag.arrays import Floats
from cuelag.lexicon.model import Lexicon
from cuelag.lexicon.repeats import freshness
from cuelag.results import Run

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


def issue_influence(run: Run, sides: Sequence[Side], passages: Passages, labels: int) -> Floats:
    """Shape (labels,): what the finding would lose with each issue, if the rest stayed the same."""
    found = np.zeros(labels)
    for side in sides:
        _, parts, shares = _weights(run, side)
        slope, (time, total) = gradient(run, side.quantity, parts @ shares), np.zeros((2, labels))
        for position in side.positions:
            result, own = run.documents[position], passages[passages["document"] == position]
            issue = own["issue"][np.searchsorted(own["start"], result.cues.start, "right") - 1]
            weight = 1.0 + result.cues.lag * (run.settings.weighting == "time")
            time += np.bincount(issue, weight, labels)
            total += np.bincount(issue, weight * (result.probabilities @ slope), labels)
        without = (total.sum() - total) / np.maximum(time.sum() - time, 1)
        found += side.sign * (total.sum() / max(time.sum(), 1) - without) * (time > 0)
    return found
