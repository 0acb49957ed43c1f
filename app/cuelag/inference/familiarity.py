"""How a run's texts stand to the lexicon's references: among them, or far from them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from cuelag.arrays import bounds_of
from cuelag.documents import Document, year_of
from cuelag.inference.blocks import GroupInput
from cuelag.inference.groups import group_label
from cuelag.lexicon.matching import Matches
from cuelag.lexicon.model import Lexicon
from cuelag.results import CAUTION, CueSequence, GroupResult
from cuelag.settings import RunSettings
from cuelag.text.fingerprints import fingerprints
from cuelag.text.tokens import Tokens

SPARSE_CUES = 0.6
"""Texts with fewer cues than this part of the references' rate are largely in other words."""
_MOST_NAMED = 2
_LEAST_SEEN = 0.01
_FEWEST_EXPECTED_CUES = 30


def with_folds(
    sequences: Sequence[CueSequence], found: Matches, tokens: Tokens, lexicon: Lexicon
) -> list[CueSequence]:
    """The sequences, with the cues that lie in one of the lexicon's references marked."""
    if not (lexicon.held_out and len(found.cue)):
        return list(sequences)
    prints = fingerprints(tokens, lexicon.held_out.every)
    starts, folds = lexicon.held_out.find(*prints, tokens.bounds)
    fold = folds[np.searchsorted(starts, found.first, "right") - 1].astype(np.uint8)
    seen = np.diff(bounds_of(fold > 0)[found.bounds]).tolist()
    return [
        replace(sequence, fold=fold[first : first + len(sequence.cue)]) if some else sequence
        for sequence, first, some in zip(sequences, found.bounds.tolist(), seen, strict=False)
    ]


def cautions(
    member: GroupInput, documents: Sequence[Document], lexicon: Lexicon, settings: RunSettings
) -> dict[str, str]:
    """Sentences to show beside a group's result, by their kind."""
    return dict(_cautions(member, documents, lexicon, settings))


def _cautions(
    member: GroupInput, documents: Sequence[Document], lexicon: Lexicon, settings: RunSettings
) -> Iterator[tuple[str, str]]:
    if (seen := np.count_nonzero(member.folds) / max(member.cue_count, 1)) >= _LEAST_SEEN:
        part = "All of this text" if seen > 0.97 else f"About {seen:.0%} of this text"
        yield "references", f"{part} was among the lexicon's references. {_reading(settings)}"
    if not (scale := lexicon.calibration):
        return
    dated = [
        (year, sequence.word_count)
        for document, sequence in zip(documents, member.sequences, strict=True)
        if (year := year_of(document.metadata))
    ]
    if scale.years and dated:
        (first, last), (year, words) = scale.years, np.array(dated).T
        if 2 * words @ ((year < first) | (year > last)) > words.sum():
            yield "years", f"This text lies outside {_years(scale.years)}"
    if scale.words and not scale.additive:
        time = int(member.joined("lag").sum() + member.joined("final_lag").sum())
        expected = time * lexicon.frequency.sum() / scale.words
        if expected >= _FEWEST_EXPECTED_CUES and member.cue_count < SPARSE_CUES * expected:
            yield (
                "vocabulary",
                f"This text has {member.cue_count / expected:.0%} as many cues as the references "
                "would, so the lexicon knows little of its vocabulary.",
            )


def _reading(settings: RunSettings) -> str:
    if settings.emissions == "paper":
        return "The paper's model reads such text too surely: use anchored emissions."
    return "Such text is read with weights that were learned without it."


def _years(years: tuple[int, int]) -> str:
    span = "–".join(map(str, dict.fromkeys(years)))
    return f"the references' years, {span}, and phrases can change sides with time."


def caution_notes(
    groups: Sequence[GroupResult], lexicon: Lexicon, settings: RunSettings
) -> Iterator[str]:
    """A sentence for the whole run on each kind of caution."""
    kinds = {kind for group in groups for kind in group.cautions}
    many = {kind: f"{CAUTION} {_which(groups, kind)}" for kind in kinds}
    if "references" in many:
        yield (
            f"{many['references']} was, wholly or in part, among the lexicon's references. "
            + _reading(settings)
        )
    if "years" in many and lexicon.calibration and lexicon.calibration.years:
        yield f"{many['years']} lies outside {_years(lexicon.calibration.years)}"
    if "vocabulary" in many:
        yield (
            f"{many['vocabulary']} has under {SPARSE_CUES:.0%} as many cues as the "
            "references would, so the lexicon knows little of its vocabulary."
        )


def _which(groups: Sequence[GroupResult], kind: str) -> str:
    """The groups that have a caution. Notes are never withheld, so they name no document's id."""
    keys = [group.key for group in groups if kind in group.cautions]
    if len(keys) > _MOST_NAMED or "id" in keys[0] or not keys[0]:
        return f"{len(keys):,} of {len(groups):,} groups" if len(groups) > 1 else "this run"
    return " and of ".join(f"“{group_label(key)}”" for key in keys)
