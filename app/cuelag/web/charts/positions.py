"""Where groups stand between the two poles."""

from collections.abc import Sequence
from statistics import fmean

from cuelag.analysis.wording import place, pole_names, signed
from cuelag.results import Estimate
from cuelag.services.runs.runs import RunDetail
from cuelag.web.charts.colours import colours_of
from cuelag.web.charts.figure import GREY, HOVER, Chart, Json, chart, plain
from cuelag.web.charts.rows import Row, place_rows


def _told(row: Row) -> Estimate | None:
    return None if row.reading.cannot_tell else row.reading.position


def position_colour(run: RunDetail, colours: dict[str, str], position: Estimate) -> str:
    """That of the pole on whose side the whole interval lies, or else grey."""
    low, high = pole_names(run.states)
    return colours[low] if position.upper < 0 else colours[high] if position.lower > 0 else GREY


def position_axis(reach: float) -> Json:
    """An axis that holds both poles, and numbers up to `reach` from the middle."""
    reach = max(reach, 1) * 1.06
    step = max(round(reach / 3), 1)
    ticks = [step * tick for tick in range(-4, 5)]
    named = {"tickvals": ticks, "ticktext": [signed(tick, 0) for tick in ticks]}
    return {"range": [-reach, reach], "zeroline": True, "zerolinecolor": GREY, **named}


def by_position(rows: Sequence[Row]) -> list[Row]:
    """From the first pole to the last, with each speaker's epochs together and in their order."""
    speakers: dict[str, list[Row]] = {}
    for row in rows:
        speakers.setdefault(next(iter(row.key.values()), ""), []).append(row)

    def mean(own: list[Row]) -> float:
        return fmean([found.mean for found in map(_told, own) if found] or [float("inf")])

    return [row for own in sorted(speakers.values(), key=mean) for row in own]


def position_chart(run: RunDetail, rows: Sequence[Row]) -> Chart | None:
    """A dot on its interval for each row, if any of them has a position to show."""
    found = list(map(_told, rows))
    if not any(found):
        return None
    colours, (low, high) = colours_of(run.tree), map(plain, pole_names(run.states))
    places, layout = place_rows(rows, 24, [not position for position in found], beside=True)
    by_colour: dict[str, list[tuple[int, Estimate]]] = {}
    for at, position in enumerate(found):
        if position:
            by_colour.setdefault(position_colour(run, colours, position), []).append((at, position))
    traces: list[Json] = [
        HOVER
        | {
            "type": "scatter",
            "mode": "markers",
            "showlegend": False,
            "x": [p.mean for _, p in dots],
            "y": [places[at] for at, _ in dots],
            "marker": {"color": colour, "size": 11},
            "error_x": {
                "array": [p.upper - p.mean for _, p in dots],
                "arrayminus": [p.mean - p.lower for _, p in dots],
                "color": colour,
                "thickness": 2.5,
                "width": 0,
            },
            "customdata": [f"{plain(rows[at].label)}<br>{place(p)}" for at, p in dots],
            "meta": [at for at, _ in dots],
        }
        for colour, dots in by_colour.items()
    ]
    reach = max(max(-p.lower, p.upper) for p in found if p)
    layout["xaxis"] = position_axis(reach) | {"title": {"text": f"← {low} · {high} →"}}
    figures = ["mean", "lower", "upper"]
    table: list[list[object]] = [[*rows[0].key, *figures, "cannot_tell", "converged"]]
    for row in rows:
        cells = [getattr(row.reading.position, name, None) for name in figures]
        table.append([*row.key.values(), *cells, row.reading.cannot_tell, row.converged])
    description = "Each group's position between the two poles, as a dot on its 95% interval."
    links = [row.page for row in rows if row.page]
    return chart("Positions with 95% intervals", description, traces, layout, table, links=links)
