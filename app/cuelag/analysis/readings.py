"""What may be said of one group or one document: its shares, its position and its side."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np

from cuelag.analysis.contrasts import Time, contrast_draws
from cuelag.analysis.lazy_shares import LazyShares
from cuelag.arrays import Floats
from cuelag.inference.intervals import interval
from cuelag.inference.shares import SCOPES, remaining
from cuelag.results import DocumentIntervals, Estimate, GroupResult, Scope, Share
from cuelag.settings import RunSettings
from cuelag.tree import ROOT, Tree

# Past either of these, the time that is left could be a few stray cues, or nothing at all.
_MOST_BACKGROUND_MEAN, _MOST_BACKGROUND_UPPER = 0.85, 0.95


def has_background(settings: RunSettings) -> bool:
    """Whether a finished run's background takes time. Only that model records a `cue_rate`."""
    return settings.emissions == "anchored" and settings.cue_rate is not None


def too_faint(mean: float, upper: float) -> bool:
    """Whether a background with this mean and upper bound leaves too little to tell a side by."""
    return bool(mean > _MOST_BACKGROUND_MEAN or upper > _MOST_BACKGROUND_UPPER)


@dataclass(frozen=True)
class Reading:
    """The figures of a group or a document. `shares` and `remaining` are as in `GroupResult`.

    `draws` has shape (replicates, states), and is None where they are not at hand.
    """

    states: Tree
    shares: Sequence[Share]
    remaining: Sequence[Share]
    position: Estimate | None
    draws: Floats | None = None

    @classmethod
    def of_group(cls, group: GroupResult, states: Tree) -> "Reading":
        """In a run that version 0.1 made, all of the time remains."""
        draws = contrast_draws(group) if group.draws else None
        return cls(states, group.shares, group.remaining or group.shares, group.position, draws)

    @classmethod
    def of_document(
        cls, own: Floats | None, intervals: DocumentIntervals | None, states: Tree
    ) -> "Reading":
        """`own` has shape (states,). A document's shares of the remaining time have no interval."""
        rest = None if own is None else remaining(own)
        position = intervals.position if intervals else None
        return cls(states, _shares(states, own, intervals), _shares(states, rest, None), position)

    def of_time(self, time: Time) -> Sequence[Share]:
        """The shares of all the time, or of the time outside the background."""
        return self.remaining if time == "remaining" else self.shares

    def share(self, ideology: str, scope: Scope = "subtree", time: Time = "all") -> Share:
        """One of the shares."""
        if isinstance(shares := self.of_time(time), LazyShares):
            return shares.find(ideology, scope)
        return next(s for s in shares if s.ideology == ideology and s.scope == scope)

    def branches(self, time: Time = "all") -> list[Share]:
        """The shares of the root's children, each with all below it."""
        return [self.share(self.states.names[top], time=time) for top in self.states.branches]

    @cached_property
    def background(self) -> Share:
        """The time that signals no ideology."""
        return self.share(ROOT, "own")

    @property
    def estimated(self) -> bool:
        """Whether there are any figures."""
        return self.background.mean is not None

    @property
    def cannot_tell(self) -> bool:
        """Whether there is too little signal for a side, a position or shares of what remains.

        With one concept there are no sides, and its absence is a finding.
        """
        mean, upper = self.background.mean, self.background.upper or 0
        return bool(self.states.poles) and (mean is None or too_faint(mean, upper))

    @property
    def leading(self) -> str | None:
        """The branch that is clearly ahead of every other, if one is.

        The interval of each difference must leave out zero. Without draws, the two shares' own
        intervals must lie apart, which asks a little more.
        """
        if self.cannot_tell or not self.states.poles:
            return None
        first, *rivals = sorted(self.branches(), key=lambda share: -(share.mean or 0))
        return first.ideology if all(self._is_ahead(first, rival) for rival in rivals) else None

    def _is_ahead(self, first: Share, rival: Share) -> bool:
        if self.draws is None:
            return (first.lower or 0) > (rival.upper or 0)
        one, other = (self.states.subtrees[self.states.index(s.ideology)] for s in (first, rival))
        lead = self.draws @ (one * 1.0 - other)
        return bool(interval(np.array((first.mean or 0) - (rival.mean or 0)), lead)[0] > 0)


def _shares(
    states: Tree, own: Floats | None, intervals: DocumentIntervals | None
) -> Sequence[Share]:
    keys = list(product(states.names, SCOPES))
    if own is None:
        return LazyShares(keys, lambda at: Share(*keys[at]))
    means = {"own": own.tolist(), "subtree": (states.subtrees @ own).tolist()}

    def share(at: int) -> Share:
        (name, scope), node = keys[at], at // len(SCOPES)
        bounds = getattr(intervals, scope)[node] if intervals else ()
        return Share(name, scope, round(means[scope][node], 6), *bounds)

    return LazyShares(keys, share)
