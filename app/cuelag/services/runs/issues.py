"""A run's groups by issues, the quotations behind each cell, and why a position moved."""

from collections.abc import Iterator, Sequence
from functools import cache, partial
from typing import Any, Literal

import numpy as np
from pydantic import BaseModel

from cuelag.analysis.contrasts import Where
from cuelag.analysis.issues import (
    IssueCell,
    cells_of,
    issues_of_run,
    passages_of,
    pooled_by,
    scale_of,
)
from cuelag.analysis.moves import Move, explain_move
from cuelag.errors import NotFoundError
from cuelag.exports.excerpts import Excerpt, excerpt
from cuelag.lexicon.model import side_scores
from cuelag.results import GroupResult, RunOutline
from cuelag.services.paging import EVERYTHING, Listing, Window
from cuelag.services.site import Site
from cuelag.store import Session, lexicons, named, runs, speeches
from cuelag.store.speeches import StoredSpeech
from cuelag.store.tables import LexiconRow, RunRow

Pull = Literal["first", "last"]

_CUE_SPAN = 260
"""A quotation holds the cues within so many characters of its passage's strongest."""


class Quotation(BaseModel):
    """A passage of so many `words`, or its most telling part. `scores` are its marked cues'.

    `position` is the whole passage's, which is very unsure on its own.
    """

    document: str
    document_position: int
    metadata: dict[str, str]
    words: int
    position: float | None
    excerpt: Excerpt
    scores: list[float]


def _pools(
    session: Session, row: RunRow, by: Sequence[str] | None
) -> list[tuple[dict[str, str], list[int]]]:
    return pooled_by(runs.group_keys(session, row, EVERYTHING).items, by)


def _groups(session: Session, row: RunRow, places: Sequence[int]) -> list[GroupResult]:
    return [runs.drawn_group(session, row, at) for at in places]


def issue_map(
    site: Site, name: str, window: Window = EVERYTHING, by: Sequence[str] | None = None
) -> Listing[IssueCell]:
    """A cell for each group and issue. The window counts groups, after they are pooled `by`."""
    with site.database.reading() as session:
        row = named.get(session, RunRow, name)
        issues, pools = issues_of_run(runs.outline(session, row)), _pools(session, row, by)
        end = len(pools) if window.limit is None else window.offset + window.limit
        cells = [
            cell
            for key, places in pools[window.offset : end]
            for cell in cells_of(issues, key, _groups(session, row, places))
        ]
    return Listing(cells, end if end < len(pools) else None)


def issues_origin(site: Site, name: str) -> str:
    """Where a run's issues are from."""
    with site.database.reading() as session:
        return issues_of_run(runs.outline(session, named.get(session, RunRow, name))).origin


def get_cell(
    site: Site,
    name: str,
    group: int,
    issue: int,
    by: Sequence[str] | None = None,
    pulls: Sequence[tuple[Pull, Window]] = (),
) -> tuple[IssueCell, list[Listing[Quotation]]]:
    """A cell, by its places in the map, and for each of `pulls` the passages that pull that way.

    With no poles, the longest passages pull towards the `last`. Withheld texts give no quotations.
    """
    with site.database.reading() as session:
        row = named.get(session, RunRow, name)
        run, pools = runs.outline(session, row), _pools(session, row, by)
        issues = issues_of_run(run)
        if group >= len(pools) or issue >= len(issues.labels):
            raise NotFoundError(
                f"The map has {len(pools):,} groups and {len(issues.labels)} issues, each from 0."
            )
        groups = _groups(session, row, pools[group][1])
        cell = list(cells_of(issues, pools[group][0], groups))[issue]
        passages = passages_of(groups)
        passages = passages[passages["issue"] == issue]
        quoter = _Quoter(session, row, run, cell.issue)
        return cell, [quoter.pulling(passages, *pull) for pull in pulls]


class _Quoter:
    def __init__(self, session: Session, row: RunRow, run: RunOutline, issue: str) -> None:
        self._run, self._scale = run, scale_of(issues_of_run(run), issue)
        self._speech = cache(partial(speeches.get, session, row, run.states))
        calibration = lexicons.outline(session.get_one(LexiconRow, row.lexicon_id)).calibration
        self._kinds = calibration.kinds if calibration else ()

    def pulling(self, passages: Any, pull: Pull, window: Window) -> Listing[Quotation]:
        """The strongest first. A stump speech's passage is quoted once."""
        sign, strength = 1 if pull == "last" else -1, passages["words"].astype(float)
        if self._scale:
            excess = passages["score"] - passages["cues"] * (self._scale.low + self._scale.unit)
            strength = excess / np.sqrt(passages["cues"] + 1)
        _, distinct = np.unique(np.round(-sign * strength, 5), return_index=True)
        ranked = distinct[sign * strength[distinct] > 0]
        end = len(ranked) if window.limit is None else window.offset + window.limit
        found = list(self._quote(passages[ranked[window.offset : end]], sign))
        return Listing(found, end if found and end < len(ranked) else None)

    def _quote(self, passages: Any, sign: int) -> Iterator[Quotation]:
        for passage in passages:
            speech = self._speech(int(passage["document"]))
            if not speech.document:
                return
            (revision, text), cues = speech.document, speech.result.cues
            inside = np.flatnonzero(
                (cues.start >= passage["start"]) & (cues.start < passage["end"])
            )
            scores = self._scores(speech, cues.cue[inside].tolist())
            inside, scores = inside[scores != 0], scores[scores != 0]
            start, end = int(passage["start"]), int(passage["end"])
            if len(inside):
                near = np.abs(cues.start[inside] - cues.start[inside, None]) <= _CUE_SPAN
                shown = near[(near @ scores * sign).argmax()]
                inside, scores = inside[shown], scores[shown]
                spans = list(
                    zip(cues.start[inside].tolist(), cues.end[inside].tolist(), strict=True)
                )
                cut = excerpt(text, spans, revision.left_out)
            else:
                cut = excerpt(text, [(start, min(end, start + 2 * _CUE_SPAN))], revision.left_out)
                cut.cues = []
            position = None
            if self._scale and passage["cues"]:
                position = round(self._scale.position(float(passage["score"] / passage["cues"])), 2)
            yield Quotation(
                document=speech.summary.id,
                document_position=speech.summary.position,
                metadata=speech.summary.metadata,
                words=passage["words"],
                position=position,
                excerpt=cut,
                scores=scores.round(3).tolist(),
            )

    def _scores(self, speech: StoredSpeech, cues: Sequence[int]) -> Any:
        names = self._run.tree.names
        effects = [[speech.cues[cue].weights.get(name, 0.0) for name in names] for cue in cues]
        shaped = np.reshape(effects, (len(cues), len(names)))
        return side_scores(self._run.tree, self._run.states, shaped, self._kinds)


def why_moved(site: Site, name: str, before: Where, after: Where) -> Move:
    """Split the move from some groups to others into a change of subjects, and one within them."""
    with site.database.reading() as session:
        run = runs.for_contrasts(session, named.get(session, RunRow, name))
        return explain_move(run, before, after)
