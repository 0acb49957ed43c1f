"""Shares that are made only when they are asked for."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from operator import itemgetter
from typing import Any, Self

from cuelag.results import Scope, Share


class LazyShares(Sequence[Share]):
    """A list of many groups or documents shows only a few of the dozens of shares that each has.

    `keys` has each share's ideology and scope, and `make` gives the share at a place.
    """

    def __init__(self, keys: Sequence[tuple[str, Scope]], make: Callable[[int], Share]) -> None:
        self._keys, self._make = keys, make
        self._made: list[Share | None] = [None] * len(keys)

    @classmethod
    def of_fields(cls, shares: Sequence[Mapping[str, Any]]) -> Self:
        """From each share's fields by name."""
        keys = list(map(itemgetter("ideology", "scope"), shares))
        return cls(keys, lambda at: Share(**shares[at]))

    def find(self, ideology: str, scope: Scope) -> Share:
        """One share, without making those before it."""
        return self._at(self._keys.index((ideology, scope)))

    def __len__(self) -> int:
        return len(self._keys)

    def _at(self, place: int) -> Share:
        if (share := self._made[place]) is None:
            share = self._made[place] = self._make(place)
        return share

    def __getitem__(self, at: Any) -> Any:
        places = range(len(self))[at]
        return tuple(map(self._at, places)) if isinstance(places, range) else self._at(places)

    def __iter__(self) -> Iterator[Share]:
        return map(self._at, range(len(self)))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and tuple(self) == tuple(other)
