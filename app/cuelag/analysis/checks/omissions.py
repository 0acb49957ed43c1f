"""Cues and lags as they would be without some cues, or without some passages."""

from collections.abc import Collection, Mapping
from dataclasses import replace

import numpy as np

from cuelag.analysis.issues import Passages
from cuelag.arrays import Flags, Ints, bounds_of
from cuelag.lexicon.model import Lexicon
from cuelag.results import CueSequence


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
    lengths = _lengths(lexicon)
    found = {
        at: _keeping(old, ~is_dropped[old.cue], lengths, np.zeros(len(old.cue) + 1, np.int64))
        for at, old in sequences.items()
    }
    return reduced, found, float(frequency.sum() / lexicon.frequency.sum())


def without_passages(
    lexicon: Lexicon, sequences: Mapping[int, CueSequence], dropped: Passages
) -> dict[int, CueSequence]:
    """The documents with these passages cut out, words and all."""
    found, lengths = dict(sequences), _lengths(lexicon)
    for position in np.unique(dropped["document"]).tolist():
        old, cut = sequences[position], dropped[dropped["document"] == position]
        begun = np.searchsorted(cut["start"], old.start, "right")
        kept = old.start >= np.append(0, cut["end"])[begun]
        gone = bounds_of(cut["words"])[np.append(begun, len(cut))]
        found[position] = _keeping(old, kept, lengths, gone)
    return found


def _lengths(lexicon: Lexicon) -> Ints:
    return np.array([cue.term.count("_") + 1 for cue in lexicon.cues])


def _keeping(old: CueSequence, kept: Flags, lengths: Ints, gone: Ints) -> CueSequence:
    """`gone` counts the words that are cut out before each cue, and before the end."""
    passed = np.cumsum(np.append(old.lag + lengths[old.cue] * ~kept, old.final_lag)) - gone
    lag = np.maximum(np.diff(passed[np.append(kept, True)], prepend=0), 0).astype(np.int32)
    arrays = {name: getattr(old, name)[kept] for name in ("cue", "start", "end", "echo")}
    return CueSequence(
        **arrays,
        lag=lag[:-1],
        final_lag=int(lag[-1]),
        word_count=old.word_count - int(gone[-1]),
        fold=None if old.fold is None else old.fold[kept],
    )
