"""Tables that are one recording, cut into timed segments by software such as Whisper."""

# ruff: noqa: SIM905

import re

from cuelag.errors import InputError
from cuelag.readers.tables import Table

_STARTS = {"start", "starttime", "startms", "begin", "timestamp", "timestamps", "offsets"}
_VOICES = {"speaker", "speakerid", "speakerlabel", "speakername"}
_DETAILS = frozenset(
    """
    end endtime endms stop duration id index seek tokens words chars temperature avglogprob
    compressionratio nospeechprob confidence score channel language type
    """.split()
)
_LONGEST_USUAL_SEGMENT = 150
# Two people may speak at once.
_OVERLAP_SECONDS = 5


def recording(table: Table, text: str) -> dict[str, str] | None:
    """If the rows follow one clock and differ in nothing but who speaks, the cells they share."""
    if not (starts := table.named(_STARTS)):
        return None
    others = set(table.columns) - {text, *starts, *table.named(_VOICES | _DETAILS)}
    shared: dict[str, str] = {}
    clock: list[float] = []
    count = words = 0
    for row in table.rows():
        count, words = count + 1, words + len(row.cells.get(text, "").split())
        values = ((name, cell) for name in others if (cell := row.cells.get(name)))
        if any(shared.setdefault(name, cell) != cell for name, cell in values):
            return None
        if (time := _seconds(row.cells.get(starts[0], ""))) is not None:
            if clock and time < clock[-1] - _OVERLAP_SECONDS:
                return None
            clock.append(time)
    # Speeches may have a year or a moment as their start.
    if 2 * len(clock) <= count or all(1700 < time < 2100 for time in clock) or clock[0] > 10**6:
        return None
    return shared if words < _LONGEST_USUAL_SEGMENT * count else None


def _seconds(cell: str) -> float | None:
    found = re.match(r'(?:\[|\{"\w+": )?"?((?:\d+:){0,2}\d+(?:[.,]\d+)?)(?:$|[",])', cell.strip())
    if not found:
        return None
    parts = reversed(found[1].replace(",", ".").split(":"))
    return float(sum(float(part) * 60**power for power, part in enumerate(parts)))


def transcript(table: Table, text: str) -> str:
    """The segments' words, unbroken, with each change of voice as the label of a turn."""
    voice, lines, speaking = next(iter(table.named(_VOICES)), ""), [], ""
    for row in table.rows():
        if row.fault:
            raise InputError(f"Segment {row.number} cannot be read. {row.fault}")
        name, words = row.cells.get(voice, "").strip(), row.cells.get(text, "").strip()
        if words and name and name != speaking:
            speaking = name
            name = f"Speaker {name}" if len(name) < 2 or name.isdigit() else name
            words = f"\n>> {name.title() if name.islower() else name}: {words}"
        lines += [words] if words else []
    return "\n".join(lines).strip()
