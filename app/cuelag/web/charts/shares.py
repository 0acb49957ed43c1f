"""The shares of groups: stacked bars, as in the paper's Figure 4, and their intervals."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from cuelag.analysis.wording import HasShares, branch_shares, percent, span
from cuelag.inference.groups import group_label
from cuelag.results import GroupResult, Share
from cuelag.tree import Tree
from cuelag.web.charts.colours import colours_of, ink_on
from cuelag.web.charts.figure import HOVER, Chart, Json, chart, heading, plain, row_axis, share_axis


def shown_shares(group: HasShares, tree: Tree, fine: bool) -> list[Share]:
    """Shares that sum to 1: every state's own, or each branch's whole."""
    if not fine:
        return branch_shares(group, tree)
    return [s for s in group.shares[2:] if s.scope == "own" and not s.folded_into]


def anchor(states: Tree, share: Share) -> str:
    """The id of the part of a group's page that explains a share."""
    node = states.names.index(share.ideology)
    whole = share.scope == "subtree" or not (states.parents[node] or states.children(node))
    return f"{'branch' if whole else 'state'}-{node}"


def share_name(states: Tree, ideology: str, scope: str) -> str:
    """An ideology's name, marked where the finer ones below it are left out."""
    alone = scope == "own" and states.children(states.names.index(ideology))
    return f"{ideology} (itself)" if alone else ideology


def _figures(share: Share) -> str:
    return f"{percent(share.mean)} ({span(share.lower, share.upper)})"


def _caveat(group: GroupResult) -> str:
    return " (no cues)" if not group.cue_count else "" if group.converged else " (not converged)"


@dataclass(frozen=True)
class ShareCharts:
    """The charts of some groups. `pages` has each group's address, if they have any."""

    groups: Sequence[GroupResult]
    states: Tree
    colours: dict[str, str]
    table: list[list[Share]]
    axis: str
    pages: Sequence[str]

    @classmethod
    def of(
        cls,
        groups: Sequence[GroupResult],
        tree: Tree,
        states: Tree,
        fine: bool,
        weighting: str,
        pages: Sequence[str] = (),
    ) -> "ShareCharts":
        """Charts of the broad or the fine shares."""
        axis = "Share of speaking time" if weighting == "time" else "Share of cues"
        table = [shown_shares(group, tree, fine) for group in groups]
        return cls(groups, states, colours_of(tree), table, axis, pages)

    @property
    def names(self) -> list[str]:
        """The name of each column of `table`."""
        return [share_name(self.states, s.ideology, s.scope) for s in self.table[0]]

    def _series(self) -> Iterator[tuple[Json, tuple[Share, ...]]]:
        """For each ideology, what its trace has in either chart, and its share of each group."""
        for column, shares in enumerate(zip(*self.table, strict=True)):
            name = plain(self.names[column])
            trace: Json = HOVER | {
                "name": name,
                "customdata": [
                    f"{plain(group_label(group.key))}<br>{name} {_figures(share)}"
                    for group, share in zip(self.groups, shares, strict=True)
                ],
            }
            trace["x"] = [share.mean for share in shares]
            trace["marker"] = {"color": self.colours[shares[0].ideology]}
            trace["meta"] = [column * len(self.pages) + row for row in range(len(self.pages))]
            yield trace, shares

    def _chart(self, title: str, description: str, traces: list[Json], layout: Json) -> Chart:
        columns = ["ideology", "scope", "mean", "lower", "upper"]
        rows: list[list[object]] = [[*self.groups[0].key, *columns, "cues", "converged"]]
        rows += (
            [*g.key.values(), *(getattr(s, name) for name in columns), g.cue_count, g.converged]
            for g, shares in zip(self.groups, self.table, strict=True)
            for s in shares
        )
        first = self.table[0]
        legend = {name: self.colours[s.ideology] for name, s in zip(self.names, first, strict=True)}
        links = [f"{page}#{anchor(self.states, share)}" for share in first for page in self.pages]
        layout |= {"xaxis": share_axis(self.axis)}
        return chart(title, description, traces, layout, rows, legend, links)

    def bars(self) -> Chart:
        """A stacked bar for each group, with a speaker's epochs together under their name."""
        headings, places, labels, y, speaker = [], [], [], 0, None
        for group in self.groups:
            first, *rest = [*group.key.values()] or [group_label({})]
            if first != speaker or not rest:
                y, speaker = y + 28, first
                headings.append(
                    heading(f"<b>{plain(first)}</b>{'' if rest else _caveat(group)}", y)
                )
            places.append(y + 16)
            labels.append(
                plain(", ".join(rest), 24) + _caveat(group).replace(" (", "<br>(") * bool(rest)
            )
            y += 32
        style = {"type": "bar", "orientation": "h", "y": places, "width": 28, "textangle": 0}
        style |= {"textposition": "inside", "insidetextanchor": "middle"}
        traces = [
            trace
            | style
            | {
                "text": [self._bar_label(trace["name"], share) for share in shares],
                "textfont": {"color": ink_on(trace["marker"]["color"])},
            }
            for trace, shares in self._series()
        ]
        layout = {
            "annotations": headings,
            "yaxis": row_axis(places, labels, y + 6),
            "height": y + 60,
            "barmode": "stack",
            "uniformtext": {"mode": "hide", "minsize": 12},
        }
        description = "A stacked bar of ideology shares for each group."
        return self._chart("Ideology shares", description, traces, layout)

    @staticmethod
    def _bar_label(name: str, share: Share) -> str:
        mean = share.mean or 0
        return f"{name} {percent(mean)}" if mean > 0.04 * (len(name) + 4) else percent(mean)

    def intervals(self) -> Chart:
        """A dot and a line for each share and its 95% interval."""
        height = 34 + 17 * len(self.names)
        tops = [height * row + 30 for row in range(len(self.groups))]
        traces = [
            trace
            | {
                "type": "scatter",
                "mode": "markers",
                "y": [top + 9 + 17 * rank for top in tops],
                "marker": trace["marker"] | {"size": 9},
                "cliponaxis": False,
                "error_x": {
                    "array": [(s.upper or 0) - (s.mean or 0) for s in shares],
                    "arrayminus": [(s.mean or 0) - (s.lower or 0) for s in shares],
                    "color": trace["marker"]["color"],
                    "thickness": 2.5,
                    "width": 0,
                },
            }
            for rank, (trace, shares) in enumerate(self._series())
        ]
        places = [top + 9 + 17 * rank for rank in range(len(traces)) for top in tops]
        labels = [plain(name, 24) for name in self.names for _ in tops]
        layout = {
            "annotations": [
                heading(f"<b>{plain(group_label(group.key))}</b>{_caveat(group)}", top)
                for group, top in zip(self.groups, tops, strict=True)
            ],
            "yaxis": row_axis(places, labels, height * len(tops)) | {"tickfont": {"size": 12}},
            "height": height * len(tops) + 54,
        }
        description = "Each ideology's share of each group, as a dot on its 95% interval."
        return self._chart("Shares with 95% intervals", description, traces, layout)
