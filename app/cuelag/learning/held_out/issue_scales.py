"""Where the references' two sides stand on each issue, read by weights that did not see them."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from cuelag.arrays import Flags, Floats, Ints, ranges
from cuelag.issues import Issues, Scale
from cuelag.kernels import in_threads
from cuelag.learning.held_out.calibration import Reader
from cuelag.learning.holdout import MIN_UNITS
from cuelag.lexicon.matching import find_matches
from cuelag.lexicon.model import side_scores
from cuelag.lexicon.repeats import PASSAGE_WINDOW_WORDS, echoes, freshness
from cuelag.lexicon.subjects import find_subjects

_LEAST_CUES = 100
_STANDARD_ERRORS = 4.0
"""The gap between the sides is a unit only if it is known to within about a quarter."""


def measure_scales(reader: Reader, issues: Issues, kinds: Collection[str]) -> Issues | None:
    """The issues with their scales, or None if the sides do not differ even over all issues.

    Where an issue's sides are not told apart, its scale lies about their midpoint, and has the
    unit of all issues together.
    """
    references, labels = reader.references, issues.labels
    assert reader.states.poles
    poles = [reader.states.names[pole] for pole in reader.states.poles]
    side = reader.passages_of(poles[1]) * 2 + reader.passages_of(poles[0]) - 1
    found = find_subjects(references.documents, references.tokens, issues)
    units = int(reader.split.unit.max()) + 1
    shape = (2, len(labels), units)

    def read(fold: int) -> Floats:
        token, cue, score = _uses(reader, fold, (side >= 0) & (reader.split.fold == fold), kinds)
        passage = np.searchsorted(references.passages.bounds, token, "right") - 1
        subject = np.searchsorted(found.bounds, token, "right") - 1
        issue = found.issue[subject]
        weight = freshness(echoes(token, cue, subject, PASSAGE_WINDOW_WORDS))
        cell = np.ravel_multi_index((side[passage], issue, reader.split.unit[passage]), shape)
        sums = [np.bincount(cell, weight * score**power, np.prod(shape)) for power in range(3)]
        return np.reshape(sums, (3, *shape))

    cues, scores, squares = sum(in_threads(read, range(len(reader.models))), np.zeros((3, *shape)))
    overall = _scale(cues.sum(axis=1), scores.sum(axis=1), None)
    if not overall:
        return None
    scales = {
        label: scale
        for at, label in enumerate(labels)
        if (scale := _scale(cues[:, at], scores[:, at], overall))
    }
    spread = np.sqrt(squares.sum() / cues.sum() - (scores.sum() / cues.sum()) ** 2)
    return replace(issues, overall=overall, scales=scales, spread=round(float(spread), 5))


def _uses(
    reader: Reader, fold: int, held: Flags, kinds: Collection[str]
) -> tuple[Ints, Ints, Floats]:
    """The first token, the cue and the score of each sided use in these passages' own words."""
    (terms, effects, _), references = reader.models[fold], reader.references
    if not (terms and held.any()):
        return np.zeros(0, np.int64), np.zeros(0, np.int64), np.zeros(0)
    starts, ends = references.passages.bounds[:-1][held], references.passages.bounds[1:][held]
    token = ranges(starts, ends)
    found = find_matches(references.tokens.take(starts, ends), terms, references.masked[token])
    score = side_scores(reader.tree, reader.states, effects, kinds)[found.cue]
    own = (score != 0) & ~references.copied[token[found.first]]
    return token[found.first[own]], found.cue[own], score[own]


def _scale(cues: Floats, scores: Floats, overall: Scale | None) -> Scale | None:
    """Both arrays have shape (sides, units). The errors are those of having these units."""
    units, total = np.count_nonzero(cues, axis=1), cues.sum(axis=1)
    if units.min() < MIN_UNITS or total.min() < _LEAST_CUES:
        return None
    mean = scores.sum(axis=1) / total
    error = (
        np.sqrt(((scores - mean[:, None] * cues) ** 2).sum(axis=1) * units / (units - 1)) / total
    )
    own = bool(mean[1] - mean[0] > max(_STANDARD_ERRORS * np.hypot(*error), 1e-3))
    if not own:
        if not overall:
            return None
        mean = mean.mean() + np.array([-1, 1]) * overall.unit
    (low, high), errors = mean.round(5).tolist(), error.round(5).tolist()
    return Scale(low, high, errors[0], errors[1], own and overall is not None)
