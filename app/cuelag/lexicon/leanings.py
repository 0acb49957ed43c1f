"""Which ideology to name beside a cue.

A weight counts from the parent's, so the greatest can mislead: "tax relief" may be likelier in
center-left than on the left as a whole, and still be rarer there than on the right.
"""

from collections.abc import Mapping
from typing import NamedTuple

from cuelag.tree import Tree


class Leaning(NamedTuple):
    """An ideology, and the log of how much likelier a cue is there than in the background."""

    ideology: str
    weight: float


class Leanings:
    """Reads cues' weights on one tree."""

    def __init__(self, tree: Tree, folded: Mapping[str, str]) -> None:
        self.folded = folded
        self._paths = {
            name: [tree.names[up] for up in tree.path(node)] or [name]
            for node, name in enumerate(tree.names)
        }

    def total(self, weights: Mapping[str, float], name: str) -> float:
        """The sum of the weights on the path from the root to an ideology."""
        return sum([weights.get(up, 0) for up in self._paths[name]])

    def totals(self, weights: Mapping[str, float]) -> dict[str, float]:
        """The `total` of each ideology that has a weight."""
        return {name: self.total(weights, name) for name in weights}

    def ideology(self, weights: Mapping[str, float]) -> str:
        """Where a cue is likeliest. A folded ideology is named only if no other favours it."""
        favouring = [name for name, weight in weights.items() if weight > 0]
        if len(favouring) == 1:
            return favouring[0]
        totals = self.totals(weights)
        kept = [name for name in favouring if name not in self.folded and totals[name] > 0]
        return max(kept or favouring or weights, key=totals.__getitem__)

    def of(self, weights: Mapping[str, float]) -> Leaning:
        """A cue's ideology, with its total weight there."""
        best = self.ideology(weights)
        return Leaning(best, self.total(weights, best))
