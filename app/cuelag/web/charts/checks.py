"""The charts of a run's checks."""

from cuelag.analysis.checks.results import Validation
from cuelag.exports.plots import SCATTER_HEIGHT, Axis, Dot, DotPlot, Mark, Scatter
from cuelag.web.charts.colours import PALETTE
from cuelag.web.charts.figure import (
    GREY,
    HOVER,
    LINE_HEIGHT,
    Chart,
    Json,
    chart,
    heading,
    plain,
    row_axis,
    wrapped,
)

_DASHED = {"color": GREY, "dash": "dash", "width": 1.5}
_SYMBOLS = ("circle", "square", "diamond", "triangle-up", "triangle-down", "cross", "circle-open")
_ROW, _DENSE_ROW, _MOST_DENSE = 22, 6, 400
_ALARM = PALETTE[5]


def _axis(axis: Axis, title: str) -> Json:
    return {"range": [axis.low, axis.high], "title": {"text": plain(title, 60)}}


def dot_chart(plot: DotPlot, title: str) -> Chart:
    """A dot on its interval for each row, under its section's heading."""
    styles: dict[tuple[str, float, bool], list[tuple[float, Dot]]] = {}
    rows: list[list[object]] = [["section", "row", "value", "lower", "upper", "remark"]]
    notes, places, labels, y = [], [], [], 0.0
    for section in plot.sections:
        lines = wrapped(section.heading, 30)
        y += 9 + LINE_HEIGHT * len(lines)
        notes.append(heading(f"<b>{'<br>'.join(lines)}</b>", y))
        for dot in section.dots:
            lines = [] if section.dense else wrapped(dot.label, 18)
            room = max(_ROW, LINE_HEIGHT * len(lines) + 4.0)
            room = min(_DENSE_ROW, _MOST_DENSE / len(section.dots)) if section.dense else room
            if lines:
                places.append(y + room / 2)
                labels.append("<br>".join(lines))
            if dot.value is not None:
                colour = PALETTE[1] if dot.main else PALETTE[0]
                colour = (_ALARM if dot.solid else GREY) if section.dense else colour
                style = colour, 4 if section.dense else 10, dot.solid
                styles.setdefault(style, []).append((y + room / 2, dot))
            ends = [dot.lower, dot.upper] if dot.value is not None else [None, None]
            rows.append([section.heading, dot.label, dot.value, *ends, dot.remark])
            y += room
    layout: Json = {
        "annotations": notes,
        "yaxis": row_axis(places, labels, y + 6),
        "height": y + 60,
    }
    layout["xaxis"] = _axis(plot.axis, plot.measure) | {"zerolinecolor": GREY, "zerolinewidth": 2}
    if plot.mark is not None:
        upright = {"x0": plot.mark, "x1": plot.mark, "yref": "paper", "y0": 0, "y1": 1}
        layout["shapes"] = [{"type": "line", "layer": "below", "line": _DASHED, **upright}]
    traces = [_dots(dots, *style) for style, dots in styles.items()]
    description = f"{plot.measure}, as dots on 95% intervals. The table beside has the figures."
    return chart(title, description, traces, layout, rows)


def _dots(dots: list[tuple[float, Dot]], colour: str, size: float, solid: bool) -> Json:
    values = [dot.value or 0 for _, dot in dots]
    symbol = "circle" if solid else "circle-open"
    return HOVER | {
        "type": "scatter",
        "mode": "markers",
        "showlegend": False,
        "x": values,
        "y": [y for y, _ in dots],
        "marker": {"color": colour, "size": size, "symbol": symbol, "line": {"width": size / 5}}
        | ({"line": {"width": 0}} if solid else {}),
        "error_x": {
            "array": [dot.upper - x for x, (_, dot) in zip(values, dots, strict=True)],
            "arrayminus": [x - dot.lower for x, (_, dot) in zip(values, dots, strict=True)],
            "color": colour,
            "thickness": 2 if solid or size > _DENSE_ROW else 1,
            "width": 0,
        },
        "customdata": [f"{plain(dot.label)}<br>{dot.figures}" for _, dot in dots],
    }


def scatter_chart(found: Validation, plot: Scatter, pages: list[str]) -> Chart:
    """Our measure against the outside score. `pages` has the address of each mark."""
    across, up = zip(*plot.line, strict=True)
    line = {"x": across, "y": up, "mode": "lines", "line": _DASHED, "hoverinfo": "skip"}
    traces: list[Json] = [line | {"type": "scatter", "showlegend": False}]
    for series in [*range(len(plot.legend)), -1]:
        if marks := {at: mark for at, mark in enumerate(plot.marks) if mark.series == series}:
            traces.append(_marks(plot, series, marks))
    layout = {
        "xaxis": _axis(plot.x, plot.x_title) | {"zeroline": False},
        "yaxis": _axis(plot.y, plot.y_title),
        "height": SCATTER_HEIGHT + 100,
        "showlegend": bool(plot.legend),
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
    }
    rows: list[list[object]] = [["label", found.against, "mean", "lower", "upper", "within"]]
    rows += [[p.label, p.score, p.mean, p.lower, p.upper, p.value] for p in found.points]
    title = f"{plot.y_title} against {plot.x_title}"
    return chart(title, f"A scatter. {found.finding}", traces, layout, rows, links=pages)


def _marks(plot: Scatter, series: int, marks: dict[int, Mark]) -> Json:
    points, look = [mark.point for mark in marks.values()], series if plot.legend else 0
    size = 10 if plot.has_intervals else 6
    sides = [mark.side for mark in marks.values()]
    return HOVER | {
        "type": "scatter",
        "mode": "markers+text",
        "name": plain(plot.legend[series], 40) if series >= 0 else "others" * bool(plot.legend),
        "x": [p.score for p in points],
        "y": [p.mean for p in points],
        "text": [plain(mark.label) for mark in marks.values()],
        "textfont": {"size": 11},
        "textposition": [
            f"{('middle', 'bottom', 'top')[down]} {('center', 'right', 'left')[across]}"
            for across, down in sides
        ],
        "cliponaxis": False,
        "marker": {
            "color": PALETTE[look] if look >= 0 else GREY,
            "symbol": _SYMBOLS[look],
            "size": size,
        },
        "error_y": {
            "visible": plot.has_intervals,
            "array": [0 if p.upper is None else p.upper - p.mean for p in points],
            "arrayminus": [0 if p.lower is None else p.mean - p.lower for p in points],
            "color": f"{GREY}66",
            "thickness": 1,
            "width": 0,
        },
        "customdata": [f"{plain(p.label)}<br>{p.score:g}, and ours {p.mean:.2f}" for p in points],
        "meta": list(marks),
    }
