"""The map of groups by issues, and the parts of a move."""

import math
from collections.abc import Sequence
from dataclasses import replace

from cuelag.analysis.issue_wording import cell_finding, differs
from cuelag.analysis.issues import IssueCell
from cuelag.analysis.moves import Move
from cuelag.analysis.wording import place, pole_names, signed
from cuelag.exports.issues import issue_table, move_table
from cuelag.inference.groups import group_label
from cuelag.services.runs.runs import RunDetail
from cuelag.web.charts.colours import colours_of
from cuelag.web.charts.figure import GREY, HOVER, Chart, Json, chart, plain, row_axis, wrapped

_ROW, _WIDEST = 30, 30
_REACH = 2
"""The position at which a pole's colour is at its strongest."""
_MIDDLE = "#d9d6d0"
_LABELLED_GROUPS = 6
_SLIGHT = 0.004
"""An issue with less of the time than this on both sides is left out of a move's chart."""


def issue_chart(run: RunDetail, cells: Sequence[IssueCell], links: Sequence[str]) -> Chart:
    """A disc for each cell, with an area for its time and a colour for its position.

    The passages on no issue would dwarf the rest, and are left to the table.
    """
    width, poles = len(run.issues) + 1, pole_names(run.states)
    labels = [group_label(cell.group) for cell in cells[::width]]
    shown = [(at, c) for at, c in enumerate(cells) if c.words and at % width < len(run.issues)]
    most = max((cell.time for _, cell in shown), default=1)
    traces = []
    for placed in (True, False):
        own = [(at, c) for at, c in shown if placed == (c.mean is not None and not c.thin)]
        marker: Json = {
            "size": [max(_WIDEST * math.sqrt(c.time / most), 5) for _, c in own],
            "line": {"width": 1, "color": GREY},
            "opacity": 1,
            "color": GREY,
            "symbol": "circle" if placed or not poles else "circle-open",
        }
        if placed and poles:
            low, high = (colours_of(run.tree)[pole] for pole in poles)
            marker["color"] = [cell.mean for _, cell in own]
            marker |= {"cmin": -_REACH, "cmax": _REACH}
            marker["colorscale"] = [[0, low], [0.5, _MIDDLE], [1, high]]
            marker["colorbar"] = {"orientation": "h", "y": 0, "yanchor": "top", "thickness": 10}
            marker["colorbar"] |= {"len": 0.8, "outlinewidth": 0, "tickvals": [-1, 0, 1]}
            marker["colorbar"]["ticktext"] = [f"−1 {plain(poles[0])}", "0", f"+1 {plain(poles[1])}"]
        traces.append(
            HOVER
            | {
                "type": "scatter",
                "mode": "markers+text" if len(labels) <= 3 and placed else "markers",
                "x": [at // width + 0.5 for at, _ in own],
                "y": [at % width + 0.5 for at, _ in own],
                "marker": marker,
                "text": [signed(cell.mean or 0, 1) for _, cell in own],
                "textposition": "middle right",
                "customdata": [
                    "<br>".join(wrapped(f"{group_label(c.group)}: {cell_finding(c)}", 44))
                    for _, c in own
                ],
                "meta": [sum(map(bool, links[:at])) if links[at] else None for at, _ in own],
            }
        )
    many = len(labels) > _LABELLED_GROUPS
    across = row_axis(
        [at + 0.5 for at in range(len(labels))],
        ["<br>".join(wrapped(label, 26 if many else 12)) for label in labels],
        0,
    )
    issues = ["<br>".join(wrapped(issue, 20)) for issue in run.issues]
    layout = {
        "xaxis": across | {"range": [0, len(labels)], "side": "top"},
        "yaxis": row_axis([at + 0.5 for at in range(len(issues))], issues, len(issues)),
        "height": _ROW * len(issues) + 130 + 70 * many,
    }
    layout["yaxis"]["showgrid"] = True  # type: ignore[index]
    table = issue_table(cells)
    note = "A disc's area is the time spent on the issue."
    if poles:
        note += " Its colour is the position taken there, and a hollow one is too thin to place."
    title = "Time and position by issue" if poles else "Time by issue"
    rows = [table.columns, *table.rows]
    drawn = chart(title, note, traces, layout, rows, links=[link for link in links if link])
    return replace(drawn, note=note, file=f"{run.name}-issues")


def move_chart(run: RunDetail, move: Move, title: str) -> Chart:
    """Each issue's part in the change of subjects and in the change within them, side by side."""
    items = [item for item in move.items if max(item.time_before, item.time_after) >= _SLIGHT]
    labels = ["<b>All issues</b>", *("<br>".join(wrapped(item.issue, 20)) for item in items)]
    poles, colours, traces = pole_names(run.states), colours_of(run.tree), []
    layout: Json = {"yaxis": row_axis([at + 0.5 for at in range(len(labels))], labels, len(labels))}
    parts = {
        "Change of subjects": [move.subjects, *(item.subjects for item in items)],
        "Change within subjects": [move.within, *(item.within for item in items)],
    }
    reach = 1.05 * max(max(-e.lower, e.upper, 0.01) for found in parts.values() for e in found)
    for number, (name, found) in zip(("", "2"), parts.items(), strict=True):
        traces.append(
            HOVER
            | {
                "type": "scatter",
                "mode": "markers",
                "xaxis": f"x{number}",
                "x": [each.mean for each in found],
                "y": [at + 0.5 for at in range(len(found))],
                "error_x": {"array": [e.upper - e.mean for e in found], "width": 0, "color": GREY},
                "marker": {
                    "color": [colours[poles[each.mean > 0]] for each in found],
                    "symbol": ["circle" if differs(each) else "circle-open" for each in found],
                    "size": [14] + [9] * len(items),
                    "opacity": 1,
                    "line": {"width": 1.5},
                },
                "customdata": [f"{a}: {place(e)}" for a, e in zip(labels, found, strict=True)],
            }
        )
        layout[f"xaxis{number}"] = {
            "domain": [0.52, 1] if number else [0, 0.48],
            "range": [-reach, reach],
            "side": "top",
            "zerolinecolor": GREY,
            "title": {"text": name.replace("Change ", "Change<br>")},
        }
    layout |= {"height": 24 * len(labels) + 100, "margin": {"l": 4, "r": 8, "t": 70, "b": 8}}
    note = (
        f"Each issue's part in the move, with its 95% interval: towards {poles[0]} below 0, and "
        f"towards {poles[1]} above. A solid dot is clear."
    )
    table = move_table(move)
    drawn = chart(title, note, traces, layout, [table.columns, *table.rows])
    return replace(drawn, note=note, file=f"{run.name}-move")
