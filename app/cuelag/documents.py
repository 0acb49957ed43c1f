"""A text with what is known about it."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from cuelag.errors import InputError


@dataclass(frozen=True)
class Document:
    """A text as imported.

    `left_out` holds the (start, end) character spans that are not the speaker's own words.
    They count as neither cues nor lags. A metadata value that is unknown is absent or empty.
    """

    id: str
    text: str
    metadata: Mapping[str, str] = field(default_factory=dict)
    left_out: tuple[tuple[int, int], ...] = ()


def normalise_column(name: str) -> str:
    """One spelling for " Speaker " and "SPEAKER"."""
    return " ".join(name.split()).lower()


def speaker_of(metadata: Mapping[str, str]) -> str:
    """Whose words a document holds, or "" if that is unknown."""
    return metadata.get("speaker") or metadata.get("author") or ""


def year_of(metadata: Mapping[str, str]) -> int | None:
    """The year of a document's `date`, or else its `year`."""
    found = re.match(r"[12]\d{3}(?!\d)", str(metadata.get("date") or metadata.get("year") or ""))
    return int(found[0]) if found else None


def spelling_key(value: str) -> str:
    """What values that differ only in case or spacing have in common."""
    return "".join(value.casefold().split())


def split_pair(pair: str, columns: Collection[str]) -> tuple[str, str]:
    """The column and the value of `column=value`. One of `columns` may itself hold a `=`."""
    splits = [
        (normalise_column(pair[:at]), pair[at + 1 :]) for at, c in enumerate(pair) if c == "="
    ]
    if not splits:
        raise InputError(f"Write a column and its value like speaker=Lincoln, not {pair!r}.")
    return next((split for split in reversed(splits) if split[0] in columns), splits[0])


def column_values(documents: Sequence[Document], column: str) -> list[str]:
    """Each document's value in a metadata column, or its id, with "" where it has none."""
    known = {
        normalise_column(name): name for name in {n: None for d in documents for n in d.metadata}
    }
    wanted = normalise_column(column)
    if wanted == "id":
        return [document.id for document in documents]
    if wanted not in known:
        listing = ", ".join(["id", *sorted(known)])
        raise InputError(f"The documents have no column {column!r}. Their columns are {listing}.")
    return [str(document.metadata.get(known[wanted]) or "").strip() for document in documents]


def first_column(documents: Sequence[Document], *candidates: str) -> str | None:
    """The first of `candidates` in which some document has a value."""
    filled = {name for doc in documents for name, value in doc.metadata.items() if value}
    known = set(map(normalise_column, filled))
    return next((name for name in candidates if name in known), None)
