"""The axis that lines over time share, and the epochs that are marked above it."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from itertools import pairwise
from statistics import median

from cuelag.analysis.series.axis import Epoch
from cuelag.analysis.series.lines import Point
from cuelag.web.charts.colours import translucent
from cuelag.web.charts.figure import GREY, Json, plain, wrapped
from cuelag.web.charts.measures.scales import Marks

_MOST_TICKS = 8
_MONTHS_APART = (1, 3, 6, 12, 24, 60, 120, 240, 600, 1200)
# The axis skips a stretch with no documents that is this part of it, and this many usual gaps.
_EMPTY_PART, _EMPTY_GAPS = 0.3, 30
_MARGIN = 0.025
_MOST_EPOCHS, _MOST_LANES, _LANE, _EPOCH_LETTERS = 16, 4, 21, 24
_LETTERS_ACROSS = 40
"""So many letters of a label span a phone's plot, which is how a lane is kept clear for one."""


class TimeAxis:
    """Holds some `days` or, with none, the `values` of the column `along`, in order.

    A place on it is a day's number, or a value's rank.
    """

    def __init__(self, days: Iterable[date], values: Sequence[str] = (), along: str = "") -> None:
        self._ranks, self._along = {value: at for at, value in enumerate(values)}, along
        places = sorted({*self._ranks.values(), *(day.toordinal() for day in days)})
        self.start, self.end = places[0], places[-1]
        self._empty: tuple[int, int] | None = None
        if not self._ranks and (gaps := [(b - a, a, b) for a, b in pairwise(places)]):
            (width, first, last), usual = max(gaps), median(gap[0] for gap in gaps)
            if width > max(_EMPTY_PART * (self.end - self.start), _EMPTY_GAPS * usual):
                self._empty = first, last
        self.length = (
            self.end - self.start - (self._empty[1] - self._empty[0] if self._empty else 0)
        )
        self._margin = max(_MARGIN * self.length, 1)

    def place(self, point: Point) -> int:
        """Where a point lies."""
        return point.date.toordinal() if point.date else self._ranks[point.period]

    def value(self, place: float) -> str | float:
        """A place as Plotly takes it."""
        if self._ranks:
            return place
        return date.fromordinal(min(max(round(place), 1), date.max.toordinal())).isoformat()

    def shown(self, place: int) -> int:
        """How far along a place is drawn, in days."""
        first, last = self._empty or (0, 0)
        return place - self.start - min(max(place - first, 0), last - first)

    def _inside_empty(self, margins: float) -> list[str | float]:
        assert self._empty
        room = margins * self._margin
        return [self.value(self._empty[0] + room), self.value(self._empty[1] - room)]

    def layout(self) -> Json:
        """Plotly's axis."""
        axis: Json = {"showgrid": False, "zeroline": False, "showline": True, "ticks": "outside"}
        if self._ranks:
            ticks = list(self._ranks.items())[:: -(-len(self._ranks) // _MOST_TICKS)]
            labels = ["<br>".join(wrapped(period, 12)[:3]) for period, _ in ticks]
            axis |= {"tickvals": [at for _, at in ticks], "ticktext": labels}
            return axis | {"range": [-0.3, self.end + 0.3], "title": {"text": plain(self._along)}}
        ends = [self.value(self.start - self._margin), self.value(self.end + self._margin)]
        axis |= {"type": "date", "range": ends}
        if not self._empty:
            return axis
        days = self._ticks(*self._empty)
        axis |= {"tickvals": [day.isoformat() for day in days], "ticktext": [*days.values()]}
        return axis | {"rangebreaks": [{"bounds": self._inside_empty(1)}]}

    def _ticks(self, *empty: int) -> dict[date, str]:
        """Plotly would move a tick of the skipped days to their edge, with its label."""
        years = range(date.fromordinal(self.start).year, date.fromordinal(self.end).year + 1)
        months = [
            day
            for day in (date(year, month, 1) for year in years for month in range(1, 13))
            if self.start - self._margin <= day.toordinal() <= self.end + self._margin
            and not empty[0] < day.toordinal() < empty[1]
        ]
        for every in _MONTHS_APART:
            ticks = [day for day in months if (12 * day.year + day.month - 1) % every == 0]
            if len(ticks) <= _MOST_TICKS:
                break
        if len(ticks) < 2:
            return {day: f"{day}" for day in map(date.fromordinal, (self.start, self.end))}
        openers = {day.year: day for day in reversed(ticks)}.values()
        return {
            day: f"{day.year}"
            if day.month == 1
            else f"{day:%b}" + f" {day.year}" * (day in openers)
            for day in ticks
        }

    def marks(self) -> list[Json]:
        """A grey strip where the axis skips."""
        if not self._empty:
            return []
        ends = dict(zip(("x0", "x1"), self._inside_empty(0.7), strict=True))
        fill = {"fillcolor": translucent(GREY, 0.3), "line": {"width": 0}}
        return [{"type": "rect", "yref": "paper", "y0": 0, "y1": 1, **ends, **fill}]

    @property
    def note(self) -> str:
        """What a caption must say of it."""
        if not self._empty:
            return ""
        first, last = map(self.value, self._empty)
        return f"At the grey strip the axis skips from {first} to {last}, for want of documents."


def _stretches(epochs: Sequence[Epoch]) -> list[tuple[date, date, str]]:
    """Each name's days. A name that comes back, as "first term" does, is marked each time."""
    found: list[tuple[date, date, str]] = []
    for epoch in sorted(epochs, key=lambda epoch: (epoch.name, epoch.first)):
        first, last, name = found[-1] if found else (date.min, date.min, None)
        if name == epoch.name and not any(last < other.first < epoch.first for other in epochs):
            found[-1] = first, max(last, epoch.last), epoch.name
        else:
            found.append((epoch.first, epoch.last, epoch.name))
    return sorted(found)


def epoch_marks(epochs: Sequence[Epoch], colours: Mapping[str, str], axis: TimeAxis) -> Marks:
    """A labelled bar over each epoch, and a line in a speaker's colour where their next begins.

    Speakers may enter an epoch on different days, so bars that overlap go in lanes.
    """
    if (
        len({epoch.name for epoch in epochs}) > _MOST_EPOCHS
        or not 1 < len(stretches := _stretches(epochs)) <= _MOST_EPOCHS
    ):
        return Marks()
    shapes, notes, lanes = list[Json](), list[Json](), list[float]()
    for first, last, name in stretches:
        ends = [min(day.toordinal(), axis.end) for day in (first, last)]
        start, end = map(axis.shown, ends)
        width = axis.length * min(len(name), _EPOCH_LETTERS) / _LETTERS_ACROSS
        flush = start + width > 1.15 * axis.length  # Near the axis's end, a label runs leftwards.
        left, right = (min(start, end - width), end) if flush else (start, max(end, start + width))
        lane = next((at for at, taken in enumerate(lanes) if taken < left), len(lanes))
        lane = lanes.index(min(lanes)) if lane == _MOST_LANES else lane
        lanes[lane : lane + 1] = [right]
        x = list(map(axis.value, ends))
        above = {"yref": "paper", "ysizemode": "pixel", "yanchor": 1}
        heights = {"y0": 3 + _LANE * lane, "y1": 6 + _LANE * lane}
        fill = {"type": "rect", "fillcolor": GREY, "line": {"width": 1, "color": GREY}}
        shapes.append({"x0": x[0], "x1": x[1], **above, **heights, **fill})
        notes.append(
            {
                "text": plain(name, _EPOCH_LETTERS),
                "x": x[flush],
                "xanchor": ("left", "right")[flush],
            }
            | {"y": 1, "yref": "paper", "yanchor": "bottom", "yshift": 5 + _LANE * lane}
            | {"showarrow": False, "font": {"size": 11}, "borderpad": 0, "bgcolor": "rgba(0,0,0,0)"}
        )
    for one, other in pairwise(epochs):
        if one.line == other.line and one.last < other.first:
            line, day = (
                {"color": colours[one.line], "width": 1, "dash": "dash"},
                other.first.isoformat(),
            )
            upright = {"x0": day, "x1": day, "yref": "paper", "y0": 0, "y1": 1, "opacity": 0.6}
            shapes.append({"type": "line", "line": line, "layer": "below", **upright})
    return Marks(shapes, notes, _LANE * len(lanes) + 4)
