"""Shares along an axis: speech by speech, and draw by draw."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from itertools import groupby
from typing import NamedTuple

import numpy as np

from cuelag.analysis.contrasts import POSITION, Time
from cuelag.analysis.series.axis import days_in, time_column
from cuelag.analysis.wording import amount, place, pole_names
from cuelag.services.runs.groups import Traces
from cuelag.services.runs.runs import RunDetail
from cuelag.services.runs.speeches import Speech
from cuelag.tree import Tree
from cuelag.web.charts.colours import PALETTE, colours_of
from cuelag.web.charts.figure import (
    GREY,
    HOVER,
    Chart,
    Json,
    axes,
    chart,
    panels,
    plain,
    share_axis,
)
from cuelag.web.charts.measures.time_axis import TimeAxis
from cuelag.web.charts.positions import position_axis, position_colour
from cuelag.web.charts.shares import share_name, share_title, shown_shares

_MOST_PANELS = 12
_FULL_PANEL = 3
_SMOOTHING = 9


def days_of(run: RunDetail, speeches: Sequence[Speech]) -> list[str | None]:
    """Each speech's date. A year or a month alone stands for its first day."""
    rows = [speech.metadata | speech.group for speech in speeches]
    column = time_column(rows, ()) or time_column(rows, run.by) or ""
    return [days[0].isoformat() if (days := days_in(row.get(column, ""))) else None for row in rows]


def _by_speaker(speeches: Sequence[Speech]) -> dict[str, list[int]]:
    """A panel for each value of the first column, if they have enough speeches to fill them."""
    found: dict[str, list[int]] = {}
    for at in sorted(range(len(speeches)), key=lambda at: speeches[at].group_position):
        found.setdefault(next(iter(speeches[at].group.values()), ""), []).append(at)
    few = len(found) <= _MOST_PANELS and len(speeches) >= _FULL_PANEL * len(found)
    return found if few else {"": [at for members in found.values() for at in members]}


def _running_mean(shares: Sequence[float], weights: Sequence[float]) -> list[float]:
    window, cut = np.ones(_SMOOTHING), slice(_SMOOTHING // 2, _SMOOTHING // 2 + len(shares))
    summed = np.convolve(np.multiply(shares, weights), window)[cut]
    smooth: list[float] = (summed / np.convolve(weights, window)[cut]).round(4).tolist()
    return smooth


class _Series(NamedTuple):
    """A value for each speech, with its wording and its dot's colour. `colour` is the line's."""

    name: str
    colour: str
    values: list[float]
    words: list[str]
    dots: list[str] | None = None


def shares_over_time(
    run: RunDetail, speeches: Sequence[Speech], pages: Sequence[str], time: Time
) -> Chart:
    """A dot for each broad share of each speech. The speeches have estimates, and are in order."""
    table = [shown_shares(run, speech.reading, False, time) for speech in speeches]
    colours = colours_of(run.tree)
    series = [
        _Series(
            name, colours[name], [round(s.mean or 0, 4) for s in shares], [*map(amount, shares)]
        )
        for shares in zip(*table, strict=True)
        for name in [shares[0].ideology]
    ]
    title = f"{share_title(run, time)}, speech by speech"
    return _over_time(title, run, speeches, pages, series, share_axis("") | {"dtick": 0.5}, time)


def positions_over_time(run: RunDetail, speeches: Sequence[Speech], pages: Sequence[str]) -> Chart:
    """A dot for each speech's position, which all of them have."""
    found, colours = (
        [s.ideological_position for s in speeches if s.ideological_position],
        colours_of(run.tree),
    )
    means, dots = (
        [round(p.mean, 4) for p in found],
        [position_colour(run, colours, p) for p in found],
    )
    series = _Series(POSITION, GREY, means, [*map(place, found)], dots)
    low, high = pole_names(run.states)
    title = f"Position from {low} (−) to {high} (+), speech by speech"
    return _over_time(
        title, run, speeches, pages, [series], position_axis(max(map(abs, means))), POSITION
    )


def _over_time(
    title: str,
    run: RunDetail,
    speeches: Sequence[Speech],
    pages: Sequence[str],
    series: Sequence[_Series],
    y_axis: Json,
    view: str,
) -> Chart:
    """Dots, and a line through each group. Unless all speeches have dates, they are numbered.

    A speech with too little signal has a dot only in the `view` of all the time. It always counts
    in the line, which would otherwise lie further from the middle than its group does.
    """
    silent = [(s.reading.background.mean or 0) * (view == "remaining") for s in speeches]
    sizes = [max(s.word_count * (1 - part), 1e-6) for s, part in zip(speeches, silent, strict=True)]
    days = days_of(run, speeches)
    x: Sequence[object] = days if all(days) else range(1, len(speeches) + 1)
    titles = [plain(speech.title, 70) for speech in speeches]
    speakers, traces = _by_speaker(speeches), []
    for panel, members in enumerate(speakers.values()):
        members.sort(key=lambda at: (speeches[at].group_position, days[at] or ""))
        told = [at for at in members if view == "all" or not speeches[at].cannot_tell]
        for symbol, (name, colour, values, words, colours) in enumerate(series):
            line: Json = {"x": [], "y": [], "mode": "lines", "hoverinfo": "skip"}
            for _, together in groupby(members, lambda at: speeches[at].group_position):
                group = list(together)
                if len(group) > _SMOOTHING:
                    heights = _running_mean(
                        [values[at] for at in group], [sizes[at] for at in group]
                    )
                else:
                    group = [at for at in group if at in told]
                    heights = [values[at] for at in group]
                line["x"] += [*(x[at] for at in group), None]
                line["y"] += [*heights, None]
            line |= {"line": {"color": colour, "width": 2.5}, "showlegend": False}
            crowded = len(members) > 40
            dots: Json = HOVER | {"mode": "markers", "name": plain(name)}
            dots |= {
                "x": [x[at] for at in told],
                "y": [values[at] for at in told],
                "marker": {
                    "color": [colours[at] for at in told] if colours else colour,
                    "symbol": (0, 2, 1, 5, 3, 4)[symbol % 6],
                    "size": 5 if crowded else 8,
                    "opacity": 0.45 if crowded else 0.9,
                },
                "customdata": [f"{titles[at]}<br>{plain(name)} {words[at]}" for at in told],
                "meta": told,
                "showlegend": not (panel or colours),
                "cliponaxis": False,
            }
            traces += [t | axes(panel) | {"type": "scatter"} for t in (dots, line)]
    time = TimeAxis(date.fromisoformat(day) for day in days if day) if all(days) else None
    layout = panels(
        [f"<b>{plain(speaker)}</b>" for speaker in speakers],
        130 if len(speakers) > 1 else 330,
        time.layout() if time else {"nticks": 6, "showgrid": False, "zeroline": False},
        y_axis,
        "" if all(days) else "Speeches, in order",
    )
    layout["shapes"] = time.marks() if time else []
    names = [each.name for each in series]
    rows: list[list[object]] = [
        ["id", "date", *speeches[0].group, *names, "cues", "converged", "cannot_tell"]
    ]
    for at, s in enumerate(speeches):
        own = [*(each.values[at] for each in series), s.cue_count, run.converged, s.cannot_tell]
        rows.append([s.id, s.metadata.get("date"), *s.group.values(), *own])
    legend = {each.name: each.colour for each in series if not each.dots}
    description = f"Each speech's {', '.join(names)}, in order."
    drawn = chart(title, description, traces, layout, rows, legend, pages, run.converged)
    return replace(drawn, note=time.note if time else "")


def trace_plots(found: Traces, states: Tree) -> Chart:
    """A panel for each share, with a line for each chain."""
    names = [share_name(states, t.share.ideology, t.share.scope) for t in found.items]
    chains = range(len(found.items[0].chains))
    legend = {f"Chain {chain + 1}": PALETTE[chain % len(PALETTE)] for chain in chains}
    traces: list[Json] = [
        {"type": "scatter", "mode": "lines", "name": label, "y": draws, "dx": found.every, "x0": 1}
        | {"line": {"color": colour, "width": 1}, "opacity": 0.8, "hoverinfo": "skip"}
        | {"showlegend": not panel, **axes(panel)}
        for panel, item in enumerate(found.items)
        for (label, colour), draws in zip(legend.items(), item.chains, strict=True)
    ]
    layout = panels(
        [f"<b>{plain(name)}</b>" for name in names],
        80,
        {"showgrid": False, "zeroline": False},
        {"tickformat": ".1~%", "nticks": 4, "zeroline": False},
        "Draw",
        same_y=False,  # Shares of very different sizes would flatten each other's chains.
    )
    rows: list[list[object]] = [["ideology", "scope", "draw", *legend, "converged"]]
    rows += (
        [t.share.ideology, t.share.scope, 1 + at * found.every, *draws, found.converged]
        for t in found.items
        for at, draws in enumerate(zip(*t.chains, strict=True))
    )
    description = "Each chain's draws of each share. Chains that agree overlap in one band."
    return chart(
        "Trace plots", description, traces, layout, rows, legend, converged=found.converged
    )
