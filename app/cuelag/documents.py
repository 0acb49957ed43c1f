"""A text with what is known about it."""

from collections.abc import Mapping, Sequence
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
