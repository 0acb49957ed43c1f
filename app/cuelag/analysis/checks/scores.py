"""A column of metadata as numbers."""

import math
import re
import unicodedata
from collections.abc import Sequence

import numpy as np

from cuelag.arrays import Floats
from cuelag.errors import InputError
from cuelag.readers.dates import NO_VALUE

_MISSING = NO_VALUE | {"missing", ".", "–", "—", "?"}
_LARGEST = 1e100
"""The squares of greater numbers could overflow."""


def read_scores(values: Sequence[str], column: str) -> tuple[Floats, list[str]]:
    """Each value as a number or NaN, and the values that are neither numbers nor missing.

    One decimal mark holds for the whole column: the one under which more of it can be read.
    """
    cleaned = {value: _cleaned(value) for value in dict.fromkeys(values)}
    filled = {value: text for value, text in cleaned.items() if text not in _MISSING}
    points, commas = (
        {value: n for value, text in filled.items() if (n := _number(text, *marks)) is not None}
        for marks in (".,", ",.")
    )
    read = commas if len(commas) > len(points) else points
    if points.keys() == commas.keys() and (parted := [v for v in points if "," in v]):
        # Where every value has one comma, the two readings differ only in their scale.
        if any(filled[value].count(",") != 1 for value in points):
            raise InputError(
                f"In the column {column!r}, the comma of {parted[0]!r} may mark decimals or "
                "thousands. Write the numbers with a decimal point, and no commas."
            )
        read = commas
    # Typed by several hands, a column may have 3.5 beside 3,5. Each can be read in one way only.
    if not any(points[value] != commas[value] for value in points.keys() & commas.keys()):
        read = points | commas
    unread = [value for value in values if value in filled and value not in read]
    if not filled:
        raise InputError(f"No document of the run has a value in the column {column!r}.")
    if len(unread) > sum(value in read for value in values):
        raise InputError(
            f"The column {column!r} holds text, such as {unread[0][:40]!r}. An outside score must "
            "be a number."
        )
    return np.array([read.get(value, np.nan) for value in values]), unread


def _cleaned(value: str) -> str:
    text = unicodedata.normalize("NFKC", value).strip().casefold().replace("−", "-")
    return re.sub(r"(?<=\d)[ '’](?=\d{3}\b)|(?<=\d) ?%$", "", text)


def _number(text: str, decimal: str, thousands: str) -> float | None:
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:[{thousands}]\d{{3}})+)"
    if not re.fullmatch(rf"[-+]?(?:{whole}(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:e[-+]?\d+)?", text):
        return None
    number = float(text.replace(thousands, "").replace(decimal, "."))
    return number if math.isfinite(number) and abs(number) < _LARGEST else None
