"""Documents as the steps of a chain: their cues, and empty steps within their long lags.

A state may change at any step. Without the empty ones, a thousand words with no cue would take
the state of the cues at their ends.
"""

from dataclasses import dataclass

import numpy as np

from cuelag.arrays import Flags, Floats, Ints, bounds_of, owners_of


@dataclass(frozen=True)
class Steps:
    """`bounds` has shape (documents + 1,), and the rest (steps,). Every document has a step.

    `lag` counts the words since the step before. `time` is half of that and half of the next lag
    (paper 3.3.3); a document's first and last steps take the whole of its ends.
    """

    bounds: Ints
    is_cue: Flags
    lag: Floats
    time: Floats

    def stay(self, restart_rate: float, by_lag: bool = True) -> Floats:
        """The chance of no restart before each step: (1 − ρ)^(lag + 1) (paper 3.3.1).

        Unless `by_lag`, every step has the chance that the mean lag would give.
        """
        words = self.lag + self.is_cue
        stay = (1.0 - restart_rate) ** (words if by_lag else np.full(len(words), words.mean()))
        stay[self.bounds[:-1]] = 0
        return stay


def make_steps(bounds: Ints, lag: Ints, final_lag: Ints, longest_lag: float) -> Steps:
    """Cut each lag into equal parts of at most `longest_lag` words.

    `bounds` (documents + 1,) divides the cues, each with the `lag` before it, among the documents.
    """
    gap = np.insert(lag, bounds[1:], final_lag)
    is_final = np.insert(np.zeros(len(lag), np.bool_), bounds[1:], True)
    parts = np.maximum(np.ceil(gap / longest_lag), 1).astype(np.int64)
    parts[is_final] += np.diff(bounds) == 0
    # Each part ends at a step, but for the part that ends a document.
    part_bounds, gap_of = bounds_of(parts), owners_of(bounds_of(parts))
    words, ends_gap = (gap / parts)[gap_of], np.diff(gap_of, append=-1) != 0
    ends_document = ends_gap & is_final[gap_of]
    before = np.where(np.roll(ends_document, 1), words, words / 2)
    after = np.roll(np.where(ends_document, words, words / 2), -1)
    kept = ~ends_document
    step_bounds = np.append(0, part_bounds[1:][is_final]) - np.arange(len(bounds))
    return Steps(step_bounds, ends_gap[kept], words[kept], (before + after)[kept])
