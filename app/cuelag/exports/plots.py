"""What the charts of checks show. Pages draw them with Plotly, and the appendix as plain SVG."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, takewhile

import numpy as np

from cuelag.analysis.checks.results import (
    FAMILY_NAMES,
    METHOD_NAMES,
    Correlation,
    Point,
    Robustness,
    Validation,
    Variant,
)
from cuelag.analysis.checks.verdicts import as_large, false_alarms
from cuelag.analysis.contrasts import POSITION, Contrast
from cuelag.analysis.wording import change_size, signed

SCATTER_WIDTH, SCATTER_HEIGHT = 600, 380
"""The plot's size in pixels, at which labels keep clear of each other."""
MOST_DOTS, _MOST_LABELS, _MOST_COLOURS = 2000, 60, 6
_LONGEST_LABEL, _LETTER_WIDTH, _LINE_HEIGHT, _RADIUS = 28, 6.3, 12, 5
_SIDES = ((1, 0), (-1, 0), (0, -1), (0, 1), (1, -1), (1, 1), (-1, -1), (-1, 1))


@dataclass(frozen=True)
class Axis:
    """Round numbers that cover some values."""

    low: float
    high: float
    ticks: tuple[tuple[float, str], ...]

    @classmethod
    def over(cls, values: Sequence[float], steps: int = 5) -> "Axis":
        """With about so many `steps`, and a margin."""
        least, most = min(values), max(values)
        margin = 0.06 * ((most - least) or abs(most) or 1)
        low, high = least - margin, most + margin
        power = math.floor(math.log10((high - low) / steps))
        step = next(m * 10.0**power for m in (1, 2, 5, 10) if m * 10.0**power * steps >= high - low)
        decimals = max(-math.floor(math.log10(step) + 1e-9), 0)
        ticks = [step * n for n in range(math.ceil(low / step), math.floor(high / step) + 1)]
        return cls(low, high, tuple((t, f"{t:.{decimals}f}".replace("-", "−")) for t in ticks))

    def part(self, value: float) -> float:
        """How far along the axis a value lies, from 0 to 1, and no further."""
        return float(min(max((value - self.low) / (self.high - self.low), 0), 1))


@dataclass(frozen=True)
class Dot:
    """A row: a value on its interval, if it has one. It is `solid` if that leaves out 0.

    A `main` one is what the others are compared with. `figures` and `remark` are for people.
    """

    label: str
    value: float | None = None
    lower: float = 0
    upper: float = 0
    figures: str = ""
    remark: str = ""
    main: bool = False

    @property
    def solid(self) -> bool:
        """Whether the interval leaves out 0."""
        return not self.lower <= 0 <= self.upper


@dataclass(frozen=True)
class Section:
    """Rows under a heading. `dense` ones have no labels, and a `remark` for them all."""

    heading: str
    dots: Sequence[Dot]
    dense: bool = False
    remark: str = ""


@dataclass(frozen=True)
class DotPlot:
    """Sections on one axis, with a line at 0 and perhaps one at a `mark`."""

    measure: str
    sections: Sequence[Section]
    mark: float | None = None

    @property
    def axis(self) -> Axis:
        """It holds 0 and every interval."""
        dots = [dot for section in self.sections for dot in section.dots]
        return Axis.over([0, *(end for dot in dots for end in (dot.lower, dot.upper))])


def robustness_plot(found: Robustness) -> DotPlot:
    """The finding, each family of variants, and the placebos from the least to the greatest."""
    scale = 1 if found.is_position else 100

    def dot(label: str, change: Contrast, remark: str = "", main: bool = False) -> Dot:
        ends = (scale * (end or 0) for end in (change.difference, change.lower, change.upper))
        value, lower, upper = ends
        return Dot(label, value, lower, upper, change_size(change, found.is_position), remark, main)

    def varied(variant: Variant) -> Dot:
        if not variant.contrast:
            return Dot(variant.label, remark=f"Not tested. {variant.reason}")
        remarks = [
            ", ".join(variant.dropped),
            "counts only if it reverses the finding" * (not variant.counted),
            "not converged" * (not variant.contrast.converged),
        ]
        return dot(variant.label, variant.contrast, "; ".join(filter(None, remarks)))

    sections = [Section("The finding", [dot("as run", found.original, main=True)])]
    for family, members in groupby(found.variants, lambda variant: variant.family):
        sections.append(Section(FAMILY_NAMES[family], list(map(varied, members))))
    if placebos := sorted(found.placebos, key=lambda each: each.difference):
        dots = [dot(f"placebo {at}", each) for at, each in enumerate(placebos, 1)]
        sections.append(Section("Placebo splits", dots, True, placebo_sentence(found)))
    measure = "Difference of positions" if found.is_position else "Difference, in percentage points"
    return DotPlot(measure, sections, scale * found.original.difference)


def placebo_sentence(found: Robustness) -> str:
    """How the placebos came out."""
    rivals = as_large(found.original, found.placebos)
    return (
        f"Of {len(found.placebos):,} placebo splits, the interval leaves out 0 in "
        f"{false_alarms(found.placebos) or 'none'} (one in twenty is expected), and the "
        f"difference is as large as the finding in {rivals or 'none'}."
    )


def _bounded(value: float | None, lower: float | None, upper: float | None) -> str:
    if value is None or lower is None or upper is None:
        return ""
    return f"{signed(value)} ({signed(lower)} to {signed(upper)})"


def correlation_plot(found: Validation) -> DotPlot:
    """Each method's r: overall, and within the chosen column."""

    def dot(item: Correlation) -> Dot:
        name = METHOD_NAMES[item.method]
        if item.r is None:
            return Dot(name, remark="No r: it or the score does not vary.")
        gap = _bounded(item.gap, item.gap_lower, item.gap_upper)
        remark = "; ".join(filter(None, [gap and f"cuelag's lead: {gap}", item.form]))
        ends = item.lower or 0, item.upper or 0
        return Dot(name, item.r, *ends, _bounded(item.r, *ends), remark, item.method == "cuelag")

    parts = [("Overall", found.items)]
    for stratum in found.strata:
        parts.append((stratum.value or f"Within {found.within}, pooled", stratum.items))
    sections = [
        Section(f"{name}: {items[0].n:,} {found.unit}", list(map(dot, items)))
        for name, items in parts
        if items
    ]
    return DotPlot("Pearson's r", sections)


@dataclass(frozen=True)
class Mark:
    """A point of a scatter. `series` indexes the legend, and is −1 for a point outside it.

    Its `label` lies to one `side`: a step across and a step down. With no room, it has none.
    """

    point: Point
    series: int
    label: str = ""
    side: tuple[int, int] = (1, 0)


@dataclass(frozen=True)
class Scatter:
    """Our measure against the outside score. `line` has the ends of the least-squares line."""

    x_title: str
    y_title: str
    x: Axis
    y: Axis
    marks: Sequence[Mark]
    legend: Sequence[str]
    line: tuple[tuple[float, float], ...]
    has_intervals: bool


def scatter_plot(found: Validation) -> Scatter | None:
    """None if the points are withheld. Of very many, it draws an even sample."""
    if not found.points:
        return None
    points = found.points[:: math.ceil(len(found.points) / MOST_DOTS)]
    few = len(points) <= _MOST_LABELS
    scores, means = np.transpose([(point.score, point.mean) for point in found.points])
    # Wide intervals may run off the plot, or they would squeeze the points and their labels.
    room = np.ptp(means) / 8
    x, y = Axis.over(scores.tolist(), 8), Axis.over([means.min() - room, means.max() + room], 7)
    middle, level = float(scores.mean()), float(means.mean())
    spread = scores - middle
    slope = float(spread @ means / (spread @ spread or 1))

    def fitted(score: float) -> float:
        return level + slope * (score - middle)

    values = [point.value for point in points if point.value]
    legend = sorted(sorted(dict.fromkeys(values), key=values.count, reverse=True)[:_MOST_COLOURS])
    furthest = sorted(
        range(len(points)), key=lambda i: -abs(points[i].mean - fitted(points[i].score))
    )
    labels = _labels(points, furthest[: _MOST_LABELS if few else _MOST_LABELS // 4], x, y)
    marks = [
        Mark(p, legend.index(p.value) if p.value in legend else -1, *labels.get(at, ("", (1, 0))))
        for at, p in enumerate(points)
    ]
    along = np.linspace(scores.min(), scores.max(), 100).tolist()
    inside = [(score, fitted(score)) for score in along if y.low <= fitted(score) <= y.high]
    line = inside[0], inside[-1]
    measure = "Position" if found.share == POSITION else f"Share of {found.share}"
    return Scatter(found.against, measure, x, y, marks, legend, line, few)


def _labels(
    points: Sequence[Point], wanted: Sequence[int], x: Axis, y: Axis
) -> dict[int, tuple[str, tuple[int, int]]]:
    """Each wanted label at the first side of its point where it covers no other, and no point."""
    centres = np.array([(x.part(p.score), 1 - y.part(p.mean)) for p in points])
    centres *= (SCATTER_WIDTH, SCATTER_HEIGHT)
    taken = np.hstack([centres - _RADIUS + 1, centres + _RADIUS - 1])
    # What all the labels begin with, such as a folder's name, tells none of them apart.
    parts = zip(*(re.findall(r".*?[_/]", point.label) for point in points), strict=False)
    shared = sum(len(each[0]) for each in takewhile(lambda each: len(set(each)) == 1, parts))
    placed = {}
    for at in wanted:
        text = points[at].label[shared:]
        text = text if len(text) <= _LONGEST_LABEL else f"{text[:17]}…{text[-10:]}"
        half = np.array([_LETTER_WIDTH * len(text), _LINE_HEIGHT]) / 2
        for side in _SIDES:
            middle = centres[at] + np.array(side) * (half + _RADIUS + 1)
            low, high = middle - half, middle + half
            inside = (low >= 0).all() and (high <= (SCATTER_WIDTH, SCATTER_HEIGHT)).all()
            if inside and not ((low < taken[:, 2:]) & (high > taken[:, :2])).all(axis=1).any():
                taken, placed[at] = np.vstack([taken, [*low, *high]]), (text, side)
                break
    return placed
