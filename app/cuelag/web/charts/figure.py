"""What every chart has."""

import csv
import html
import io
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from jinja2.utils import htmlsafe_json_dumps
from pydantic_core import to_json

from cuelag.spreadsheet import safe_cell

Json = dict[str, Any]

HOVER = {"hovertemplate": "%{customdata}<extra></extra>"}
GREY = "#8b919b"
"""For lines that stand for no ideology. It shows on both the light and the dark page."""
LINE_HEIGHT = 17
_LONGEST_LABEL = 300


@dataclass(frozen=True)
class Chart:
    """A Plotly figure, a sentence for those who cannot see it, and its data as CSV.

    The page sets `legend` in HTML, which wraps on a phone; a download has Plotly's own.
    A trace's `meta` may give, for each point, the place among `links` of the page that it opens.
    A layout's `meta.phone` has changes for a narrow screen.
    Downloads are named `file`, or else after the chart's place in the page, and have the `note`
    below them. `labels` name lines at their ends, and the page's script keeps them apart.
    """

    title: str
    description: str
    figure: Json
    csv: str
    legend: Mapping[str, str] = field(default_factory=dict)
    links: Sequence[str] = ()
    file: str = ""
    note: str = ""
    labels: Sequence[Json] = ()

    @cached_property
    def payload(self) -> str:
        """What the page's script reads, as JSON that is safe inside a script element."""
        names = ("figure", "csv", "title", "file", "note", "labels")
        content = {name: getattr(self, name) for name in names}
        return script_json(content)


def script_json(content: Json) -> str:
    """JSON that is safe inside a script element. Pydantic writes numbers many times faster."""
    return htmlsafe_json_dumps(content, lambda value: to_json(value).decode())


def shortened(text: str, longest: int) -> str:
    """A text that is too long loses its middle, since names often differ only at their ends."""
    tail = longest // 3
    return text if len(text) <= longest else f"{text[: longest - tail - 1]}…{text[-tail:]}"


def plain(text: str, longest: int = 200) -> str:
    """A user's text, safe from Plotly's reading of tags in labels."""
    return html.escape(shortened(text, longest), quote=False)


def wrapped(text: str, width: int) -> list[str]:
    """A user's text as `plain` lines, as long as `width` ordinary letters. Capitals are wider."""
    width = round(width * 0.8) if text.isupper() else width
    return list(map(plain, textwrap.wrap(shortened(text, _LONGEST_LABEL), width)))


def chart(
    title: str,
    description: str,
    traces: Sequence[Json],
    layout: Json,
    rows: Iterable[Sequence[object]],
    legend: Mapping[str, str] | None = None,
    links: Sequence[str] = (),
    converged: bool = True,
) -> Chart:
    """`rows` are the chart's data, with a header first. The title goes with every download."""
    table = io.StringIO()
    csv.writer(table).writerows(
        [safe_cell(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    common = {"margin": {"l": 4, "r": 20, "t": 8, "b": 44}, "showlegend": False, "dragmode": False}
    figure = {"data": traces, "layout": common | layout}
    title += "" if converged else " (not converged)"
    return Chart(title, description, figure, table.getvalue(), legend or {}, links)


def share_axis(title: str) -> Json:
    """An axis from 0 to 100%."""
    return {"range": [0, 1], "tickformat": ".0%", "title": {"text": title}, "zeroline": False}


def row_axis(places: Sequence[float], labels: Sequence[str], end: float) -> Json:
    """An axis of labelled rows, from the top down."""
    ticks = {"tickvals": places, "ticktext": labels, "ticklabelstandoff": 8}
    return {"range": [end, 0], "showgrid": False, "zeroline": False, **ticks}


def heading(text: str, y: float, yref: str = "y") -> Json:
    """A label above a row or a panel, at the plot's left edge."""
    place = {"x": 0, "xref": "paper", "xanchor": "left", "y": y, "yref": yref, "yanchor": "bottom"}
    return {"text": text, "showarrow": False, "borderpad": 1, "align": "left", **place}


def panels(
    titles: Sequence[str], height: int, x: Json, y: Json, x_title: str = "", same_y: bool = True
) -> Json:
    """The layout of panels one above another. Panel n has the axes that `axes(n)` gives."""
    gap, total = 58, len(titles) * (height + 58)
    layout: Json = {"annotations": [], "height": total + 30}
    layout["margin"] = {"l": 48, "r": 20, "t": 0, "b": 30 + 16 * bool(x_title)}
    for panel, title in enumerate(titles):
        top, names = 1 - (panel * (height + gap) + gap / 2) / total, axes(panel)
        domain = [max(top - height / total - (panel == len(titles) - 1), 0), top]
        layout["annotations"].append(heading(title, top, "paper"))
        layout[f"yaxis{names['yaxis'][1:]}"] = (
            y
            | {"domain": domain, "anchor": names["xaxis"]}
            | ({"matches": "y"} if panel and same_y else {})
        )
        named = {"title": {"text": x_title}} if panel == len(titles) - 1 else {}
        # Every panel takes the first one's range, which then holds the data of them all.
        shared = {"matches": "x"} if panel else {}
        layout[f"xaxis{names['xaxis'][1:]}"] = x | {"anchor": names["yaxis"]} | named | shared
    return layout


def axes(panel: int) -> dict[str, str]:
    """What puts a trace in a panel."""
    number = str(panel + 1) if panel else ""
    return {"xaxis": f"x{number}", "yaxis": f"y{number}"}
