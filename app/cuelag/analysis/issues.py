"""Groups by issues: the time spent on each, and the position taken there.

A position on an issue is the mean score of the cues in its passages, on the scale of the
references' two sides on that same issue. So raising a subject is not taken for a stance on it.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cuelag.analysis.contrasts import UntestableError
from cuelag.arrays import Floats, Ints
from cuelag.documents import normalise_column
from cuelag.errors import InputError
from cuelag.inference.intervals import LEVEL
from cuelag.issues import Issues, Scale
from cuelag.results import GroupedRun, GroupResult, RunOutline

Passages = NDArray[Any]
"""`SUBJECT` records."""

THIN_CUES, THIN_PASSAGES = 30, 3
"""With fewer of either, one remark can decide a position."""
FEWEST_SPEECHES = 5
"""Fewer cannot show how speeches vary, so the variation between passages stands in."""


@dataclass(frozen=True)
class IssueCell:
    """One group on one issue. `time` is the issue's part of the group's words.

    The position has a 95% interval, and is None with no cue, or no poles. A `thin` cell rests on
    too little to quote. With `own_scale`, −1 and +1 are the references' sides on this very issue.
    """

    group: Mapping[str, str]
    issue: str
    time: float
    mean: float | None
    lower: float | None
    upper: float | None
    words: int
    passages: int
    cues: int
    thin: bool
    own_scale: bool


def issues_of_run(run: RunOutline) -> Issues:
    """A run's issues. One that has none is refused."""
    if not run.issues:
        raise UntestableError(
            "The run has no issues. Make it again with an issue dictionary, such as `us`."
        )
    return run.issues


def passages_of(groups: Sequence[GroupResult]) -> Passages:
    """The passages of several groups."""
    return np.concatenate([group.evidence["subjects"] for group in groups])


def pooled_by(
    keys: Sequence[Mapping[str, str]], by: Sequence[str] | None
) -> list[tuple[dict[str, str], list[int]]]:
    """The places of the groups that agree in some of their columns, or by default in all."""
    columns = list(keys[0]) if by is None else [normalise_column(column) for column in by]
    if unknown := [column for column in columns if column not in keys[0]]:
        listing = ", ".join(keys[0]) or "nothing"
        raise InputError(f"The run is grouped by {listing}, not by {unknown[0]!r}.")
    pools: dict[tuple[str, ...], list[int]] = {}
    for place, key in enumerate(keys):
        pools.setdefault(tuple(key[column] for column in columns), []).append(place)
    return [(dict(zip(columns, values, strict=True)), pool) for values, pool in pools.items()]


def issue_map(run: GroupedRun, by: Sequence[str] | None = None) -> list[IssueCell]:
    """A cell for each group and issue. Groups that agree in the columns `by` are pooled."""
    issues = issues_of_run(run)
    return [
        cell
        for key, places in pooled_by([group.key for group in run.groups], by)
        for cell in cells_of(issues, key, [run.groups[place] for place in places])
    ]


def cells_of(
    issues: Issues, key: Mapping[str, str], groups: Sequence[GroupResult]
) -> Iterator[IssueCell]:
    """The cells of some groups together."""
    passages = passages_of(groups)
    repeats = np.sum([group.evidence["subject_errors"] for group in groups], axis=0)
    for at, label in enumerate(issues.labels):
        own, scale = passages[passages["issue"] == at], scale_of(issues, label)
        spoken = own[own["cues"] > 0]
        words, cues = int(own["words"].sum()), float(spoken["cues"].sum())
        mean = lower = upper = None
        if scale and cues:
            mean, lower, upper = _position(spoken, scale, issues.spread, float(repeats[at]))
        yield IssueCell(
            key,
            label,
            round(words / max(int(passages["words"].sum()), 1), 6),
            mean,
            lower,
            upper,
            words,
            len(own),
            round(cues),
            cues < THIN_CUES or len(spoken) < THIN_PASSAGES,
            bool(scale and scale.own),
        )


def scale_of(issues: Issues, label: str) -> Scale | None:
    """An issue's scale, or that of all issues where the references say too little of it."""
    return issues.scales.get(label, issues.overall)


def units_of(passages: Passages) -> Ints:
    """What is taken to vary by chance: each passage's speech or, with few speeches, itself."""
    speeches, speech = np.unique(passages["document"], return_inverse=True)
    return speech if len(speeches) >= FEWEST_SPEECHES else np.arange(len(passages))


def critical_value(freedom: float) -> float:
    """Student's t for the interval. The other errors are known, so it is never at its widest."""
    from scipy import special  # Slow to import, and most commands that load this do not need it.

    return float(special.stdtrit(max(freedom, FEWEST_SPEECHES - 1), (1 + LEVEL) / 2))


def _position(passages: Passages, scale: Scale, spread: float, repeats: float) -> list[float]:
    """The mean and the interval.

    The variance of the sum of scores is the jackknife's over the units, and at least that of
    independent cues. To it are added the errors of repeated cues, and of the scale.
    """
    unit = units_of(passages)
    cues, scores = (np.bincount(unit, passages[name]) for name in ("cues", "score"))
    total, mean = cues.sum(), scores.sum() / cues.sum()
    variance = spread**2 / total
    if len(cues) > 1:
        without: Floats = (scores.sum() - scores) / (total - cues)
        variance = max(variance, (len(cues) - 1) * without.var())
    position = scale.position(mean)
    ends = np.array([(1 - position) * scale.low_error, (1 + position) * scale.high_error]) / 2
    known = critical_value(np.inf) ** 2 * ((repeats / total) ** 2 + ends @ ends)
    margin = np.sqrt(critical_value(len(cues) - 1) ** 2 * variance + known) / scale.unit
    rounded: list[float] = np.round([position, position - margin, position + margin], 4).tolist()
    return rounded
