"""The shares of groups: stacked bars, as in the paper's Figure 4, and their intervals."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from cuelag.analysis.contrasts import Time
from cuelag.analysis.readings import Reading
from cuelag.analysis.wording import amount, percent
from cuelag.results import Share
from cuelag.services.runs.runs import RunDetail
from cuelag.tree import Tree
from cuelag.web.charts.colours import colours_of, ink_on
from cuelag.web.charts.figure import (
    HOVER,
    LINE_HEIGHT,
    Chart,
    Json,
    chart,
    heading,
    plain,
    row_axis,
    share_axis,
    wrapped,
)
from cuelag.web.charts.rows import Row, place_rows


def anchor(states: Tree, share: Share) -> str:
    """The id of the part of a group's page that explains a share."""
    node = states.names.index(share.ideology)
    if not node:
        return "background"
    whole = share.scope == "subtree" or not (states.parents[node] or states.children(node))
    return f"{'branch' if whole else 'state'}-{node}"


def share_name(states: Tree, ideology: str, scope: str) -> str:
    """An ideology's name, marked where the finer ones below it are left out."""
    node = states.names.index(ideology)
    return f"{ideology} (itself)" if scope == "own" and node and states.children(node) else ideology


def shown_shares(run: RunDetail, reading: Reading, fine: bool, time: Time) -> list[Share]:
    """Shares that sum to 1: every state's own, or each branch's whole, and then the background."""
    if fine:
        shares = [s for s in reading.of_time(time)[2:] if s.scope == "own" and not s.folded_into]
        shares.sort(key=lambda share: run.states.place(share.ideology))
    else:
        shares = reading.branches(time)
    return shares + [reading.background] * (run.has_background and time == "all")


def share_title(run: RunDetail, time: Time) -> str:
    """What an axis of shares measures."""
    unit = "time" if run.settings.weighting == "time" else "cues"
    if time == "remaining":
        return f"Share of {unit} outside background"
    return "Share of speaking time" if unit == "time" else "Share of cues"


@dataclass(frozen=True)
class ShareCharts:
    """The charts of some groups' broad or `fine` shares."""

    run: RunDetail
    rows: Sequence[Row]
    fine: bool
    time: Time = "all"

    @cached_property
    def colours(self) -> dict[str, str]:
        """Each ideology's."""
        return colours_of(self.run.tree)

    @cached_property
    def table(self) -> list[list[Share]]:
        """Each row's shares."""
        return [shown_shares(self.run, row.reading, self.fine, self.time) for row in self.rows]

    @cached_property
    def names(self) -> list[str]:
        """The name of each column of `table`."""
        return [share_name(self.run.states, s.ideology, s.scope) for s in self.table[0]]

    @cached_property
    def blank(self) -> list[bool]:
        """Which rows have no shares worth drawing."""
        return [
            not row.reading.estimated or (self.time == "remaining" and row.reading.cannot_tell)
            for row in self.rows
        ]

    def _series(self) -> Iterator[tuple[Json, tuple[Share, ...]]]:
        """For each ideology, what its trace has in either chart, and its share of each group."""
        count = len(self.rows)
        for column, shares in enumerate(zip(*self.table, strict=True)):
            name = plain(self.names[column])
            trace: Json = HOVER | {
                "name": name,
                "customdata": [
                    f"{plain(row.label)}<br>{name} {amount(share)}"
                    for row, share in zip(self.rows, shares, strict=True)
                ],
            }
            trace["x"] = [None if b else s.mean for s, b in zip(shares, self.blank, strict=True)]
            trace["marker"] = {"color": self.colours[shares[0].ideology]}
            trace["meta"] = [column * count + row for row in range(count)]
            yield trace, shares

    def _chart(self, title: str, description: str, traces: list[Json], layout: Json) -> Chart:
        columns = ["ideology", "scope", "mean", "lower", "upper"]
        header = [*self.rows[0].key, *columns, "cues", "converged", "time", "cannot_tell"]
        table: list[Sequence[object]] = [header]
        for row, shares in zip(self.rows, self.table, strict=True):
            about = [row.cue_count, row.converged, self.time, row.reading.cannot_tell]
            table += (
                [*row.key.values(), *(getattr(s, c) for c in columns), *about] for s in shares
            )
        first, states = self.table[0], self.run.states
        legend = {name: self.colours[s.ideology] for name, s in zip(self.names, first, strict=True)}
        links = [f"{r.page}#{anchor(states, s)}" for s in first for r in self.rows if r.page]
        layout |= {"xaxis": share_axis(share_title(self.run, self.time))}
        title += ", outside the background" * (self.time == "remaining")
        return chart(title, description, traces, layout, table, legend, links)

    def bars(self) -> Chart:
        """A stacked bar for each group. The page's script adds the names that have room."""
        places, layout = place_rows(self.rows, 32, self.blank)
        style = {"type": "bar", "orientation": "h", "y": places, "width": 28, "textangle": 0}
        style |= {"textposition": "inside", "insidetextanchor": "middle"}
        traces = [
            trace
            | style
            | {
                "text": [percent(share.mean) for share in shares],
                "textfont": {"color": ink_on(trace["marker"]["color"])},
            }
            for trace, shares in self._series()
        ]
        layout |= {"barmode": "stack", "uniformtext": {"mode": "hide", "minsize": 12}}
        description = "A stacked bar of ideology shares for each group."
        return self._chart("Ideology shares", description, traces, layout)

    def intervals(self) -> Chart:
        """A dot and a line for each share and its 95% interval."""
        labels = [wrapped(name, 24) for name in self.names]
        step = LINE_HEIGHT * max(map(len, labels))
        headings, tops, y = [], [], 0
        for row, blank in zip(self.rows, self.blank, strict=True):
            lines = wrapped(row.label + row.caveat + f" ({row.excuse})" * blank, 34)
            tops.append(y := y + 13 + LINE_HEIGHT * len(lines))
            headings.append(heading(f"<b>{'<br>'.join(lines)}</b>", y))
            y += step * len(labels) + 4
        places = [[top + step * (rank + 0.5) for top in tops] for rank in range(len(labels))]
        traces = [
            trace
            | {
                "type": "scatter",
                "mode": "markers",
                "y": heights,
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
            for heights, (trace, shares) in zip(places, self._series(), strict=True)
        ]
        ticks = [place for heights in places for place in heights]
        axis = row_axis(ticks, ["<br>".join(lines) for lines in labels for _ in tops], y)
        layout = {"annotations": headings, "yaxis": axis | {"tickfont": {"size": 12}}}
        description = "Each ideology's share of each group, as a dot on its 95% interval."
        return self._chart(
            "Shares with 95% intervals", description, traces, layout | {"height": y + 54}
        )
