"""How far coders agree with each other, and with cuelag."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from cuelag.analysis.coding import coefficients
from cuelag.analysis.coding.model import Coder, Item, Level, Sample, checked, panel_title, panels
from cuelag.analysis.wording import CANNOT_TELL
from cuelag.arrays import Floats
from cuelag.errors import InputError

CUELAG = "cuelag"
MOST_TO_PAIR = 8
"""With more coders than this, the pairs are too many to read, and only the pooled α is given."""

_REPLICATES = 2000
FEWEST_FOR_AN_INTERVAL = 30  # With fewer, a few heavy passages decide it, and it is too narrow.
# An interval is withheld if a coefficient is undefined in more than this part of the replicates.
_MOST_UNDEFINED = 0.025


@dataclass(frozen=True)
class Figure:
    """A coefficient, with its 95% interval where the passages are enough and vary."""

    value: float
    lower: float | None = None
    upper: float | None = None


@dataclass(frozen=True)
class Comparison:
    """Two sets of labels compared or, with no `second`, the coders of `first` among themselves.

    A `pooled` comparison has all the people, or all the models, and names nobody.
    `passages` counts those compared. `cannot_tell` is the share that was left out for that
    answer, and `covered` is the share of the run in strata that have a labelled passage.
    `table` has shares that sum to 1: a row for each label of `first`, and a column for `second`'s.
    A figure is None where it is undefined. Among three coders or more, κ is.
    """

    first: str
    second: str | None
    pooled: bool
    model_labelled: bool
    passages: int
    cannot_tell: float
    covered: float
    agreement: Figure | None
    kappa: Figure | None
    alpha: Figure | None
    table: tuple[tuple[float, ...], ...]


@dataclass(frozen=True)
class Agreement:
    """The comparisons at one level, the pooled ones first. `labels` head their tables.

    `weighted` figures estimate those of the whole run. The others describe the sample as drawn.
    """

    level: Level
    weighted: bool
    labels: tuple[str, ...]
    comparisons: tuple[Comparison, ...]


def coder_agreement(
    sample: Sample, coders: Iterable[Coder], level: Level = "sides", weighted: bool = True
) -> Agreement:
    """Compare people with each other and with cuelag, and models likewise, but never pooled."""
    if sample.task != "passages":
        raise InputError("These are lists of cues, which are scored against chance.")
    labelled, scale = checked(sample, coders), _Scale(sample, level, weighted)
    ours = Coder(CUELAG, "model", {item.id: item.answer for item in sample.items})
    found = []
    for kind, panel in panels(labelled).items():
        title, about = panel_title(kind, len(panel)), (True, kind == "model")
        found.append(scale.compare((title, CUELAG, *about), panel, [ours]))
        if len(panel) > 1:
            sides = (panel[:1], panel[1:]) if len(panel) == 2 else (panel, None)
            found.append(scale.compare((title, None, *about), *sides))
    for one in labelled:
        found.append(scale.compare((one.title, CUELAG, False, one.kind == "model"), [one], [ours]))
    for one, other in combinations(labelled if len(labelled) <= MOST_TO_PAIR else (), 2):
        heading = one.title, other.title, False, "model" in (one.kind, other.kind)
        found.append(scale.compare(heading, [one], [other]))
    return Agreement(level, weighted, scale.labels, tuple(filter(None, found)))


def at_level(sample: Sample, level: Level) -> dict[str, str]:
    """What each label counts as at a level."""
    if level not in ("sides", "fine"):
        raise InputError(f"The level must be sides or fine, not {level!r}.")
    counted = sample.sides if level == "sides" else {name: name for name in sample.sides}
    return counted | {CANNOT_TELL: CANNOT_TELL}


def differing(sample: Sample, coders: Iterable[Coder], level: Level = "sides") -> list[Item]:
    """The items on which any two labels differ, cuelag's among them. "Cannot tell" is no label.

    First come those on which most people differ from cuelag, and among those, most models.
    """
    counts_as, by_kind = at_level(sample, level), panels(checked(sample, coders)).values()

    def against(item: Item) -> list[int]:
        same = counts_as[item.answer], CANNOT_TELL
        return [
            sum(counts_as[coder.labels.get(item.id, CANNOT_TELL)] not in same for coder in panel)
            for panel in by_kind
        ]

    return sorted((item for item in sample.items if any(against(item))), key=against, reverse=True)


class _Scale:
    """A sample's labels at one level, as arrays. The last label is "cannot tell"."""

    def __init__(self, sample: Sample, level: Level, weighted: bool) -> None:
        self._items, self._weighted, self._counts_as = (
            sample.items,
            weighted,
            at_level(sample, level),
        )
        self.labels = tuple(dict.fromkeys(self._counts_as.values()))[:-1]
        self._strata = np.array([sample.tree.names.index(item.answer) for item in sample.items])
        self._sizes = np.bincount(self._strata, [item.weight for item in sample.items])

    def _votes(self, coders: Sequence[Coder]) -> Floats:
        """Shape (items, labels + 1): how many of the coders gave each label."""
        columns = {label: at for at, label in enumerate((*self.labels, CANNOT_TELL))}
        votes = np.zeros((len(self._items), len(columns)))
        for coder in coders:
            for row, item in enumerate(self._items):
                if label := coder.labels.get(item.id):
                    votes[row, columns[self._counts_as[label]]] += 1
        return votes

    def compare(
        self,
        heading: tuple[str, str | None, bool, bool],
        first: Sequence[Coder],
        second: Sequence[Coder] | None,
    ) -> Comparison | None:
        """Each label of `first` against each of `second`, or else against the others of `first`.

        It is None if no item has two answers. A stratum's weight is shared among the items that
        do, so coders who are part of the way through still give figures for the whole run.
        """
        one = self._votes(first)
        other = one if second is None else self._votes(second)
        itself = int(second is None)  # A label is not paired with itself.
        answered = one.sum(axis=1) * (other.sum(axis=1) - itself)
        if not (seen := answered > 0).any():
            return None
        one, other, strata = one[seen, :-1], other[seen, :-1], self._strata[seen]
        weight = self._sizes[strata] / np.bincount(strata)[strata]
        weight = weight if self._weighted else np.ones(len(strata))
        given, partners = one.sum(axis=1), other.sum(axis=1) - itself
        pairs = given * partners
        told = pairs > 0
        undecided = 1 - float(np.average(pairs / answered[seen], weights=weight))
        # An item counts once. Among coders, each of its labels counts for half, as α requires.
        each = np.divide(1, 2 * partners if itself else pairs, np.zeros(len(pairs)), where=told)
        # Weights that average 1 leave α its usual correction for the size of the sample.
        each *= weight / (weight[told].mean() if told.any() else 1)
        rows, columns = one * partners[:, None], other * (given[:, None] - itself)
        same = (one * other).sum(axis=1) - itself * given
        parts = each[:, None] * coefficients.margins(rows, columns, same)
        table = (each[:, None] * one).T @ other - itself * np.diag(each @ one)
        observed, kappa, alpha = _figures(parts, int(told.sum()))
        return Comparison(
            *heading,
            passages=int(told.sum()),
            cannot_tell=round(undecided, 6),
            covered=round(float(self._sizes[np.unique(strata)].sum() / self._sizes.sum()), 6),
            agreement=observed,
            kappa=None if itself else kappa,
            alpha=alpha,
            table=tuple(map(tuple, np.abs(table / (table.sum() or 1)).round(6).tolist())),
        )


def _figures(parts: Floats, passages: int) -> list[Figure | None]:
    """The share that agrees, κ and α. `parts` has each item's part of the table's margins."""
    replicates = coefficients.resampled(len(parts), _REPLICATES) @ parts
    found: list[Figure | None] = []
    for coefficient in (coefficients.observed, coefficients.kappa, coefficients.alpha):
        value, draws = float(coefficient(parts.sum(axis=0))), coefficient(replicates)
        bounds = []
        if passages >= FEWEST_FOR_AN_INTERVAL and np.isnan(draws).mean() <= _MOST_UNDEFINED:
            bounds = np.nanquantile(draws, [0.025, 0.975]).round(6).tolist()
        # Where every passage agrees, so does every replicate, which shows no certainty.
        varies = len(set(bounds)) > 1
        found.append(None if np.isnan(value) else Figure(round(value, 6), *bounds * varies))
    return found
