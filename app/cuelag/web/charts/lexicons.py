"""A lexicon's similarity heatmap (paper 2.5), and its selectors compared (paper, Figure 2)."""

from collections.abc import Sequence
from dataclasses import asdict, astuple

from cuelag.lexicon.report import Point
from cuelag.services.lexicons.lexicons import Similarity
from cuelag.web.charts.colours import PALETTE
from cuelag.web.charts.figure import HOVER, Chart, Json, axes, chart, panels, plain

_SELECTORS = {
    "sage": "SAGE",
    "sage-no-topics": "SAGE without topics",
    "pmi": "PMI",
    "wapmi": "WAPMI",
}
_TERMS = {"bigrams-trigrams": "Bigrams and trigrams", "unigrams": "Single words"}


def heatmap(found: Similarity) -> Chart:
    """The cosine of each pair of ideologies. The hues are no ideology's."""
    names = list(map(plain, found.ideologies))
    trace = {
        "type": "heatmap",
        "z": found.cosines,
        "zmin": -1,
        "zmax": 1,
        "colorscale": [[0, "#8c510a"], [0.5, "#f3f1ec"], [1, "#01665e"]],
        "colorbar": {"thickness": 10, "outlinewidth": 0, "dtick": 0.5},
        "xgap": 2,
        "ygap": 2,
        "customdata": [[f"{row} and {column}" for column in names] for row in names],
        "hovertemplate": "%{customdata}: %{z:.2f}<extra></extra>",
    }
    labels = [plain(name, 20) for name in found.ideologies]
    axis = {"tickvals": list(range(len(names))), "ticktext": labels, "ticks": ""}
    axis |= {"showgrid": False, "zeroline": False}
    layout = {
        "xaxis": axis | {"tickangle": -55},
        "yaxis": axis | {"autorange": "reversed"},
        "height": 130 + max(26 * len(names), 160),
    }
    rows: list[list[object]] = [["ideology", *found.ideologies]]
    rows += ([name, *row] for name, row in zip(found.ideologies, found.cosines, strict=True))
    description = "A heatmap of the cosine between each pair of ideologies' cue weights."
    return chart("Cosine similarity of the ideologies", description, [trace], layout, rows)


def selector_curves(points: Sequence[Point]) -> Chart:
    """Held-out accuracy against the number of features, for each way of choosing them."""
    legend, traces = dict(zip(_SELECTORS.values(), PALETTE, strict=False)), []
    for panel, terms in enumerate(_TERMS):
        for symbol, (selector, name) in enumerate(_SELECTORS.items()):
            own = [p for p in points if (p.terms, p.selector) == (terms, selector) and p.features]
            own.sort(key=lambda point: point.features)
            trace: Json = HOVER | axes(panel) | {"type": "scatter", "name": name}
            trace |= {
                "x": [point.features for point in own],
                "y": [point.accuracy for point in own],
                "mode": "lines+markers",
                "marker": {"color": legend[name], "symbol": symbol, "size": 8},
                "customdata": [f"{name}, λ = {p.penalty:g}: {p.accuracy:.1%}" for p in own],
                "showlegend": not panel,
            }
            traces.append(trace)
    layout = panels(
        [f"<b>{title}</b>" for title in _TERMS.values()],
        145,
        {"type": "log", "dtick": "D2", "tickangle": 0, "tickformat": ",d"},
        {"tickformat": ".1~%", "nticks": 5},
        "Features",
    )
    rows: list[Sequence[object]] = [list(asdict(points[0])), *map(astuple, points)]
    description = "Accuracy against the number of features, for SAGE, PMI and WAPMI."
    return chart("Accuracy on held-out documents", description, traces, layout, rows, legend)
