"""What a lexicon remembers of its references: their years, their fingerprints and their folds."""

from collections.abc import Sequence

import numpy as np

from cuelag.arrays import Flags, Ints
from cuelag.learning.held_out.calibration import Reader
from cuelag.learning.references import References
from cuelag.lexicon.held_out import HeldOut, cue_key
from cuelag.lexicon.model import Lexicon

_OUTLYING = 0.01
"""So much of the text, at each end, may be from other years: stray dates are often wrong."""


def reference_years(references: References, used: Flags) -> tuple[int, int] | None:
    """The first and last year of the documents that are `used`, if most of their text is dated."""
    year, words = references.year, np.diff(references.tokens.bounds) * used
    if 2 * words @ (year > 0) <= words.sum():
        return None
    ends = [_OUTLYING, 1 - _OUTLYING]
    first, last = np.quantile(year, ends, method="inverted_cdf", weights=words * (year > 0))
    return int(first), int(last)


def hold_out(reader: Reader, lexicon: Lexicon, names: Sequence[str]) -> HeldOut:
    """The labelled passages' fingerprints, and these ideologies' weights without each fold."""
    references, columns = reader.references, [lexicon.tree.index(name) for name in names]
    every, first, prints = references.fingerprints
    passage: Ints = np.searchsorted(references.passages.bounds, first, "right") - 1
    used, changes = reader.node[passage] >= 0, []
    for terms, effects, _ in reader.models:
        rows = {term: row for row, term in enumerate(terms)}
        weights = np.pad(effects, ((0, 1), (0, 0)))[[rows.get(c.term, -1) for c in lexicon.cues]]
        changes.append((weights - lexicon.effects)[:, columns])
    keys = [cue_key(cue.term, cue.weights) for cue in lexicon.cues]
    folds = reader.split.fold[passage[used]]
    return HeldOut.of(every, prints[used], folds, tuple(names), keys, np.stack(changes, axis=1))
