"""The ideology tree, alone or with a group's walk on it."""

from collections.abc import Sequence

from cuelag.analysis.wording import percent
from cuelag.services.runs.groups import Group
from cuelag.tree import Tree
from cuelag.web.charts.colours import colours_of
from cuelag.web.charts.figure import GREY, HOVER, Chart, Json, chart, plain


def _drawing(
    tree: Tree,
    colours: dict[str, str],
    labels: Sequence[str],
    sizes: Sequence[float],
    widths: Sequence[float],
    row_height: int,
) -> tuple[list[Json], Json]:
    """A row for each node, indented by its depth, which fits a phone however wide the tree."""
    depths = [len(tree.path(node)) for node in range(len(tree))]
    rows = [tree.place(name) for name in tree.names]
    edges: list[Json] = [
        {
            "x": [depths[parent], depths[parent], depths[parent] + 0.3, depths[node]],
            "y": [rows[parent], rows[node] - 0.3, rows[node], rows[node]],
            "mode": "lines",
            "line": {"color": GREY, "width": widths[node]},
            "hoverinfo": "skip",
        }
        for node, parent in list(enumerate(tree.parents))[1:]
    ]
    fill = [colours[name] for name in tree.names]
    nodes: Json = HOVER | {"mode": "markers"}
    nodes |= {"x": depths, "y": rows, "customdata": list(labels)}
    nodes["marker"] = {"color": fill, "size": list(sizes), "opacity": 1}
    style = {"showarrow": False, "xanchor": "left", "align": "left", "xshift": max(sizes) / 2 + 2}
    layout = {
        "annotations": [
            {"text": label, "x": depths[node], "y": rows[node], **style}
            for node, label in enumerate(labels)
        ],
        "xaxis": {"visible": False, "range": [-0.4, max(depths) + 7]},
        "yaxis": {"visible": False, "range": [len(tree) - 0.4, -0.6]},
        "margin": {"l": 4, "r": 4, "t": 4, "b": 4},
        "height": row_height * len(tree) + 12,
    }
    return [t | {"type": "scatter", "showlegend": False} for t in (*edges, nodes)], layout


def tree_chart(tree: Tree) -> Chart:
    """A tree, in its colours."""
    colours, count = colours_of(tree), len(tree)
    labels = list(map(plain, tree.names))
    traces, layout = _drawing(tree, colours, labels, [15] * count, [1.5] * count, 30)
    parents = ["", *(tree.names[parent] for parent in tree.parents[1:])]
    rows = [
        ("ideology", "parent", "colour"),
        *zip(tree.names, parents, colours.values(), strict=True),
    ]
    description = f"A tree of these ideologies: {', '.join(tree.names[1:])}."
    return chart("The ideology tree", description, traces, layout, rows)


def walk_chart(group: Group, tree: Tree, states: Tree, walks: bool) -> Chart:
    """Where a group's walk starts, rests and goes next. Unless it `walks`, every cue is a start."""
    own = {share.ideology: share.mean or 0 for share in group.shares if share.scope == "own"}
    starts = list(group.walk[states.names[0]].values())
    labels = ["Each restart begins here"]
    for name in states.names[1:]:
        onward = dict(group.walk[name])
        stays, following = onward.pop(name), max(onward, key=onward.__getitem__)
        moves = (
            f"<br>stays {percent(stays)}, to {plain(following, 18)} {percent(onward[following])}"
        )
        labels.append(f"<b>{plain(name)}</b> {percent(own[name])} of the time{moves * walks}")
    sizes = [8 + 34 * own[name] ** 0.5 for name in states.names]
    widths = (1 + 11 * (states.subtrees @ starts)).tolist()
    traces, layout = _drawing(states, colours_of(tree), labels, sizes, widths, 50)
    rows: list[list[object]] = [["from", "to", "probability", "converged"]]
    for origin in states.names if walks else states.names[:1]:
        rows += ([origin, to, group.walk[origin][to], group.converged] for to in states.names[1:])
    title = "The walk: dots show time, and lines where restarts go"
    description = "The ideology tree, with the time in each state and the moves between them."
    return chart(title, description, traces, layout, rows, converged=group.converged)
