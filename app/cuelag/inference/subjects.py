"""A group's passages by issue, with what their own cues say of their side.

The sampler's states are not used. They last for hundreds of words and lean on the whole speech, so
they would carry one issue's side over to the next.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cuelag.arrays import Floats
from cuelag.documents import Document
from cuelag.inference.blocks import GroupInput
from cuelag.issues import SUBJECT, Issues, Scale
from cuelag.lexicon.model import Lexicon
from cuelag.lexicon.repeats import PASSAGE_WINDOW_WORDS, echoes, freshness
from cuelag.lexicon.subjects import find_subjects
from cuelag.text.tokens import Tokens

Passages = NDArray[Any]
"""`SUBJECT` records."""


def issues_for(lexicon: Lexicon, issues: Issues | None) -> Issues | None:
    """A run's issues, with the lexicon's scales. By default they are those it was learned with."""
    own = lexicon.issues
    if issues is None or (own and list(own.terms.items()) == list(issues.terms.items())):
        return own
    issues.check_language(lexicon.text.language)
    if own:
        return replace(issues, overall=own.overall, scales={}, spread=own.spread)
    return with_expected_scale(issues, lexicon)


def with_expected_scale(issues: Issues, lexicon: Lexicon) -> Issues:
    """With the scale that the lexicon's weights imply, for want of one measured on passages."""
    issues = replace(issues, overall=None, scales={}, spread=0.0)
    score = lexicon.scores_for(np.zeros(0, np.uint8))[0]
    if not (lexicon.states.poles and (sided := score != 0).any()):
        return issues
    score, frequency = score[sided], lexicon.frequency[sided]
    ends = np.array([np.average(score, weights=frequency * np.exp(s * score / 2)) for s in (-1, 1)])
    if lexicon.calibration and lexicon.calibration.poles:
        leans = np.array([pole.lean for pole in lexicon.calibration.poles])
        ends = ends.mean() + leans * np.diff(ends) / 2
    if ends[1] - ends[0] < 1e-3:
        return issues
    spread = np.sqrt(np.cov(score, aweights=frequency, ddof=0))
    return replace(issues, overall=Scale(*ends.round(5).tolist()), spread=round(float(spread), 5))


def cut_by_issue(documents: Sequence[Document], tokens: Tokens, issues: Issues) -> list[Passages]:
    """Each document's passages, as yet without their cues."""
    found = find_subjects(documents, tokens, issues)
    passages = np.zeros(len(found.issue), SUBJECT)
    passages["issue"], passages["words"] = found.issue, np.diff(found.bounds)
    passages["start"] = tokens.start[found.bounds[:-1]]
    passages["end"] = tokens.end[found.bounds[1:] - 1]
    return np.split(passages, np.searchsorted(found.bounds, tokens.bounds[1:-1]))


def weigh_passages(
    member: GroupInput, parts: Sequence[Passages], lexicon: Lexicon, issues: Issues
) -> dict[str, NDArray[Any]]:
    """The evidence on a group's issues. `parts` are its documents' passages.

    `subjects` holds the passages. `subject_errors` (labels,) is the standard error of the sum of
    each issue's scores that comes of the errors in the weights of the cues that it repeats.
    """
    found, done, places = np.concatenate(parts), 0, []
    found["document"] = np.repeat([at for at, _, _ in member.documents], list(map(len, parts)))
    for part, cues in zip(parts, member.sequences, strict=True):
        places.append(done + np.searchsorted(part["start"], cues.start, "right") - 1)
        done += len(part)
    cue, passage = member.joined("cue"), np.concatenate(places)
    score = lexicon.scores_for(member.folds)[member.folds, cue]
    place = np.cumsum(member.joined("lag") + 1)
    weight = freshness(echoes(place, cue, passage, PASSAGE_WINDOW_WORDS)) * (score != 0)
    found["cues"] = np.bincount(passage, weight, len(found))
    found["score"] = np.bincount(passage, weight * score, len(found))
    errors: Floats = np.zeros(len(issues.labels))
    if lexicon.states.poles:
        keys = found["issue"][passage].astype(np.int64) * len(lexicon.cues) + cue
        pairs, pair = np.unique(keys, return_inverse=True)
        issue, used = np.divmod(pairs, len(lexicon.cues))
        uses, squares = (np.bincount(pair, weight**power, len(pairs)) for power in (1, 2))
        variance = (np.diff(lexicon.errors[used][..., lexicon.states.poles]) ** 2).sum(axis=(1, 2))
        errors += np.bincount(issue, variance * np.maximum(uses**2 - squares, 0), len(errors))
    return {"subjects": found, "subject_errors": np.sqrt(errors).astype(np.float32)}
