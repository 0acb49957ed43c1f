"""What every chart has."""

import csv
import html
import io
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from cuelag.spreadsheet import safe_cell

Json = dict[str, Any]


@dataclass(frozen=True)
class Chart:
    """A Plotly figure, a sentence for those who cannot see it, and its data as CSV."""

    title: str
    description: str
    figure: Json
    csv: str


def plain(text: str) -> str:
    """A user's text, safe from Plotly's reading of tags in labels."""
    return html.escape(text, quote=False)


def chart(
    title: str,
    description: str,
    traces: Sequence[Json],
    layout: Json,
    rows: Iterable[Sequence[object]],
) -> Chart:
    """`rows` are the chart's data, with a header first."""
    table = io.StringIO()
    csv.writer(table).writerows(
        [safe_cell(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    legend = {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "traceorder": "normal"}
    common = {"margin": {"l": 12, "r": 20, "t": 8, "b": 44}, "legend": legend, "showlegend": True}
    return Chart(title, description, {"data": traces, "layout": common | layout}, table.getvalue())


def share_axis(title: str) -> Json:
    """An axis from 0 to 100%."""
    return {
        "range": [0, 1],
        "tickformat": ".0%",
        "title": {"text": title},
        "fixedrange": True,
        "zeroline": False,
    }
