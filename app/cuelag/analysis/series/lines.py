"""From a run and its documents' metadata to lines of points."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import NamedTuple

import numpy as np

from cuelag.analysis.contrasts import Contrast, difference
from cuelag.analysis.series.axis import Epoch, Row
from cuelag.analysis.series.estimates import Estimator, Measure, Measured, Pooled
from cuelag.analysis.series.layout import Layout, Members
from cuelag.documents import Document, normalise_column
from cuelag.errors import InputError
from cuelag.results import MISSING, DocumentIntervals, GroupedRun, GroupResult, Run
from cuelag.settings import OverTimeSettings
from cuelag.subsets import choose


@dataclass(frozen=True)
class Point:
    """The documents of one line in one `period`, with their mean and its 95% interval.

    `date` is where it is drawn: the documents' mean day. It is null along a column of no dates.
    `group_position` is the run's group that holds most of it, and `document_position` its
    document, if it has only one. Where `cannot_tell`, the figures rest on too little signal.
    """

    line: dict[str, str]
    period: str
    epoch: str | None
    date: date | None
    mean: float
    lower: float
    upper: float
    documents: int
    words: int
    cannot_tell: bool
    converged: bool
    group_position: int
    document_position: int | None


@dataclass(frozen=True)
class Change:
    """A line's last epoch less its first or, with no two epochs, its last point less its first."""

    line: dict[str, str]
    first_period: str
    last_period: str
    contrast: Contrast


class Dot(NamedTuple):
    """A document that is part of a larger point, by its place in the run."""

    position: int
    line: str
    date: date
    value: float


@dataclass(frozen=True)
class Series:
    """Lines of `points`, each in order of time. `settings` have their defaults made explicit.

    `periods` orders the axis where it holds no dates. If `as_speeches`, most points are one
    document, and have that document's interval. `notes` count the documents that are left out.
    """

    settings: OverTimeSettings
    measure: Measure
    points: list[Point]
    changes: list[Change]
    epochs: list[Epoch]
    dots: list[Dot]
    periods: list[str]
    as_speeches: bool
    notes: list[str]


@dataclass(frozen=True)
class _Document:
    id: str
    group_position: int
    metadata: Mapping[str, str]
    word_count: int
    cue_count: int
    shares: list[float]
    intervals: DocumentIntervals | None


def over_time(
    run: Run, documents: Sequence[Document], settings: OverTimeSettings | None = None
) -> Series:
    """A position or a share over time. `documents` give the metadata, and are matched by id."""
    known = {
        d.id: {normalise_column(k): str(v or "") for k, v in d.metadata.items()} for d in documents
    }
    if absent := [result.id for result in run.documents if result.id not in known]:
        raise InputError(f"The run's document {absent[0]!r} is not among those given.")
    measured = [
        _Document(d.id, d.group, known[d.id], d.cues.word_count, len(d.cues.cue), own, d.intervals)
        for d in run.documents
        for own in [[] if d.shares is None else d.shares.tolist()]
    ]
    return series_of(run, measured, settings or OverTimeSettings(), run.groups.__getitem__)


def series_of(
    run: GroupedRun,
    documents: Sequence[Measured],
    settings: OverTimeSettings,
    with_draws: Callable[[int], GroupResult],
) -> Series:
    """As `over_time`, for a run whose groups' draws are fetched one by one."""
    measure = Measure.of(run, settings.share, settings.time)
    estimator = Estimator(run, documents, measure, with_draws)
    rows = _rows_of(run, documents)
    listed = [Document(d.id, "", row) for d, row in zip(documents, rows, strict=True)]
    layout = Layout(run, rows, listed, settings)
    choice = choose(listed, settings.where)
    members, notes = layout.points(choice.positions, estimator)
    scatter = estimator.scatter(layout.lines(np.flatnonzero(estimator.estimated).tolist()))
    as_speeches = 2 * sum(len(some) == 1 for some in members.values()) > len(members)

    def pooled(line: str, some: Sequence[int]) -> Pooled:
        return estimator.pooled(some, scatter[line], as_speeches)

    def point(line: str, period: str, epoch: str, some: Sequence[int]) -> Point:
        words = Counter[int]()
        for at in some:
            words[documents[at].group_position] += documents[at].word_count
        return Point(
            layout.keys[some[0]],
            period,
            epoch or None,
            layout.mean_day(some, estimator.weights[some].tolist()),
            **vars(pooled(line, some).estimate),
            documents=len(some),
            words=words.total(),
            cannot_tell=estimator.cannot_tell(some),
            converged=estimator.converged(some),
            group_position=words.most_common(1)[0][0],
            document_position=some[0] if len(some) == 1 else None,
        )

    def change(line: str, ends: Sequence[tuple[str, list[int]]]) -> Change:
        (first, before), (last, after) = ends
        one, other = (
            (p.estimate.mean, p.draws()) for p in (pooled(line, after), pooled(line, before))
        )
        found = difference(one, other, estimator.converged([*before, *after]))
        return Change(layout.keys[before[0]], first, last, found)

    dots = [
        Dot(at, line, days[0], round(float(estimator.values[at]), 4))
        for (line, _, _), some in members.items()
        for at in some
        if len(some) > 1 and (days := layout.days[at]) and not estimator.cannot_tell([at])
    ]
    return Series(
        replace(layout.settings, share=measure.share, time=measure.time),
        measure,
        [point(*key, some) for key, some in members.items()],
        [change(*pair) for pair in _ends(members, estimator).items()],
        layout.epochs([at for some in members.values() for at in some]),
        dots,
        layout.periods,
        as_speeches,
        [*choice.notes, *notes],
    )


def _ends(members: Members, estimator: Estimator) -> dict[str, list[tuple[str, list[int]]]]:
    """Each line's first and last epochs, or else periods, among those that can be told."""
    epochs: dict[str, dict[str, list[int]]] = {}
    periods: dict[str, dict[str, list[int]]] = {}
    for (line, period, epoch), some in members.items():
        periods.setdefault(line, {}).setdefault(period, []).extend(some)
        if epoch not in ("", MISSING):
            epochs.setdefault(line, {}).setdefault(epoch, []).extend(some)
    ends = {}
    for line in periods:
        for parts in (periods[line], epochs.get(line, {})):
            told = [part for part in parts.items() if not estimator.cannot_tell(part[1])]
            if len(told) > 1:
                ends[line] = [told[0], told[-1]]
    return ends


def _rows_of(run: GroupedRun, documents: Sequence[Measured]) -> list[Row]:
    """Each document's metadata. Where those are withheld, its group's key is still known."""
    return [{**d.metadata, **run.groups[d.group_position].key} for d in documents]
