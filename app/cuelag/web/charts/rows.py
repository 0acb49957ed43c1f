"""Groups as the labelled rows of a chart."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from cuelag.analysis.readings import Reading
from cuelag.analysis.wording import CANNOT_TELL
from cuelag.inference.groups import group_label
from cuelag.results import GroupResult
from cuelag.tree import Tree
from cuelag.web.charts.figure import LINE_HEIGHT, Json, heading, row_axis, wrapped

# The characters that fit on a phone: across a chart, beside its labels, and in a label.
_ACROSS, _BESIDE, _LABEL = 36, 26, 20


@dataclass(frozen=True)
class Row:
    """A group or a scored text. `page` is its address, if it has one."""

    key: Mapping[str, str]
    reading: Reading
    cue_count: int
    converged: bool
    page: str = ""

    @classmethod
    def of(cls, group: GroupResult, states: Tree, page: str = "") -> "Row":
        """A group's row."""
        reading = Reading.of_group(group, states)
        return cls(group.key, reading, group.cue_count, group.converged, page)

    @property
    def label(self) -> str:
        """Its name for people."""
        return group_label(self.key)

    @property
    def caveat(self) -> str:
        """What must be read beside its name."""
        return "" if self.converged else " (not converged)"

    @property
    def excuse(self) -> str:
        """What stands in the place of a figure that it lacks."""
        return CANNOT_TELL if self.reading.estimated else "no cues"


class Placed(NamedTuple):
    """The middle of each row, in pixels from the top, and the layout that labels them."""

    places: list[float]
    layout: Json


def place_rows(
    rows: Sequence[Row], height: int, blank: Sequence[bool], beside: bool = False
) -> Placed:
    """A speaker's epochs go together under their name. No name is cut short.

    A key of one column goes above its row, or `beside` it. A `blank` row says why it is.
    """
    notes, places, labels, y, speaker = [], [], [], 0.0, None
    for row, empty in zip(rows, blank, strict=True):
        first, *rest = [*row.key.values()] or [row.label]
        if beside and not rest:
            rest = [first]
        elif first != speaker or not rest:
            lines = wrapped(first, _BESIDE) if rest else wrapped(first + row.caveat, _ACROSS)
            y, speaker = y + 11 + LINE_HEIGHT * len(lines), first
            notes.append(heading(f"<b>{'<br>'.join(lines)}</b>", y))
        lines = wrapped(", ".join(rest) + row.caveat, _LABEL) if rest else []
        room = max(height, LINE_HEIGHT * len(lines) + 8)
        places.append(y + room / 2)
        labels.append("<br>".join(lines))
        if empty:
            notes.append(heading(f"<i>{row.excuse}</i>", places[-1]) | {"yanchor": "middle"})
        y += room
    layout = {"annotations": notes, "yaxis": row_axis(places, labels, y + 6), "height": y + 60}
    return Placed(places, layout)
