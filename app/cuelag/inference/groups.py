"""Splitting documents into groups by their metadata."""

import re
from collections.abc import Mapping, Sequence

from cuelag.documents import Document, column_values
from cuelag.results import MISSING


def split_groups(
    documents: Sequence[Document], by: Sequence[str]
) -> list[tuple[dict[str, str], list[int]]]:
    """Each group's key and documents. Groups are sorted by key, and by first date within the
    first column, so that a speaker's epochs come in the order in which they happened."""
    columns = [[value or MISSING for value in column_values(documents, name)] for name in by]
    members: dict[tuple[str, ...], list[int]] = {}
    for index in range(len(documents)):
        members.setdefault(tuple(column[index] for column in columns), []).append(index)

    def place(values: tuple[str, ...]) -> tuple[object, ...]:
        dates = [documents[index].metadata.get("date", "") for index in members[values]]
        first = min((date for date in dates if re.match(r"\d{4}(-|$)", date)), default="~")
        timed = [*map(natural_order, values[:-1]), first] if len(values) > 1 else []
        return (*timed, *map(natural_order, values))

    return [(dict(zip(by, key, strict=True)), members[key]) for key in sorted(members, key=place)]


def group_label(key: Mapping[str, str]) -> str:
    """A group's name for people."""
    return ", ".join(key.values()) or "All documents"


def natural_order(value: str) -> tuple[object, ...]:
    """A key that sorts "part 9" before "part 10", and a missing value last."""
    parts = re.split(r"([0-9]{1,18})", value.casefold())
    return (
        value == MISSING,
        [int(part) if at % 2 else part for at, part in enumerate(parts)],
        value,
    )
