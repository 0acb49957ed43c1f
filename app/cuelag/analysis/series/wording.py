"""Lines over time in plain words."""

from collections.abc import Mapping, Sequence

from cuelag.analysis.series.estimates import Measure
from cuelag.analysis.series.lines import Change, Series
from cuelag.analysis.wording import (
    change_size,
    goal,
    is_clear,
    named,
    percent,
    place,
    pole_names,
    signed,
    span,
)
from cuelag.inference.groups import group_label
from cuelag.results import Estimate
from cuelag.tree import ROOT, Tree


def subject(measure: Measure, states: Tree) -> str:
    """What is measured, as a title or an axis has it."""
    if measure.ideology is None:
        return "Position from {} to {}".format(*pole_names(states))
    if measure.ideology == ROOT:
        return "Share that signals no ideology"
    alone = " itself" * (measure.scope == "own")
    rest = ", outside the background" * (measure.time == "remaining")
    return f"Share that draws on {named(measure.ideology)}{alone}{rest}"


def number(value: float, measure: Measure) -> str:
    """A position with its sign, or a share as a percentage."""
    return signed(value) if measure.ideology is None else percent(value)


def figure(found: Estimate, measure: Measure) -> str:
    """A position or a share, with its interval."""
    if measure.ideology is None:
        return place(found)
    return f"{percent(found.mean)} ({span(found.lower, found.upper)})"


def finding(changes: Sequence[Change], measure: Measure, states: Tree) -> str:
    """The greatest clear change from the start of a line to its end, or that there is none."""
    if not changes:
        return "No line has two points that can be told, so there is no change to report."
    clear = [change for change in changes if is_clear(change.contrast)]
    if not clear:
        return "From first to last, no line clearly changes."
    most = max(clear, key=lambda change: abs(change.contrast.difference))
    moved, placed = most.contrast, measure.ideology is None
    who = group_label(most.line)
    if placed:
        verb = f"{who} moves towards {goal(moved, states)}"
    else:
        verb = f"For {who}, the s{subject(measure, states)[1:]} "
        verb += "rises" if moved.difference > 0 else "falls"
    rank = f" That is the greatest of {len(clear):,} clear changes." * (len(clear) > 1)
    return (
        f"{verb}, from {number(moved.second, measure)} in {most.first_period} to "
        f"{number(moved.first, measure)} in {most.last_period}: a change of "
        f"{change_size(moved, placed)}.{rank}"
    )


def ranking(
    keys: Sequence[Mapping[str, str]],
    found: Sequence[Estimate],
    count: int,
    measure: Measure,
    states: Tree,
) -> str:
    """The two ends of a ranking of `count` groups. Only those that have a figure are given."""
    if not found:
        return "Cannot tell a side for any group: too little of their time signals an ideology."
    least, most = (f"{figure(found[at], measure)} for {group_label(keys[at])}" for at in (0, -1))
    what = "position" if measure.ideology is None else f"s{subject(measure, states)[1:]}"
    reach = f"runs from {least}, up to {most}" if len(found) > 1 else f"is {most}"
    untold = (
        f" In {count - len(found):,} of the {count:,} groups there is too little signal to tell."
    )
    return f"The {what} {reach}.{untold * (len(found) < count)}"


def what_a_point_is(series: Series) -> str:
    """A sentence for a caption."""
    period = series.settings.along if series.periods else series.settings.step
    if series.as_speeches:
        pooled = any(point.documents > 1 for point in series.points)
        several = f", or the mean of several in one {period}" * pooled
        return f"Each point is one document{several}, with its 95% interval."
    least = series.settings.min_documents or 1
    joined = f" A {period} of fewer than {least:,} is joined to its neighbours." * (least > 1)
    return f"Each point is the mean of one {period}'s documents, with its 95% interval.{joined}"
