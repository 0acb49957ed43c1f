"""A position or a share over time: a line for each speaker or party, on one axis."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, pairwise
from statistics import median

from cuelag.analysis.series.axis import Epoch
from cuelag.analysis.series.lines import Point, Series
from cuelag.analysis.series.wording import figure, number, subject, what_a_point_is
from cuelag.exports.series import over_time_table
from cuelag.inference.groups import group_label
from cuelag.results import Estimate
from cuelag.services.runs.runs import RunDetail
from cuelag.web.charts.colours import PALETTE, translucent
from cuelag.web.charts.figure import HOVER, Chart, Json, chart, plain, wrapped
from cuelag.web.charts.measures.scales import caption, measure_axis, reference_lines
from cuelag.web.charts.measures.time_axis import TimeAxis, epoch_marks

MOST_LINES = 24

_HEIGHT = 400
_MOST_DOTS, _MOST_LISTED = 4000, 6
_SYMBOLS = ("circle", "square", "diamond", "triangle-up", "triangle-down", "x", "cross", "star")
_LONG_GAP = 6
"""A line is broken where it has no point for this many of the chart's usual gaps."""


def line_names(series: Series) -> list[str]:
    """The lines that have several points and then the others, each by their words."""
    points, words = Counter[str](), Counter[str]()
    for point in series.points:
        points[name := group_label(point.line)] += 1
        words[name] += point.words
    return sorted(points, key=lambda name: (points[name] > 1, words[name]), reverse=True)


def line_colours(
    names: Sequence[str], drawn: Sequence[str], own: Mapping[str, str]
) -> dict[str, str]:
    """A line keeps its colour when others are hidden. `own` are the user's, as "#rrggbb"."""
    colours = {name: PALETTE[at] for at, name in enumerate(names[: len(PALETTE)]) if name in drawn}
    free = [colour for colour in PALETTE if colour not in colours.values()] + [*PALETTE] * 3
    colours |= zip((name for name in drawn if name not in colours), free, strict=False)
    chosen = {n: c for n, c in own.items() if n in drawn and re.fullmatch("#[0-9a-fA-F]{6}", c)}
    return {name: (colours | chosen)[name] for name in drawn}


@dataclass(frozen=True)
class LineChart:
    """`colours` has the lines to draw. `titles` name the run's documents, whose pages, like its
    groups', are below `home`. Points that cannot be told are drawn, hollow, only if `faint`.
    """

    run: RunDetail
    series: Series
    colours: Mapping[str, str]
    titles: Sequence[str]
    home: str
    dots: bool = True
    faint: bool = False

    @cached_property
    def _lines(self) -> dict[str, list[Point]]:
        found: dict[str, list[Point]] = {name: [] for name in self.colours}
        for point in self.series.points:
            found.get(group_label(point.line), []).append(point)
        return found

    @cached_property
    def untold(self) -> list[Point]:
        """The points of these lines that have too little signal to tell a side."""
        return [point for points in self._lines.values() for point in points if point.cannot_tell]

    @cached_property
    def has_dots(self) -> bool:
        """Whether single documents can be shown behind the lines."""
        return 0 < sum(dot.line in self.colours for dot in self.series.dots) <= _MOST_DOTS

    @cached_property
    def _links(self) -> dict[str, int]:
        return {}

    def _link(self, kind: str, position: int) -> int:
        return self._links.setdefault(f"{self.home}/{kind}/{position}", len(self._links))

    @cached_property
    def _axis(self) -> TimeAxis:
        points = [point for own in self._lines.values() for point in own]
        days = [dot.date for dot in self.series.dots if dot.line in self._lines]
        days += [epoch.first for epoch in self._epochs]
        days += [point.date for point in points if point.date]
        used = {point.period for point in points}
        values = [period for period in self.series.periods if period in used]
        return TimeAxis(days, values, self.series.settings.along or "")

    @cached_property
    def _epochs(self) -> list[Epoch]:
        return [epoch for epoch in self.series.epochs if epoch.line in self._lines]

    def _x(self, point: Point) -> str | float:
        """Along a column of no dates, lines are set a little apart, so that their bars show."""
        rank = [*self._lines].index(group_label(point.line)) - (len(self._lines) - 1) / 2
        aside = rank * min(0.03, 0.3 / len(self._lines)) * bool(self.series.periods)
        return self._axis.value(self._axis.place(point) + aside)

    @cached_property
    def _longest_gap(self) -> float:
        gaps = [
            self._axis.place(b) - self._axis.place(a)
            for p in self._lines.values()
            for a, b in pairwise(p)
        ]
        return _LONG_GAP * max(median(gaps or [1]), 1)

    def _stretches(self, points: Sequence[Point]) -> list[list[Point]]:
        """A line's points that are drawn, parted at a long gap or at one that is not."""
        found: list[list[Point]] = [[]]
        for point in points:
            far = (
                found[-1]
                and self._axis.place(point) - self._axis.place(found[-1][-1]) > self._longest_gap
            )
            hidden = point.cannot_tell and not self.faint
            if far or hidden:
                found.append([])
            found[-1] += [point] * (not hidden)
        return list(filter(None, found))

    def _hover(self, point: Point) -> str:
        alone = point.document_position
        about = f"{point.documents:,} documents" if alone is None else plain(self.titles[alone], 60)
        about += "<br>Too little signal to tell a side" * point.cannot_tell
        when = ", ".join(dict.fromkeys(filter(None, [point.period, point.epoch])))
        found = figure(Estimate(point.mean, point.lower, point.upper), self.series.measure)
        return (
            f"<b>{plain(group_label(point.line), 60)}</b>, {plain(when, 60)}<br>{found}<br>{about}"
        )

    def _line(self, name: str, symbol: str) -> tuple[list[Json], list[Json]]:
        """A line's bands, and then its strokes and markers, which go above every band."""
        colour, stretches = self.colours[name], self._stretches(self._lines[name])
        told = [point for stretch in stretches for point in stretch]
        quiet: Json = {"mode": "lines", "hoverinfo": "skip"}
        bands, strokes = list[Json](), list[Json]()
        for stretch in stretches:
            x = [self._x(point) for point in stretch]
            strokes.append(
                quiet
                | {"x": x, "y": [p.mean for p in stretch], "line": {"color": colour, "width": 2.2}}
            )
            if self._banded(stretch):
                y = [p.upper for p in stretch] + [p.lower for p in reversed(stretch)]
                fill = {"fill": "toself", "fillcolor": translucent(colour, 0.16)}
                bands.append(quiet | fill | {"x": x + x[::-1], "y": y, "line": {"width": 0}})
        for before, after in pairwise(stretches):
            ends = before[-1], after[0]
            dotted = {"line": {"color": translucent(colour, 0.7), "width": 1.2, "dash": "dot"}}
            x = [self._x(point) for point in ends]
            strokes.append(quiet | dotted | {"x": x, "y": [p.mean for p in ends]})
        barred = [not self._banded(stretch) for stretch in stretches for _ in stretch]
        bars = list(zip(told, barred, strict=True))
        markers: Json = HOVER | {
            "mode": "markers",
            "name": plain(name),
            "x": [self._x(point) for point in told],
            "y": [point.mean for point in told],
            "marker": {
                "color": colour,
                "symbol": [symbol + "-open" * p.cannot_tell for p in told],
                "line": {"color": colour, "width": 1.5},
                "size": 6 if len(told) > 25 else 8,
            },
            "error_y": {
                "array": [round(p.upper - p.mean, 6) if bar else None for p, bar in bars],
                "arrayminus": [round(p.mean - p.lower, 6) if bar else None for p, bar in bars],
                "color": translucent(colour, 0.7),
                "thickness": 1.6,
                "width": 3,
            },
            "customdata": list(map(self._hover, told)),
            "meta": [
                self._link("groups", p.group_position)
                if p.document_position is None
                else self._link("speeches", p.document_position)
                for p in told
            ],
            "cliponaxis": False,
        }
        return bands, [*strokes, markers]

    def _banded(self, stretch: Sequence[Point]) -> bool:
        return len(stretch) > 1 and not self.series.periods

    def _dots(self, name: str) -> Json:
        dots, measure = [dot for dot in self.series.dots if dot.line == name], self.series.measure
        return HOVER | {
            "mode": "markers",
            "x": [dot.date.isoformat() for dot in dots],
            "y": [dot.value for dot in dots],
            "marker": {"color": self.colours[name], "size": 4, "opacity": 0.3},
            "customdata": [
                f"{plain(self.titles[at], 60)}<br>{day}: {number(value, measure)}"
                for at, _, day, value in dots
            ],
            "meta": [self._link("speeches", dot.position) for dot in dots],
        }

    def draw(self) -> Chart | None:
        """The chart, unless it would have no point."""
        series, measure = self.series, self.series.measure
        told = {n: [*chain(*self._stretches(points))] for n, points in self._lines.items()}
        if not (told := {name: points for name, points in told.items() if points}):
            return None
        parts = [self._line(name, _SYMBOLS[at % len(_SYMBOLS)]) for at, name in enumerate(told)]
        dots = [self._dots(name) for name in told] if self.dots and self.has_dots else []
        layers = [
            *(t for bands, _ in parts for t in bands),
            *dots,
            *(t for _, ts in parts for t in ts),
        ]
        traces = [trace | {"type": "scatter", "showlegend": False} for trace in layers]
        points = [point for own in self._lines.values() for point in own]
        heights = [end for own in told.values() for p in own for end in (p.lower, p.upper)]
        y_axis = measure_axis(self.run, measure, [*heights, *(y for t in dots for y in t["y"])])
        marks = epoch_marks(self._epochs, self.colours, self._axis)
        poles = reference_lines(self.run, measure, y_axis["range"], "y")
        layout = {
            "xaxis": self._axis.layout(),
            "yaxis": y_axis,
            "shapes": marks.shapes + poles.shapes + self._axis.marks(),
            "annotations": marks.annotations,
            "margin": {"l": 8, "r": 12, "t": 10 + marks.room, "b": 36},
            "height": _HEIGHT + 46 + marks.room,
            "hovermode": "closest",
        }
        labels = [
            {"text": wrapped(name, 16)[:3], "colour": self.colours[name]}
            | {"x": self._x(own[-1]), "y": own[-1].mean}
            for name, own in told.items()
            if series.settings.lines
        ]
        table = over_time_table(replace(series, points=points))
        drawn = chart(
            f"{subject(measure, self.run.states)}, over time",
            f"Lines with 95% intervals for {', '.join(told)}. The table below has their figures.",
            traces,
            layout,
            [table.columns, *table.rows],
            links=list(self._links),
            converged=all(point.converged for point in points),
        )
        uprights = any("dash" in shape["line"] for shape in marks.shapes)
        note = self._caption(bool(dots), uprights)
        return replace(drawn, file=f"{self.run.name}-over-time", labels=labels, note=note)

    def _caption(self, dots: bool, uprights: bool) -> str:
        gaps = any(len(self._stretches(own)) > 1 for own in self._lines.values())
        names = [f"{group_label(p.line)} in {p.period}" for p in self.untold[:_MOST_LISTED]]
        more = f", and {len(self.untold) - len(names):,} more" * (len(self.untold) > len(names))
        untold = f"Left out, with too little signal to tell a side: {'; '.join(names)}{more}."
        if self.faint:
            untold = "A hollow point has too little signal to tell a side."
        told = ", where a side can be told" * self.series.measure.needs_signal
        sentences = [
            what_a_point_is(self.series),
            f"Small dots are single documents{told}." * dots,
            "A dotted line crosses a gap." * gaps,
            untold * bool(self.untold),
            "A dashed upright starts a line's next epoch." * uprights,
            self._axis.note,
        ]
        return caption(self.run, self.series.measure, *sentences)
