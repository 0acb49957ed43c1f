"""A speech's cue-lag timeline."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from cuelag.arrays import Floats
from cuelag.services.runs.runs import RunDetail
from cuelag.services.runs.speeches import Path, PathStep
from cuelag.web.charts.colours import colours_of
from cuelag.web.charts.figure import (
    GREY,
    Chart,
    Json,
    chart,
    plain,
    script_json,
    share_axis,
    shortened,
)
from cuelag.web.charts.shares import share_name

# More steps than a screen has pixels would only slow the browser down.
_MOST_STEPS = 700
_FULL_WEIGHT = 1.5
"""A cue that is four or five times likelier in its ideology is drawn at full strength."""
_STRENGTHS = 4
_LEAST_LISTED = 0.1
"""The legend leaves out a state that is on no stretch and no cue, and is never this likely."""


@dataclass(frozen=True)
class Timeline:
    """The chart, and what the page's script needs of each cue, as JSON columns."""

    chart: Chart
    cues: str


def cue_look(step: PathStep, colours: dict[str, str]) -> tuple[str, float]:
    """The colour of a cue's own evidence, and its strength, up to 1."""
    level = min(int(step.weight / _FULL_WEIGHT * (_STRENGTHS - 1)) + 1, _STRENGTHS)
    return colours[step.ideology] if step.ideology else GREY, level / _STRENGTHS


def _ticks(steps: Sequence[PathStep], places: Floats, colours: dict[str, str]) -> list[Json]:
    """The ticks of one look are one line, which turns outside the visible strip.

    A marker for each cue, or a line with gaps, would be thousands of elements.
    """
    by_look: dict[tuple[str, float], list[float]] = {}
    for step, place in zip(steps, places.tolist(), strict=True):
        by_look.setdefault(cue_look(step, colours), []).extend([place, place])
    return [
        {
            "x": x,
            "y": ([-1, 2, 2, -1] * len(x))[: len(x)],
            "yaxis": "y3",
            "showlegend": False,
            "opacity": strength**1.5,
            "line": {"color": colour, "width": 1.3, "simplify": False},
        }
        for (colour, strength), x in sorted(by_look.items(), key=lambda item: item[0][1])
    ]


def _layout(total: float) -> Json:
    words = {"title": {"text": "Words into the speech", "standoff": 4}, "showgrid": False}
    strip = {"range": [0, 1], "tickvals": [0.5], "showgrid": False, "zeroline": False}
    return {
        "height": 215,
        "margin": {"l": 44, "r": 12, "t": 8, "b": 40},
        "xaxis": words | {"range": [0, total], "anchor": "y3", "zeroline": False},
        "yaxis": share_axis("") | {"domain": [0.33, 1], "dtick": 0.5},
        "yaxis2": strip | {"domain": [0.16, 0.26], "ticktext": ["Stretch"]},
        "yaxis3": strip | {"domain": [0, 0.12], "ticktext": ["Cues"]},
    }


def timeline(run: RunDetail, path: Path, phrases: Sequence[str], title: str) -> Timeline:
    """Each cue's state probabilities over its time, then its stretch, then a tick for the cue.

    The first traces are the stretches of each state but the root. The page's script fills them.
    """
    steps, names, colours = path.items, run.states.names, colours_of(run.tree)
    chances = np.array([list(step.probabilities.values()) for step in steps]).round(4)
    lengths = np.array([step.term.count("_") + 1 for step in steps])
    places = np.cumsum([step.lag for step in steps] + lengths) - lengths / 2
    total = float(places[-1] + lengths[-1] / 2 + path.final_lag)
    edges = np.concatenate([[0], (places[1:] + places[:-1]) / 2, [total]])
    firsts = np.arange(0, len(steps), -(-len(steps) // _MOST_STEPS))
    widths = np.diff(edges)[:, None]
    means = (np.add.reduceat(chances * widths, firsts) / np.add.reduceat(widths, firsts)).round(3)
    labels = [share_name(run.states, name, "own") for name in names]
    seen = {name for step in steps for name in (step.state, step.ideology)}
    stacked = [*run.states.order[1:], *[0] * run.has_background]
    listed = [at for at in stacked if names[at] in seen or means[:, at].max() >= _LEAST_LISTED]
    bands: list[Json] = [
        {"x": [], "y": [], "yaxis": "y2", "showlegend": False, "line": {"shape": "hv", "width": 0}}
        | {"fill": "tozeroy", "fillcolor": colours[name]}
        for name in names[1:]
    ]
    areas: list[Json] = [
        {
            "name": plain(labels[at]),
            "showlegend": at in listed,
            "x": [*edges[firsts].tolist(), total],
            "y": [*means[:, at].tolist(), float(means[-1, at])],
            "line": {"shape": "hv", "width": 0, "color": colours[names[at]]},
            "fillcolor": colours[names[at]],
            "stackgroup": "states",
        }
        for at in stacked
    ]
    lines = {"type": "scatter", "mode": "lines", "hoverinfo": "skip"}
    header = ["phrase", "term", "lag", "start", "end", "restart", "most_probable_path"]
    rows: list[list[object]] = [[*header, *names, "converged", "evidence_for", "weight", "id"]]
    for phrase, s, row in zip(phrases, steps, chances.tolist(), strict=True):
        about = [path.converged, s.ideology, s.weight, path.id]
        rows.append([phrase, s.term, s.lag, s.start, s.end, s.restart, s.state, *row, *about])
    drawn = chart(
        f"{shortened(title, 60)}: the chance of each ideology",
        "Each ideology's probability along the speech, its stretches, and a tick for each cue.",
        [trace | lines for trace in (*bands, *areas, *_ticks(steps, places, colours))],
        _layout(total),
        rows,
        {labels[at]: colours[names[at]] for at in listed},
        converged=path.converged,
    )
    number = {name: at for at, name in enumerate(names)}
    paths = [[step.state for step in steps], *path.sampled_paths]
    cues = {
        "states": [[label, colours[name]] for name, label in zip(names, labels, strict=True)],
        "edges": edges.tolist(),
        "places": places.tolist(),
        "lags": [step.lag for step in steps],
        "restarts": [round(100 * step.restart) for step in steps],
        "repeated": [int(step.repeated) for step in steps],
        "evidence": [s.ideology and [s.ideology, round(s.weight, 2)] for s in steps],
        "chances": (100 * chances).round().astype(int).tolist(),
        "paths": [[number[name] for name in each] for each in paths],
    }
    return Timeline(replace(drawn, file=f"timeline {shortened(title, 60)}"), script_json(cues))
