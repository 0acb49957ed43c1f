"""A position or a share of any set of a run's documents, with its interval.

A run keeps draws for its groups, but a month is a part of a group, or of several. Its interval
starts from those groups' draws, which hold the lexicon's error, and is widened for resting on
fewer documents than they do.
"""

import zlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Protocol

import numpy as np

from cuelag.analysis.contrasts import (
    Quantity,
    Time,
    UntestableError,
    coefficients,
    is_position,
    labels_in,
    pool,
    why_no_position,
)
from cuelag.analysis.readings import Reading, has_background, too_faint
from cuelag.arrays import Floats
from cuelag.inference.intervals import interval
from cuelag.results import DocumentIntervals, Estimate, GroupedRun, GroupResult, Scope
from cuelag.tree import ROOT

_WIDTH = 2 * 1.96
"""A 95% interval, in standard deviations."""
_BORROWED_PAIRS = 4
"""A line's scatter leans on that of all the lines, as if it had this many more pairs of theirs."""
_MOST_GROUPS_READ = 16
"""Enough to tell the error that groups share from their own, without reading thousands."""


class Measured(Protocol):
    """A document of a run. `shares` has an entry for each state, or none with no estimate."""

    @property
    def id(self) -> str: ...
    @property
    def group_position(self) -> int: ...
    @property
    def metadata(self) -> Mapping[str, str]: ...
    @property
    def word_count(self) -> int: ...
    @property
    def cue_count(self) -> int: ...
    @property
    def shares(self) -> Sequence[float]: ...
    @property
    def intervals(self) -> DocumentIntervals | None: ...


@dataclass(frozen=True)
class Measure:
    """What is drawn: the position if `ideology` is None, and else a share of some `time`."""

    ideology: str | None
    scope: Scope = "subtree"
    time: Time = "all"

    @classmethod
    def of(cls, run: GroupedRun, share: str | None, time: Time = "all") -> "Measure":
        """With no `share`, the position, or the first ideology in a run that has no positions."""
        reason = why_no_position(run, next(group for group in run.groups if group.estimated))
        if is_position(run, share) if share else not reason:
            if reason:
                raise UntestableError(reason)
            return cls(None)
        share = share or run.states.names[run.states.order[1]]
        coefficients(run, share)
        if len(names := labels_in(share)) > 1:
            raise UntestableError(f"Choose one ideology, {ROOT} or position, and not {share!r}.")
        if names[0] == ROOT and time == "remaining":
            raise UntestableError(f"The remaining time is all that is not {ROOT}.")
        alone = names[0] == ROOT or share.strip().endswith(":own")
        splits = has_background(run.settings) and run.states.poles
        return cls(names[0], "own" if alone else "subtree", time if splits else "all")

    @property
    def share(self) -> str:
        """As a contrast would name it."""
        alone = self.scope == "own" and self.ideology != ROOT
        return "position" if self.ideology is None else self.ideology + ":own" * alone

    @property
    def needs_signal(self) -> bool:
        """Whether it means nothing where no side can be told."""
        return self.ideology is None or self.time == "remaining"

    def read(self, reading: Reading) -> Estimate | None:
        """A group's own figure."""
        if self.ideology is None:
            return reading.position
        found = reading.share(self.ideology, self.scope, self.time)
        if found.mean is None or found.lower is None or found.upper is None:
            return None
        return Estimate(found.mean, found.lower, found.upper)


@dataclass(frozen=True)
class Pooled:
    """An estimate, and how to get its draws, which have shape (replicates,)."""

    estimate: Estimate
    draws: Callable[[], Floats]


class Estimator:
    """The figures of a run's documents, which are known by their places in `documents`.

    `with_draws` gives the group at a place, with its draws. `bounds` has shape (documents, 2),
    and is NaN where a document has no interval of its own.
    """

    def __init__(
        self,
        run: GroupedRun,
        documents: Sequence[Measured],
        measure: Measure,
        with_draws: Callable[[int], GroupResult],
    ) -> None:
        self._run, self._measure, self._with_draws = run, measure, with_draws
        self._errors = lru_cache(maxsize=256)(self._group_errors)
        self.group = np.array([document.group_position for document in documents])
        self.estimated = np.array([bool(document.shares) for document in documents])
        blank, by_time = [0.0] * len(run.states), run.settings.weighting == "time"
        own = np.array([document.shares or blank for document in documents])
        sizes = [d.word_count if by_time else d.cue_count for d in documents]
        self._sizes = np.maximum(sizes, 1) * self.estimated
        self._silent = own[:, 0]
        self._node = run.states.index(measure.ideology or ROOT)
        table = np.array([self._figures(document.intervals) for document in documents])
        self._silent_upper, self.bounds = table[:, 0], table[:, 2:]
        self.values = table[:, 1] if measure.ideology is None else self._shares(own)
        left = np.maximum(1 - self._silent, 1e-9) if measure.time == "remaining" else 1
        self.weights = self._sizes * left
        self._members = np.bincount(self.group, self.estimated)
        totals = np.maximum(np.bincount(self.group, self.weights), 1e-9)
        # A group's draws hold the variation between its documents, unless it has only one.
        self._held = np.bincount(self.group, self.weights**2) / totals**2 * (self._members > 1)

    def _figures(self, found: DocumentIntervals | None) -> tuple[float, ...]:
        """The background's upper bound, the position, and the two bounds of what is measured."""
        measure, silent = self._measure, found.own[0][1] if found else 0
        if found and measure.ideology is None and (place := found.position):
            return silent, place.mean, place.lower, place.upper
        if found and measure.ideology is not None and measure.time == "all":
            return silent, 0, *getattr(found, measure.scope)[self._node]
        return silent, 0, np.nan, np.nan

    def _shares(self, own: Floats) -> Floats:
        values = own @ coefficients(self._run, self._measure.share)
        if self._measure.time == "remaining":
            return values / np.maximum(1 - own[:, 0], 1e-9)
        return values

    def scatter(self, lines: Mapping[str, Sequence[int]]) -> dict[str, float]:
        """The variance of a document around its line, whose documents are given in order of time.

        Half the mean square of the steps between neighbours is hardly touched by a trend or a
        turn (von Neumann 1941). Each document's own uncertainty is added, as in a group's draws.
        """
        steps = {line: np.diff(self.values[list(some)]) ** 2 / 2 for line, some in lines.items()}
        usual = float(np.concatenate([*steps.values(), []]).sum())
        usual /= max(sum(map(len, steps.values())), 1)
        own = np.nan_to_num((np.diff(self.bounds)[:, 0] / _WIDTH) ** 2)
        own *= self._members[self.group] > 1  # A group of one has it in its draws already.
        return {
            line: (steps[line].sum() + _BORROWED_PAIRS * usual) / (len(some) - 1 + _BORROWED_PAIRS)
            + float(own[list(some)].mean())
            for line, some in lines.items()
        }

    def whole_group(self, members: Sequence[int]) -> int | None:
        """The group that these documents make up, if they do."""
        first = int(self.group[members[0]])
        whole = len(members) == self._members[first] and (self.group[list(members)] == first).all()
        return first if whole else None

    def converged(self, members: Sequence[int]) -> bool:
        """Whether all of these documents' groups did."""
        return all(self._run.groups[at].converged for at in set(self.group[list(members)].tolist()))

    def cannot_tell(self, members: Sequence[int]) -> bool:
        """Whether these documents have too little signal for what is measured."""
        if not (self._measure.needs_signal and self._run.states.poles):
            return False
        if (group := self.whole_group(members)) is not None:
            return Reading.of_group(self._run.groups[group], self._run.states).cannot_tell
        if len(members) == 1:
            return too_faint(self._silent[members[0]], self._silent_upper[members[0]])
        some = list(members)
        return too_faint(float(np.average(self._silent[some], weights=self._sizes[some])), 0)

    def pooled(self, members: Sequence[int], scatter: float, as_speeches: bool) -> Pooled:
        """The weighted mean of some documents. `scatter` is their line's.

        If the points are read `as_speeches`, one document has its own interval. Otherwise it is
        a sample of its speaker, like any other number of them.
        """
        some, group = list(members), self.whole_group(members)
        if group is not None and (as_speeches or len(some) > 1):
            found = self._measure.read(Reading.of_group(self._run.groups[group], self._run.states))
            assert found
            return Pooled(found, lambda: found.mean + self._errors(group))
        mean = float(np.average(self.values[some], weights=self.weights[some]))
        if as_speeches and len(some) == 1 and np.isfinite(self.bounds[some[0]]).all():
            lower, upper = self.bounds[some[0]].tolist()
            alone = Estimate(round(mean, 6), lower, upper)
            return Pooled(alone, lambda: mean + self._drawn(some, ((upper - lower) / _WIDTH) ** 2))
        draws = mean + self._drawn(some, scatter)
        if self._measure.ideology is not None:
            draws = draws.clip(0, 1)
        figures = (mean, *interval(np.array(mean), draws))
        return Pooled(Estimate(*(round(float(each), 6) for each in figures)), lambda: draws)

    def _drawn(self, some: list[int], scatter: float) -> Floats:
        """The errors of the documents' groups, and that of taking only these documents."""
        groups, inverse = np.unique(self.group[some], return_inverse=True)
        parts = self.weights[some] / self.weights[some].sum()
        by_group = np.bincount(inverse, parts).astype(float)
        unheld = np.maximum(np.bincount(inverse, parts**2) - by_group**2 * self._held[groups], 0)
        errors = self._mean_errors(groups.tolist(), by_group)
        rng = np.random.default_rng(zlib.crc32(np.array(some, "<i8").tobytes()))
        return errors + np.sqrt(scatter * unheld.sum()) * rng.standard_normal(len(errors))

    def _mean_errors(self, groups: list[int], parts: Floats) -> Floats:
        if len(groups) <= _MOST_GROUPS_READ:
            return parts @ self._stacked(groups)
        read = self._stacked(
            groups[at * len(groups) // _MOST_GROUPS_READ] for at in range(_MOST_GROUPS_READ)
        )
        mean = read.mean(axis=0)
        own = float(read.var(axis=0, ddof=1).mean())
        shared = max(mean.var() - own / _MOST_GROUPS_READ, 0)
        scaled: Floats = mean * np.sqrt((shared + own * (parts @ parts)) / max(mean.var(), 1e-18))
        return scaled

    def _stacked(self, groups: Iterable[int]) -> Floats:
        return np.array([self._errors(group) for group in groups])

    def _group_errors(self, group: int) -> Floats:
        quantity = Quantity(self._measure.share, time=self._measure.time)
        mean, draws = pool(self._run, quantity, [self._with_draws(group)])
        return draws - mean
