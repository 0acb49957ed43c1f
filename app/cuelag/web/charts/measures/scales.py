"""The axis of a position or a share, and what explains it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from cuelag.analysis.series.estimates import Measure
from cuelag.analysis.series.wording import subject
from cuelag.analysis.wording import named, pole_names
from cuelag.services.runs.runs import RunDetail
from cuelag.web.charts.figure import GREY, Json, plain


@dataclass(frozen=True)
class Marks:
    """Lines and words to lay over a chart, and the pixels of `room` that they need above it."""

    shapes: list[Json] = field(default_factory=list)
    annotations: list[Json] = field(default_factory=list)
    room: int = 0


def measure_axis(run: RunDetail, measure: Measure, values: Sequence[float]) -> Json:
    """An axis that holds the values and 0."""
    low, high = min(*values, 0), max(*values, 0)
    room = max(0.05 * (high - low), 0.005)
    if measure.ideology is not None:
        title = plain(subject(measure, run.states), 60)
        ends = [0, min(high + room, 1.02)]
        return {"range": ends, "tickformat": ".1~%", "title": {"text": title}, "zeroline": False}
    poles = "← {} · {} →".format(*(plain(name, 24) for name in pole_names(run.states)))
    zero = {"zeroline": True, "zerolinecolor": GREY}
    ticks = {"tickformat": "+.2~f", "labelalias": {"+0": "0", "−0": "0"}}
    return {"range": [low - room, high + room], "title": {"text": poles}, **zero, **ticks}


def reference_lines(
    run: RunDetail, measure: Measure, ends: Sequence[float], axis: Literal["x", "y"]
) -> Marks:
    """A dashed line at each pole that the axis reaches, where references set the scale."""
    marks, other = Marks(), "y" if axis == "x" else "x"
    for value in (-1, 1):
        if measure.ideology is None and run.scaled and ends[0] < value < ends[1]:
            across = {f"{other}ref": "paper", f"{other}0": 0, f"{other}1": 1}
            line = {"color": GREY, "width": 1, "dash": "dash"}
            marks.shapes.append(
                {
                    "type": "line",
                    f"{axis}0": value,
                    f"{axis}1": value,
                    "line": line,
                    "layer": "below",
                }
                | across
            )
    return marks


def caption(run: RunDetail, measure: Measure, *sentences: str) -> str:
    """What a reader of the picture alone must know."""
    scale = ""
    if measure.ideology is None:
        low, high = map(named, pole_names(run.states))
        scale = f"A position is the share of {high} less that of {low}."
        if run.scaled:
            scale = f"The lexicon's references average −1 on {low} and +1 on {high}."
    source = f"Measured with cuelag and the lexicon “{run.lexicon}”."
    return " ".join(filter(None, [*sentences, scale, source]))
