"""The change in each share between two groups."""

from cuelag.analysis.wording import change_size, is_clear
from cuelag.inference.groups import group_label
from cuelag.services.runs.shifts import Shift, Shifts
from cuelag.tree import ROOT, Tree
from cuelag.web.charts.figure import GREY, HOVER, Chart, Json, chart, row_axis, wrapped
from cuelag.web.charts.shares import share_name


def shift_chart(found: Shifts, states: Tree, colours: dict[str, str]) -> Chart:
    """A dot on its interval for each ideology. It is hollow unless the change is clear."""
    before, after = group_label(found.before.key), group_label(found.after.key)
    traces: list[Json] = []
    rows: list[list[object]] = [
        [
            "from",
            "to",
            "ideology",
            "scope",
            "before",
            "after",
            "change",
            "lower",
            "upper",
            "converged",
            "time",
        ]
    ]
    labels, reach = [], 0.05
    items = list(found.items)
    if found.background and found.time == "all":
        items.append(Shift(ideology=ROOT, scope="own", contrast=found.background, rose=[], fell=[]))
    for row, item in enumerate(items):
        c, colour, broad = item.contrast, colours[item.ideology], item.scope == "subtree"
        broad |= item.ideology == ROOT
        name = "<br>".join(wrapped(share_name(states, item.ideology, item.scope), 24))
        labels.append(f"<b>{name}</b>" if broad else name)
        ends = [] if c.lower is None or c.upper is None else [c.lower, c.upper]
        reach = max(reach, *map(abs, [c.difference, *ends]))
        line: Json = {"x": [100 * end for end in ends], "y": [row + 0.5] * 2, "mode": "lines"}
        line |= {"line": {"color": colour, "width": 4 if broad else 2}, "hoverinfo": "skip"}
        dot: Json = HOVER | {"mode": "markers"}
        dot |= {"x": [100 * c.difference], "y": [row + 0.5]}
        dot["customdata"] = [f"{name} {change_size(c)}"]
        symbol = "circle" if is_clear(c) else "circle-open"
        dot["marker"] = {
            "color": colour,
            "size": 14 if broad else 10,
            "symbol": symbol,
            "line": {"width": 2},
        }
        traces += [t | {"type": "scatter", "showlegend": False} for t in (line, dot)]
        figures = [c.second, c.first, c.difference, c.lower, c.upper, c.converged, found.time]
        rows.append([before, after, item.ideology, item.scope, *figures])
    count = len(labels)
    layout = {
        "xaxis": {
            "range": [-110 * reach, 110 * reach],
            "zerolinecolor": GREY,
            "title": {"text": "Change, in percentage points"},
        },
        "yaxis": row_axis([row + 0.5 for row in range(count)], labels, count),
        "height": 60 + max(28 * count, 130),
    }
    description = "The change in each ideology's share, as a dot on its 95% interval."
    title = f"From {before} to {after}" + ", outside the background" * (found.time == "remaining")
    return chart(title, description, traces, layout, rows, converged=found.converged)
