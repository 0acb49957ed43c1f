"""Why a position moved: a change of subjects, or a change of what is said on each.

The mean cue score of a group is its scores on the issues, weighed by its cues there. The change
within subjects is the mean change on the issues that both groups speak of, each weighed by the
harmonic mean of its two parts, as in a regression with an effect for each issue. The rest is the
change of subjects. Where the two groups' mixes are alike, this is Kitagawa's decomposition.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from cuelag.analysis.contrasts import UntestableError, Where, select
from cuelag.analysis.issues import Passages, critical_value, issues_of_run, passages_of, units_of
from cuelag.arrays import Floats
from cuelag.results import Estimate, GroupedRun, GroupResult, RunOutline

_MOST_UNITS = 1000
"""More speeches or passages than this are left out several at a time."""


@dataclass(frozen=True)
class IssueMove:
    """One issue's part in a move, with its part of each side's words.

    `subjects` comes of its getting more or less time, given how far it lies from the mean of all
    issues. `within` comes of the change on it.
    """

    issue: str
    time_before: float
    time_after: float
    subjects: Estimate
    within: Estimate


@dataclass(frozen=True)
class Move:
    """A change of position, read passage by passage, as the sum of `subjects` and `within`.

    `shared` is the part of their cues that the two sides give to the same issues.
    """

    total: Estimate
    subjects: Estimate
    within: Estimate
    shared: float
    items: tuple[IssueMove, ...]


def explain_move(run: GroupedRun, before: Where, after: Where) -> Move:
    """Split the move from some groups to others. Several groups on a side are pooled."""
    return move_between(run, select(run, before), select(run, after))


def move_between(
    run: RunOutline,
    before: Sequence[GroupResult],
    after: Sequence[GroupResult],
    without: Collection[str] = (),
) -> Move:
    """As `explain_move`, for groups that are at hand, and `without` the passages of some issues.

    The intervals are the jackknife's over each side's speeches, or its passages if those are few.
    """
    issues = issues_of_run(run)
    if not issues.overall:
        raise UntestableError("The lexicon has no two poles, so there is no position to move.")
    if any(one.key == other.key for one in before for other in after):
        raise UntestableError("The two sides share a group. Choose different groups for each.")
    labels, sides = issues.labels, [passages_of(groups) for groups in (before, after)]
    dropped = [at for at, label in enumerate(labels) if label in without]
    sides = [side[~np.isin(side["issue"], dropped)] for side in sides]
    first, second = (_sums(side[side["cues"] > 0], len(labels)) for side in sides)
    one, other = first.sum(axis=0), second.sum(axis=0)
    shared = np.minimum(*(side[0] / max(side[0].sum(), 1e-9) for side in (one, other))).sum()
    if not shared:
        raise UntestableError("The two sides have no issue in common, on which to compare them.")
    if min(len(first), len(second)) < 2:
        raise UntestableError("One side is a single passage, which cannot show how passages vary.")
    mean = _parts(one, other)
    replicates = (_parts(one - first, other), _parts(one, other - second))
    variances = np.array([(len(each) - 1) * each.var(axis=0) for each in replicates])
    factors = np.array([critical_value(len(each) - 1) for each in replicates])
    margin = np.sqrt(np.tensordot(factors**2, variances, 1))
    table = np.stack([mean, mean - margin, mean + margin], axis=-1) / issues.overall.unit
    total, subjects, within, *by_issue = (Estimate(*row) for row in table.round(4).tolist())
    times = [np.bincount(s["issue"], s["words"], len(labels)) / s["words"].sum() for s in sides]
    columns = (*np.round(times, 6).tolist(), by_issue[: len(labels)], by_issue[len(labels) :])
    items = tuple(IssueMove(*row) for row in zip(labels, *columns, strict=True))
    return Move(total, subjects, within, round(float(shared), 4), items)


def _sums(passages: Passages, labels: int) -> Floats:
    """Shape (units, 2, labels): each unit's cues and scores on each issue."""
    unit = units_of(passages) % _MOST_UNITS
    sums = np.zeros((unit.max(initial=-1) + 1, 2, labels))
    for at, name in enumerate(("cues", "score")):
        np.add.at(sums[:, at], (unit, passages["issue"]), passages[name])
    return sums


def _parts(before: Floats, after: Floats) -> Floats:
    """From shapes (..., 2, labels) to the total, its two parts, and each of those by issue."""
    pair = np.array(np.broadcast_arrays(before, after))
    cues = np.where(pair[..., 0, :] > 1e-6, pair[..., 0, :], 0)
    time = cues / cues.sum(axis=-1, keepdims=True)
    level = np.divide(pair[..., 1, :], cues, out=np.zeros_like(cues), where=cues > 0)
    both = np.maximum(time.sum(axis=0), 1e-12)
    weight = 2 * time[0] * time[1] / both
    within = weight * (level[1] - level[0]) / np.maximum(weight.sum(axis=-1, keepdims=True), 1e-12)
    change, more = within.sum(axis=-1, keepdims=True), time[1] - time[0]
    # Each issue's level midway between the sides, had both spoken of it.
    middle = ((time * level).sum(axis=0) - more * change / 2) / both
    subjects = more * (middle - (both / 2 * middle).sum(axis=-1, keepdims=True))
    mix = subjects.sum(axis=-1, keepdims=True)
    return np.concatenate([mix + change, mix, change, subjects, within], axis=-1)
