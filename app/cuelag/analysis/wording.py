"""Numbers in plain words. It is language that is measured, never belief."""

from collections.abc import Mapping, Sequence

from cuelag.analysis.contrasts import Contrast, Time
from cuelag.analysis.readings import Reading
from cuelag.inference.groups import group_label
from cuelag.results import MIN_MONITORED_MEAN, Estimate, GroupResult, Share
from cuelag.tree import Tree

CANNOT_TELL = "cannot tell"
_MOST_DECIMALS = 4


def percent(share: float | None) -> str:
    """A share as a whole percentage."""
    return "–" if share is None else f"{round(100 * share)}%"


def signed(number: float, decimals: int = 2) -> str:
    """A number with its sign, as a position is written."""
    written = f"{number:+.{decimals}f}"
    return written.replace("-", "−") if float(written) else written[1:]


def span(lower: float | None, upper: float | None) -> str:
    """An interval, as "74–80%"."""
    return "" if lower is None else f"{round(100 * lower)}–{percent(upper)}"


def amount(share: Share) -> str:
    """A share, with its interval if it has one."""
    return percent(share.mean) + _bracketed(span(share.lower, share.upper))


def position_span(position: Estimate) -> str:
    """A position's interval, as "−1.20 to −0.85"."""
    return f"{signed(position.lower)} to {signed(position.upper)}"


def place(position: Estimate) -> str:
    """A position with its interval."""
    return f"{signed(position.mean)} ({position_span(position)})"


def _bracketed(words: str) -> str:
    return f" ({words})" if words else ""


def change_figures(change: Contrast, position: bool = False, bound: float = 0) -> tuple[str, str]:
    """A difference and its interval: in percentage points, or as numbers for a `position`.

    An interval that leaves out `bound` gets enough decimals to show that it does.
    """
    scale, decimals = (1, 2) if position else (100, 0)
    ends = [scale * end for end in (change.lower, change.upper) if end is not None]
    while (
        is_clear(change, bound)
        and decimals < _MOST_DECIMALS
        and round(scale * bound, decimals) in [round(end, decimals) for end in ends]
    ):
        decimals += 1
    between = " to ".join(signed(end, decimals) for end in ends)
    return signed(scale * change.difference, decimals), between


def change_size(change: Contrast, position: bool = False, bound: float = 0) -> str:
    """A difference as "+6 points (+3 to +9)", or of positions as "+0.31 (+0.10 to +0.52)"."""
    size, between = change_figures(change, position, bound)
    unit = "" if position else " point" if size[1:] == "1" else " points"
    return size + unit + _bracketed(between)


def is_clear(change: Contrast, bound: float = 0) -> bool:
    """Whether a difference has an interval that leaves out `bound`."""
    if change.lower is None or change.upper is None:
        return False
    return not change.lower <= bound <= change.upper


def named(ideology: str) -> str:
    """An ideology as it stands in a sentence."""
    return f"the {ideology}" if ideology in ("left", "right", "center", "centre") else ideology


def pole_names(states: Tree) -> list[str]:
    """The ideologies at −1 and +1, if there are two."""
    return [states.names[pole] for pole in states.poles or ()]


def finding(reading: Reading, time: Time = "all") -> str:
    """What a group or a document draws on. It names a side only if that is clearly ahead."""
    if not reading.estimated:
        return "No cue occurs, so there is no estimate."
    if reading.cannot_tell:
        silent = amount(reading.background)
        return f"Cannot tell a side: too much of the time, {silent}, may signal no ideology."
    first, *others = sorted(reading.branches(time), key=lambda share: -(share.mean or 0))
    opening = "Outside the background, draws" if time == "remaining" else "Draws"
    if reading.leading or not others:
        return f"{opening} {_drawn_on(first)}."
    # Without draws only the intervals were compared, and a speech of version 0.1 has none.
    verdict = ": the ranges overlap" if reading.draws is None else ": neither is clearly ahead"
    verdict *= first.lower is not None
    return f"{opening} {_drawn_on(first)} and {_drawn_on(others[0])}{verdict}."


def _drawn_on(share: Share) -> str:
    between = _bracketed(span(share.lower, share.upper))
    return f"{percent(share.mean)} on {named(share.ideology)}{between}"


def headline(groups: Sequence[GroupResult], states: Tree, time: Time = "all") -> str:
    """The finding of a run: the groups that draw most on either pole, or on its one concept."""
    readings = [(group_label(group.key), Reading.of_group(group, states)) for group in groups]
    if len(readings) == 1:
        return finding(readings[0][1], time)
    told = [(label, r) for label, r in readings if r.estimated and not r.cannot_tell]
    if not told:
        return "Cannot tell a side for any group: too little of their time signals an ideology."
    sentences = []
    for name in pole_names(states) or [states.names[1]]:
        shares = [(reading.share(name, time=time), label) for label, reading in told]
        ranked = sorted(shares, key=lambda pair: pair[0].mean or 0)
        least, most = (f"{amount(share)} for {label}" for share, label in (ranked[0], ranked[-1]))
        reach = f"runs from {least}, up to {most}" if len(told) > 1 else f"is {most}"
        reach = f"reaches {most}" if states.poles and len(told) > 1 else reach
        sentences.append(f"The share that draws on {named(name)} {reach}.")
    if untold := sum(reading.cannot_tell for _, reading in readings):
        sentences.append(f"In {untold:,} of the groups there is too little signal to tell a side.")
    return " ".join(sentences)


def move(change: Contrast, states: Tree) -> str:
    """The finding of a comparison of positions."""
    ends = f"from {signed(change.second)} to {signed(change.first)}"
    size = change_size(change, position=True)
    if not is_clear(change):
        return f"The position goes {ends}: a change of {size}, which could be chance."
    return f"The position moves towards {goal(change, states)}, {ends}: a change of {size}."


def goal(change: Contrast, states: Tree) -> str:
    """What a position moves towards: the middle, or a pole."""
    inwards = change.first * change.second > 0 and abs(change.first) < abs(change.second)
    return "the middle" if inwards else named(pole_names(states)[change.difference > 0])


def shift(changes: Mapping[str, Contrast]) -> str:
    """The finding of a comparison of shares: the greatest change that is clear, or that none is."""
    name, most = max(changes.items(), key=lambda c: (is_clear(c[1]), abs(c[1].difference)))
    moved = f"from {percent(most.second)} to {percent(most.first)}"
    subject = f"The share that draws on {named(name)}"
    if most.lower is None:
        return (
            f"{subject} goes {moved}. There is no verdict: one speech cannot show how a "
            "speaker's speeches vary."
        )
    size = change_size(most)
    if not is_clear(most):
        return f"No broad share clearly differs. The largest change is {named(name)}, by {size}."
    return f"{subject} {'rises' if most.difference > 0 else 'falls'} {moved}: a change of {size}."


def finer_shifts(changes: Mapping[str, Contrast]) -> str:
    """The three greatest clear changes among the finer ideologies, of two points or more."""
    clear = [
        f"{name} {'rises' if change.difference > 0 else 'falls'} from {percent(change.second)} "
        f"to {percent(change.first)}"
        for name, change in sorted(changes.items(), key=lambda c: -abs(c[1].difference))
        if is_clear(change) and abs(change.difference) >= 0.02
    ]
    return f"Among the finer ideologies, {'; '.join(clear[:3])}." if clear else ""


def worst_mixing(groups: Sequence[GroupResult]) -> int:
    """The place of the group whose chains agree least."""
    rhats = [
        max((s.rhat or 1 for s in group.shares if (s.mean or 0) >= MIN_MONITORED_MEAN), default=0)
        for group in groups
    ]
    return max(range(len(groups)), key=lambda at: (not groups[at].converged, rhats[at]))
