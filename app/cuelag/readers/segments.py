"""Tables that are one recording, cut into timed segments by software such as Whisper."""

# ruff: noqa: SIM905

import re
from itertools import islice, pairwise

from cuelag.errors import InputError
from cuelag.readers.tables import SAMPLE_ROWS, Table

_STARTS = {"start", "starttime", "startms", "begin", "timestamp", "timestamps", "offsets"}
_VOICES = {"speaker", "speakerid", "speakerlabel", "speakername"}
_DETAILS = frozenset(
    """
    end endtime endms stop duration id index seek tokens words chars temperature avglogprob
    compressionratio nospeechprob confidence score channel language type
    """.split()
)
_LONGEST_USUAL_SEGMENT = 150


def is_recording(table: Table, text: str) -> bool:
    """Whether the rows follow one clock, and say nothing else of themselves but who speaks."""
    starts = table.named(_STARTS)
    others = set(table.columns) - {text, *starts, *table.named(_VOICES | _DETAILS)}
    if not starts or others:
        return False
    rows = [row.cells for row in islice(table.rows(), SAMPLE_ROWS) if row.cells]
    times = [_seconds(row.get(starts[0], "")) for row in rows]
    if not rows or None in times:
        return False
    clock = [time for time in times if time is not None]
    # Speeches may have a year or a moment as their start.
    if all(1700 < time < 2100 for time in clock) or clock[0] > 10**6:
        return False
    short = sum(len(row.get(text, "").split()) for row in rows) < _LONGEST_USUAL_SEGMENT * len(rows)
    return short and all(one <= other for one, other in pairwise(clock))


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
