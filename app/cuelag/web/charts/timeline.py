"""A speech's cue-lag timeline."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cuelag.services.runs.speeches import Path
from cuelag.tree import Tree
from cuelag.web.charts.colours import colours_of
from cuelag.web.charts.figure import Chart, Json, chart, plain, share_axis
from cuelag.web.charts.shares import share_name

# More steps than a screen has pixels would only slow the browser down.
_MOST_STEPS = 700


@dataclass(frozen=True)
class Timeline:
    """The chart, and what the page's script needs of each cue, column by column."""

    chart: Chart
    cues: Json


def timeline(path: Path, phrases: Sequence[str], tree: Tree, states: Tree) -> Timeline:
    """Each cue's state probabilities over its time, above a tick for the cue itself.

    The second half of the traces are the ticks, a trace for each state.
    """
    steps, names, colours = path.items, states.names, colours_of(tree)
    chances = np.array([list(step.probabilities.values()) for step in steps]).round(4)
    lengths = np.array([step.term.count("_") + 1 for step in steps])
    places = np.cumsum([step.lag for step in steps] + lengths) - lengths / 2
    total = float(places[-1] + lengths[-1] / 2 + path.final_lag)
    edges = np.concatenate([[0], (places[1:] + places[:-1]) / 2, [total]])
    firsts = np.arange(0, len(steps), -(-len(steps) // _MOST_STEPS))
    widths = np.diff(edges)[:, None]
    means = (np.add.reduceat(chances * widths, firsts) / np.add.reduceat(widths, firsts)).round(3)
    labels = [share_name(states, name, "own") for name in names]
    areas: list[Json] = [
        {
            "name": plain(label),
            "x": [*edges[firsts].tolist(), total],
            "y": [*column, column[-1]],
            "line": {"shape": "hv", "width": 0, "color": colours[name]},
            "fillcolor": colours[name],
            "stackgroup": "states",
        }
        for name, label, column in zip(names, labels, means.T.tolist(), strict=True)
    ]
    ticks: list[Json] = [
        {
            "x": [],
            "y": [],
            "yaxis": "y2",
            "showlegend": False,
            "line": {"color": colours[name], "width": 1.2, "simplify": False},
        }
        for name in names
    ]
    traces = [t | {"type": "scatter", "mode": "lines", "hoverinfo": "skip"} for t in areas + ticks]
    words = {"title": {"text": "Words into the speech", "standoff": 4}, "showgrid": False}
    layout = {
        "height": 200,
        "margin": {"l": 44, "r": 12, "t": 8, "b": 40},
        "xaxis": words | {"range": [0, total], "anchor": "y2", "zeroline": False},
        "yaxis": share_axis("") | {"domain": [0.16, 1], "dtick": 0.5},
        "yaxis2": {"domain": [0, 0.12], "range": [0, 1], "visible": False},
    }
    header = ["phrase", "term", "lag", "start", "end", "restart", "most_probable_path"]
    rows: list[list[object]] = [[*header, *names, "converged"]]
    for phrase, s, row in zip(phrases, steps, chances.tolist(), strict=True):
        rows.append(
            [phrase, s.term, s.lag, s.start, s.end, s.restart, s.state, *row, path.converged]
        )
    legend = {label: colours[name] for name, label in zip(names, labels, strict=True)}
    drawn = chart(
        "The chance of each ideology, cue by cue",
        "The probability of each ideology along the speech, with a tick for each cue.",
        traces,
        layout,
        rows,
        legend,
        converged=path.converged,
    )
    number = {name: at for at, name in enumerate(names)}
    paths = [[step.state for step in steps], *path.sampled_paths]
    cues = {
        "states": list(legend.items()),
        "total": total,
        "places": places.tolist(),
        "lags": [step.lag for step in steps],
        "restarts": [round(100 * step.restart) for step in steps],
        "repeated": [int(step.repeated) for step in steps],
        "chances": (100 * chances).round().astype(int).tolist(),
        "paths": [[number[name] for name in each] for each in paths],
    }
    return Timeline(drawn, cues)
