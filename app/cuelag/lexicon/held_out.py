"""What a lexicon keeps so that it need not read its own references as if they were new.

A text that taught the lexicon its cues would be read far more surely than any other. So the
lexicon keeps fingerprints of its references, and the weights that it learned without each fold.
"""

import base64
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from cuelag.arrays import Floats, Ints, owners_of

FOLDS = 5
_STEP = 0.025
"""A fold's weight is kept as its distance from the lexicon's, in a byte of these steps."""
_LEAST_WORDS = 100
"""Less than this of a longer text is a quotation or a formula, and changes nothing."""


class _Arrays(NamedTuple):
    prints: Ints
    cues: Ints
    folds: Ints
    steps: Ints


@dataclass(frozen=True)
class HeldOut:
    """`prints` counts the fingerprints, which are of one run of words in `every`.

    `names` are the ideologies that labels taught. `packed` holds, in base 64, the fingerprints,
    a key for each cue, each fingerprint's fold, and the cues' steps (cues, folds, names).
    """

    names: tuple[str, ...]
    every: int
    prints: int
    packed: str = field(repr=False)

    def __post_init__(self) -> None:
        rest = len(self.packed) * 3 // 4 - self.packed[-2:].count("=") - 5 * self.prints
        whole = rest >= 0 and not rest % (4 + FOLDS * len(self.names))
        if not (whole and self.prints >= 0 and self.every > 0 and self.every.bit_count() == 1):
            raise ValueError("the fingerprints are damaged")

    @classmethod
    def of(
        cls,
        every: int,
        prints: Ints,
        folds: Ints,
        names: tuple[str, ...],
        keys: Sequence[int],
        changes: Floats,
    ) -> "HeldOut":
        """`changes` (cues, folds, names) are the folds' weights less the lexicon's.

        A fingerprint that occurs twice keeps its first fold, where its text was counted.
        """
        prints, first = np.unique(prints, return_index=True)
        steps = np.clip(np.round(changes / _STEP), -127, 127).astype(np.int8)
        parts = (prints.astype("<u4"), np.array(keys, "<u4"), folds[first].astype(np.uint8), steps)
        packed = base64.b64encode(b"".join(part.tobytes() for part in parts))
        return cls(names, every, len(prints), packed.decode())

    @cached_property
    def _arrays(self) -> _Arrays:
        data = np.frombuffer(base64.b64decode(self.packed), np.uint8)
        cues = (len(data) - 5 * self.prints) // (4 + FOLDS * len(self.names))
        prints, keys, folds, steps = np.split(
            data, np.cumsum([4 * self.prints, 4 * cues, self.prints])
        )
        shaped = steps.view(np.int8).reshape(cues, FOLDS, len(self.names))
        return _Arrays(prints.view("<u4"), keys.view("<u4"), folds % FOLDS, shaped)

    def changes(self, keys: Sequence[int]) -> Floats:
        """Shape (cues, folds, names). A cue that was added or edited has its own weights in all."""
        known = {key: at for at, key in enumerate(self._arrays.cues.tolist())}
        steps = np.pad(self._arrays.steps, ((0, 1), (0, 0), (0, 0)))
        return steps[[known.get(key, -1) for key in keys]] * _STEP

    def find(self, first: Ints, prints: Ints, bounds: Ints) -> tuple[Ints, Ints]:
        """Cut documents into stretches, given their `fingerprints` and their tokens' `bounds`.

        Returns where each starts, and 1 + the fold that it was in, or 0 if it is new.
        """
        owner = np.searchsorted(bounds, first, "right") - 1
        known, folds = (np.append(each, 0) for each in (self._arrays.prints, self._arrays.folds))
        at = np.searchsorted(self._arrays.prints, prints)
        fold = np.where((known[at] == prints) & (at < self.prints), folds[at] + 1, 0)
        # One fingerprint that differs from those on both sides of it is a formula, or a slip.
        opens, closes = np.diff(owner, prepend=-1) != 0, np.diff(owner, append=-1) != 0
        before, after = np.roll(fold, 1), np.roll(fold, -1)
        before, after = np.where(opens, after, before), np.where(closes, before, after)
        fold = np.where((before == after) & ~(opens & closes), before, fold)
        starts = np.where(opens, bounds[owner], (first + np.roll(first, 1)) // 2)
        starts, at = np.unique(np.append(starts, bounds[:-1]), return_index=True)
        fold = np.append(fold, 0 * bounds[1:])[at]
        owner = owners_of(np.searchsorted(starts, np.append(bounds[:-1], bounds[-1] + 1)))
        seen = np.bincount(owner, np.diff(starts, append=bounds[-1]) * (fold > 0), len(bounds) - 1)
        return starts, fold * (seen >= np.minimum(_LEAST_WORDS, np.diff(bounds) / 2))[owner]


def cue_key(term: str, weights: Mapping[str, float]) -> int:
    """Tells a cue from the others, and from itself once it has been edited."""
    named = sorted((name, float(weight)) for name, weight in weights.items())
    return zlib.crc32(ascii((term, named)).encode())
