"""Numbers in plain words."""

from collections.abc import Mapping, Sequence
from typing import Protocol

from cuelag.analysis.contrasts import Contrast
from cuelag.clip.diagnostics import MIN_MONITORED_MEAN
from cuelag.inference.groups import group_label
from cuelag.results import GroupResult, Share
from cuelag.tree import Tree


def percent(share: float | None) -> str:
    """A share as a whole percentage."""
    return "–" if share is None else f"{round(100 * share)}%"


def points(difference: float) -> str:
    """A difference of shares in percentage points, with its sign."""
    whole = round(100 * difference)
    return f"{whole:+}".replace("-", "−") if whole else "0"


def span(lower: float | None, upper: float | None) -> str:
    """An interval, as "74–80%"."""
    return "" if lower is None else f"{round(100 * lower)}–{percent(upper)}"


class HasShares(Protocol):
    """A group, as a result or as a view."""

    @property
    def shares(self) -> tuple[Share, ...]: ...
    @property
    def cue_count(self) -> int: ...


def branch_shares(group: HasShares, tree: Tree) -> list[Share]:
    """The group's shares of the root's children, each with all below it."""
    tops = {tree.names[top] for top in tree.children(0)}
    return [share for share in group.shares if share.scope == "subtree" and share.ideology in tops]


def _named(ideology: str) -> str:
    return f"the {ideology}" if ideology in ("left", "right", "center", "centre") else ideology


def headline(groups: Sequence[GroupResult], tree: Tree) -> str:
    """The finding of a run: the groups at either end of its largest branch."""
    spoken = [group for group in groups if group.cue_count]
    if len(spoken) < 2:
        return f"{finding((spoken or groups)[0], tree)}."
    table = [branch_shares(group, tree) for group in spoken]
    shares = max(zip(*table, strict=True), key=lambda column: sum(s.mean or 0 for s in column))
    ranked = sorted(zip(shares, spoken, strict=True), key=lambda pair: pair[0].mean or 0)
    least, most = (
        f"{percent(s.mean)} ({span(s.lower, s.upper)}) for {group_label(group.key)}"
        for s, group in (ranked[0], ranked[-1])
    )
    return (
        f"The share that draws on {_named(shares[0].ideology)} runs from {most}, down to {least}."
    )


def finding(group: HasShares, tree: Tree) -> str:
    """What a group mostly draws on. It is language that is measured, never belief."""
    if not group.cue_count:
        return "No cue occurs, so there is no estimate"
    most = max(branch_shares(group, tree), key=lambda share: share.mean or 0)
    return f"Draws {percent(most.mean)} on {_named(most.ideology)} ({span(most.lower, most.upper)})"


def change_span(change: Contrast) -> str:
    """The interval of a difference, as "+3 to +9"."""
    if change.lower is None or change.upper is None:
        return ""
    return f"{points(change.lower)} to {points(change.upper)}"


def is_clear(change: Contrast) -> bool:
    """Whether a difference's interval leaves out zero."""
    return (change.lower or 0) > 0 or (change.upper or 0) < 0


def shift(changes: Mapping[str, Contrast]) -> str:
    """The finding of a comparison: the greatest change that is clear, or that none is."""
    name, most = max(changes.items(), key=lambda c: (is_clear(c[1]), abs(c[1].difference)))
    moved = f"from {percent(most.second)} to {percent(most.first)}"
    if most.lower is None:
        return (
            f"The share that draws on {_named(name)} goes {moved}. There is no verdict: one "
            "speech cannot show how a speaker's speeches vary."
        )
    size = f"{points(most.difference)} points ({change_span(most)})"
    if not is_clear(most):
        return f"No broad share clearly differs. The largest change is {_named(name)}, by {size}."
    verb = "rises" if most.difference > 0 else "falls"
    return f"The share that draws on {_named(name)} {verb} {moved}: a change of {size}."


def worst_mixing(groups: Sequence[GroupResult]) -> int:
    """The place of the group whose chains agree least."""
    rhats = [
        max((s.rhat or 1 for s in group.shares if (s.mean or 0) >= MIN_MONITORED_MEAN), default=0)
        for group in groups
    ]
    return max(range(len(groups)), key=lambda at: (not groups[at].converged, rhats[at]))
