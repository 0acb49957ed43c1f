"""ParlaMint's sittings: a text with an id before each speech, and a sheet beside it."""

import re
from collections.abc import Collection

from cuelag.readers.tables import Row, Table

_SHEET = re.compile(r"(.+)-meta(-en)?\.tsv", re.IGNORECASE)
_SPEECH = re.compile(r"([^\W\d][^\s:]*\d[^\s:]*)\t(.*)")


def sitting_of(sheet: str, paths: Collection[str]) -> str | None:
    """The path of the text that a file describes, if it is such a sheet."""
    found = _SHEET.fullmatch(sheet)
    return f"{found[1]}.txt" if found and f"{found[1]}.txt" in paths else None


def speeches(text: str) -> Table | None:
    """The text as a table, if each of its lines is a new id, a tab and a speech."""
    if not _SPEECH.match(text):
        return None
    rows = []
    for number, line in enumerate(text.split("\n"), 1):
        if found := _SPEECH.fullmatch(line):
            rows.append(Row(number, {"id": found[1], "text": found[2]}))
        elif line.strip():
            return None
    # The labels of numbered voices come back, and have no full stop or hyphen in them.
    ids = {row.cells["id"] for row in rows}
    keyed = len(ids) == len(rows) and all(re.search(r"[.-]", key) for key in ids)
    return Table(("id", "text"), lambda: iter(rows)) if keyed else None
