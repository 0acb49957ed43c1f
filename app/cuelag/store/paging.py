"""Long lists, a page at a time."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from sqlalchemy import Row
from sqlalchemy.orm import QueryableAttribute, Session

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
    key: QueryableAttribute[Any] | None = None,
) -> Listing[T]:
    """A window on the rows of a query.

    Given a `key` that tells the rows apart, only those in the window are read whole to be sorted.
    """
    more = None if window.limit is None else window.limit + 1
    part = query.offset(window.offset).limit(more)
    if key is not None:
        part = query.where(key.in_(part.with_only_columns(key).correlate(None)))
    rows = session.execute(part).all()
    shown = rows[: window.limit]
    following = window.offset + len(shown) if len(rows) > len(shown) else None
    return Listing([view(row) for row in shown], following)
