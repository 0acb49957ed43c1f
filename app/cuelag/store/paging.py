"""Long lists, a page at a time."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from sqlalchemy import Row
from sqlalchemy.orm import Session

from cuelag.store import Query

T = TypeVar("T")
R = TypeVar("R")


@dataclass(frozen=True)
class Window:
    """Which part of a list is wanted. A `limit` of None means all the rest."""

    offset: int = 0
    limit: int | None = None


EVERYTHING = Window()


@dataclass(frozen=True)
class Listing(Generic[T]):
    """Part of a list, and where the next part begins."""

    items: Sequence[T]
    next_offset: int | None = None

    def map(self, view: Callable[[T], R]) -> "Listing[R]":
        """The same part, with `view` applied to each item."""
        return Listing([view(item) for item in self.items], self.next_offset)


def listing(
    session: Session,
    query: Query,
    window: Window,
    view: Callable[[Row[*tuple[Any, ...]]], T],
) -> Listing[T]:
    """A window on the rows of a query."""
    more = None if window.limit is None else window.limit + 1
    rows = session.execute(query.offset(window.offset).limit(more)).all()
    shown = rows[: window.limit]
    following = window.offset + len(shown) if len(rows) > len(shown) else None
    return Listing([view(row) for row in shown], following)
