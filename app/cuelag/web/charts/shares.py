"""The shares of groups: stacked bars, as in the paper's Figure 4, and their intervals."""

from collections.abc import Iterator, Sequence

from cuelag.analysis.groups import group_label
from cuelag.analysis.wording import branch_shares, percent, span
from cuelag.results import GroupResult, Share
from cuelag.tree import Tree
from cuelag.web.charts.colours import colours_of, ink_on
from cuelag.web.charts.figure import Chart, Json, chart, plain, share_axis


def shown_shares(group: GroupResult, tree: Tree, fine: bool) -> list[Share]:
    """Shares that sum to 1: every state's own, or each branch's whole."""
    if not fine:
        return branch_shares(group, tree)
    return [s for s in group.shares[2:] if s.scope == "own" and not s.folded_into]


def _label(share: Share) -> str:
    return f"{plain(share.ideology)} {percent(share.mean)} ({span(share.lower, share.upper)})"


def _series(
    groups: Sequence[GroupResult], tree: Tree, fine: bool
) -> Iterator[tuple[Json, list[Share]]]:
    """For each ideology, what its trace has in either chart, and its share of each group."""
    colours = colours_of(tree)
    for shares in zip(*(shown_shares(group, tree, fine) for group in groups), strict=True):
        name = shares[0].ideology
        labels = [
            f"{plain(group_label(group.key))}<br>{_label(share)}"
            for group, share in zip(groups, shares, strict=True)
        ]
        trace = {
            "name": plain(name),
            "x": [share.mean for share in shares],
            "marker": {"color": colours[name]},
            "customdata": labels,
            "hovertemplate": "%{customdata}<extra></extra>",
        }
        yield trace, list(shares)


def _layout(groups: Sequence[GroupResult], row_height: int, axis: str) -> Json:
    """Each group's name goes above its row, where even a phone has room for it."""
    labels = []
    for row, group in enumerate(groups):
        first, *rest = [*group.key.values()] or [group_label({})]
        state = "" if group.converged else " (not converged)"
        state = state if group.cue_count else " (no cues)"
        text = f"<b>{plain(first)}</b> {plain(', '.join(rest))}{state}"
        place = {"x": 0, "xref": "paper", "xanchor": "left", "y": row - 0.5, "yanchor": "top"}
        labels.append({"text": text, "showarrow": False, "borderpad": 0, "yshift": -5, **place})
    rows = {"range": [len(groups) - 0.5, -0.5], "visible": False, "fixedrange": True}
    height = 90 + row_height * len(groups)
    return {"annotations": labels, "xaxis": share_axis(axis), "yaxis": rows, "height": height}


def _rows(groups: Sequence[GroupResult], tree: Tree, fine: bool) -> Iterator[list[object]]:
    yield [*groups[0].key, "ideology", "scope", "mean", "lower", "upper", "cues", "converged"]
    for group in groups:
        for s in shown_shares(group, tree, fine):
            figures = [s.ideology, s.scope, s.mean, s.lower, s.upper]
            yield [*group.key.values(), *figures, group.cue_count, group.converged]


def bars(groups: Sequence[GroupResult], tree: Tree, fine: bool, axis: str) -> Chart:
    """A stacked bar for each group. A wide part is labelled with its share and interval."""
    traces = [
        trace
        | {
            "type": "bar",
            "orientation": "h",
            "y": [row + 0.2 for row in range(len(groups))],
            "width": 0.46,
            "text": [
                _label(s) if (s.mean or 0) > 0.45 else percent(s.mean) * ((s.mean or 0) > 0.06)
                for s in shares
            ],
            "textposition": "inside",
            "textangle": 0,
            "insidetextanchor": "middle",
            "textfont": {"color": ink_on(trace["marker"]["color"])},
        }
        for trace, shares in _series(groups, tree, fine)
    ]
    layout = _layout(groups, 56, axis) | {"barmode": "stack"}
    description = (
        "A stacked bar of ideology shares for each group. The table below has the figures."
    )
    return chart("Ideology shares", description, traces, layout, _rows(groups, tree, fine))


def intervals(groups: Sequence[GroupResult], tree: Tree, fine: bool, axis: str) -> Chart:
    """A dot and a line for each share and its 95% interval."""
    series = list(_series(groups, tree, fine))
    height = 34 + 11 * len(series)
    traces = [
        trace
        | {
            "type": "scatter",
            "mode": "markers",
            "y": [row - 0.5 + (32 + 11 * rank) / height for row in range(len(groups))],
            "marker": trace["marker"] | {"size": 8, "symbol": rank % 6},
            "cliponaxis": False,
            "error_x": {
                "array": [(s.upper or 0) - (s.mean or 0) for s in shares],
                "arrayminus": [(s.mean or 0) - (s.lower or 0) for s in shares],
                "color": trace["marker"]["color"],
                "width": 0,
            },
        }
        for rank, (trace, shares) in enumerate(series)
    ]
    description = "Each ideology's share of each group, as a dot on its 95% interval."
    rows = _rows(groups, tree, fine)
    return chart(
        "Shares with 95% intervals", description, traces, _layout(groups, height, axis), rows
    )
