"""All of a run's groups in order: each with its name, or thousands at a glance."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from cuelag.analysis.series.estimates import Measure
from cuelag.analysis.series.wording import figure, subject
from cuelag.analysis.wording import CANNOT_TELL
from cuelag.exports.tables import with_columns
from cuelag.inference.groups import group_label
from cuelag.results import Estimate
from cuelag.services.runs.runs import RunDetail
from cuelag.services.runs.series import Ranked
from cuelag.web.charts.colours import colours_of, translucent
from cuelag.web.charts.figure import GREY, HOVER, Chart, Json, chart, heading, plain, row_axis
from cuelag.web.charts.measures.scales import caption, measure_axis, reference_lines
from cuelag.web.charts.positions import position_colour

MOST_NAMED = 100
"""The rows of one chart that has a name on each."""
_ROW, _LABEL, _OVERVIEW_HEIGHT, _NAMED_IN_OVERVIEW = 19, 26, 440, 12


@dataclass(frozen=True)
class RankingCharts:
    """`ranked` are all the groups, in order. Their pages are below `home`."""

    run: RunDetail
    measure: Measure
    ranked: Sequence[Ranked]
    home: str

    @cached_property
    def _axis(self) -> Json:
        """One for every page of the ranking, so that pages can be compared."""
        ends = [
            end for g in self.ranked if g.estimate for end in (g.estimate.lower, g.estimate.upper)
        ]
        return measure_axis(self.run, self.measure, ends or [0])

    @cached_property
    def _colours(self) -> dict[str, str]:
        return colours_of(self.run.tree)

    def _colour(self, estimate: Estimate) -> str:
        if self.measure.ideology is None:
            return position_colour(self.run, self._colours, estimate)
        return (
            self._colours[self.measure.ideology]
            if self.measure.ideology != self.run.tree.names[0]
            else GREY
        )

    def _traces(self, groups: Sequence[Ranked], size: float, width: float) -> list[Json]:
        """The intervals of one colour are one line, since an error bar each would be thousands."""
        by_colour: dict[str, list[tuple[int, Estimate]]] = {}
        for row, group in enumerate(groups):
            if group.estimate:
                by_colour.setdefault(self._colour(group.estimate), []).append((row, group.estimate))
        bars: list[Json] = [
            {
                "x": [x for _, e in found for x in (round(e.lower, 4), round(e.upper, 4), None)],
                "y": [y for row, _ in found for y in (row + 0.5, row + 0.5, None)],
                "mode": "lines",
                "line": {"color": translucent(colour, 1 if width > 1 else 0.35), "width": width},
                "hoverinfo": "skip",
            }
            for colour, found in by_colour.items()
        ]
        dots: list[Json] = [
            HOVER
            | {
                "x": [round(e.mean, 4) for _, e in found],
                "y": [row + 0.5 for row, _ in found],
                "mode": "markers",
                "marker": {"color": colour, "size": size},
                "customdata": [
                    f"{_label(groups[row], 70)}<br>{figure(e, self.measure)}" for row, e in found
                ],
                "meta": [row for row, _ in found],
                "cliponaxis": False,
            }
            for colour, found in by_colour.items()
        ]
        return [trace | {"type": "scatter", "showlegend": False} for trace in (*bars, *dots)]

    def _chart(
        self, groups: Sequence[Ranked], traces: list[Json], layout: Json, note: str
    ) -> Chart:
        figures = ["mean", "lower", "upper"]
        ours = ["share", "time", *figures, "cannot_tell", "converged"]
        rows: list[Sequence[object]] = [with_columns(self.run.by, ours)]
        for g in groups:
            cells = [getattr(g.estimate, name, None) for name in figures]
            about = [self.measure.share, self.measure.time]
            rows.append([*g.key.values(), *about, *cells, not g.estimate, g.converged])
        layout["meta"] = {"phone": {"yaxis.tickfont.size": 9, "xaxis.nticks": 4}}
        poles = reference_lines(self.run, self.measure, self._axis["range"], "x")
        drawn = chart(
            f"{subject(self.measure, self.run.states)}, by group",
            "The groups in order, each as a dot on its 95% interval.",
            traces,
            layout | {"xaxis": self._axis, "shapes": poles.shapes, "hovermode": "closest"},
            rows,
            links=[f"{self.home}/groups/{group.position}" for group in groups],
            converged=all(group.converged for group in groups),
        )
        grey = "A dot is grey if its interval holds 0." * (self.measure.ideology is None)
        starred = "A group with * has not converged." * any(not g.converged for g in groups)
        words = caption(self.run, self.measure, note, grey, starred)
        return replace(drawn, file=f"{self.run.name}-ranking", note=words)

    def named(self, groups: Sequence[Ranked]) -> Chart:
        """Some of the groups, each with its name."""
        labels = [_label(group, _LABEL) for group in groups]
        rows = row_axis([row + 0.5 for row in range(len(groups))], labels, len(groups))
        excuses = [
            heading(f"<i>{CANNOT_TELL if group.has_cues else 'no cues'}</i>", row + 0.5)
            | {"yanchor": "middle", "font": {"size": 12}}
            for row, group in enumerate(groups)
            if not group.estimate
        ]
        layout: Json = {
            "yaxis": rows | {"showgrid": True, "griddash": "dot", "tickfont": {"size": 12}}
        }
        layout |= {"annotations": excuses, "height": _ROW * len(groups) + 80}
        layout["margin"] = {"l": 4, "r": 20, "t": 28, "b": 44}
        # A tall chart has its scale at the top too.
        layout["xaxis2"] = self._axis | {
            "overlaying": "x",
            "side": "top",
            "title": {"text": ""},
            "showgrid": False,
        }
        anchor = {"type": "scatter", "x": [], "y": [], "xaxis": "x2", "showlegend": False}
        traces = [*self._traces(groups, 9, 2), anchor]
        return self._chart(groups, traces, layout, "Each dot is a group, on its 95% interval.")

    def overview(self) -> Chart:
        """Every group that has a figure, in one screen. Names are given at even steps."""
        groups = [group for group in self.ranked if group.estimate]
        last = len(groups) - 1
        named = sorted(
            {round(last * at / (_NAMED_IN_OVERVIEW - 1)) for at in range(_NAMED_IN_OVERVIEW)}
        )
        labels = [_label(groups[row], _LABEL) for row in named]
        rows = row_axis([row + 0.5 for row in named], labels, len(groups))
        room = len(groups) / 50
        rows |= {"showgrid": True, "griddash": "dot", "tickfont": {"size": 12}}
        layout = {
            "yaxis": rows | {"range": [len(groups) + room, -room]},
            "height": _OVERVIEW_HEIGHT,
        }
        note = f"Each of {len(groups):,} groups is a dot on its 95% interval. Some are named."
        return self._chart(groups, self._traces(groups, 4 if last < 400 else 3, 1), layout, note)


def _label(group: Ranked, longest: int) -> str:
    return plain(group_label(group.key), longest) + " *" * (not group.converged)
