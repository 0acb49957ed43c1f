"""A speech's cue-lag timeline."""

from itertools import accumulate, pairwise

from cuelag.services.speeches import Path
from cuelag.tree import Tree
from cuelag.web.charts.colours import colours_of
from cuelag.web.charts.figure import Chart, Json, chart, plain, share_axis


def timeline(path: Path, text: str, tree: Tree, states: Tree) -> Chart:
    """Each cue's state probabilities over its time, above a tick for the cue itself.

    The last trace is the ticks, a point per cue, which the page links to the text.
    """
    steps, colours = path.items, colours_of(tree)
    lengths = [step.term.count("_") + 1 for step in steps]
    ends = accumulate(step.lag + length for step, length in zip(steps, lengths, strict=True))
    places = [end - length / 2 for end, length in zip(ends, lengths, strict=True)]
    total = places[-1] + lengths[-1] / 2 + path.final_lag
    edges = [0, *((a + b) / 2 for a, b in pairwise(places)), total]
    phrases = [" ".join(text[step.start : step.end].split()) for step in steps]
    traces: list[Json] = [
        {
            "type": "scatter",
            "name": plain(name),
            "x": edges,
            "y": [round(step.probabilities[name], 3) for step in (*steps, steps[-1])],
            "mode": "lines",
            "line": {"shape": "hv", "width": 0, "color": colours[name]},
            "fillcolor": colours[name],
            "stackgroup": "states",
            "hoverinfo": "skip",
        }
        for name in states.names[1:]
    ]
    ticks = {
        "type": "scatter",
        "x": places,
        "y": [0] * len(steps),
        "yaxis": "y2",
        "mode": "markers",
        "marker": {
            "symbol": "line-ns-open",
            "size": 14,
            "color": [colours[s.state] for s in steps],
        },
        "customdata": [plain(phrase) for phrase in phrases],
        "hovertemplate": "%{customdata}<extra></extra>",
        "showlegend": False,
    }
    layout = {
        "height": 250,
        "margin": {"l": 56, "r": 12, "t": 8, "b": 40},
        "hovermode": "x",
        "xaxis": {"title": {"text": "Words into the speech"}, "range": [0, total], "anchor": "y2"},
        "yaxis": share_axis("Probability") | {"domain": [0.18, 1]},
        "yaxis2": {"domain": [0, 0.15], "visible": False, "fixedrange": True},
    }
    header = ["phrase", "term", "lag", "start", "end", "restart", "most_probable_path"]
    rows: list[list[object]] = [[*header, *states.names[1:], "converged"]]
    for phrase, s in zip(phrases, steps, strict=True):
        about = [phrase, s.term, s.lag, s.start, s.end, s.restart, s.state]
        rows.append([*about, *list(s.probabilities.values())[1:], path.converged])
    description = "The probability of each ideology along the speech, with a tick for each cue."
    return chart("Cue-lag timeline", description, [*traces, ticks], layout, rows)
