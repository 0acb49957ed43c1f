"""Numbers in plain words."""

from collections.abc import Sequence

from cuelag.analysis.groups import group_label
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


def branch_shares(group: GroupResult, tree: Tree) -> list[Share]:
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


def finding(group: GroupResult, tree: Tree) -> str:
    """What a group mostly draws on. It is language that is measured, never belief."""
    if not group.cue_count:
        return "No cue occurs, so there is no estimate"
    most = max(branch_shares(group, tree), key=lambda share: share.mean or 0)
    return f"Draws {percent(most.mean)} on {_named(most.ideology)} ({span(most.lower, most.upper)})"
