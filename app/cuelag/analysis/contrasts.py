"""Differences between groups and between sets of ideologies, taken draw by draw."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase

import numpy as np

from cuelag.arrays import Floats
from cuelag.documents import normalise_column
from cuelag.errors import InputError
from cuelag.inference.groups import group_label
from cuelag.inference.intervals import interval
from cuelag.results import GroupedRun, GroupResult, RunOutline

Where = Mapping[str, str | tuple[str, ...]]
"""Chooses groups: for each column, a value or several. `*` is a wildcard, and case is ignored."""


class UntestableError(InputError):
    """The run cannot answer the question."""


@dataclass(frozen=True)
class Quantity:
    """A share in some groups, which are pooled by their time.

    `share` is an ideology with all below it (`left`), one alone (`left:own`), a set
    (`populist + far-right`) or a difference (`left - right`). No `groups` means all of them.
    """

    share: str
    groups: Where = field(default_factory=dict)


@dataclass(frozen=True)
class Contrast:
    """`first` less `second`, with its 95% interval and the chance that it is above zero.

    Those three are None if a group has one speech, which cannot show how speeches vary.
    """

    first: float
    second: float
    difference: float
    lower: float | None
    upper: float | None
    probability: float | None
    converged: bool


def matches(key: Mapping[str, str], where: Where) -> bool:
    """Whether a group is among those chosen."""
    for column, wanted in where.items():
        if normalise_column(column) not in key:
            listing = ", ".join(key) or "nothing"
            raise UntestableError(f"The run is grouped by {listing}, not by {column!r}.")
        value = key[normalise_column(column)].casefold()
        patterns = [wanted] if isinstance(wanted, str) else wanted
        literal = (re.sub(r"[?\[]", r"[\g<0>]", pattern.strip().casefold()) for pattern in patterns)
        if not any(fnmatchcase(value, pattern) for pattern in literal):
            return False
    return True


def select(run: GroupedRun, where: Where) -> list[GroupResult]:
    """The chosen groups that have cues."""
    chosen = [group for group in run.groups if matches(group.key, where)]
    if not chosen:
        values = (v if isinstance(v, str) else " or ".join(v) for v in where.values())
        raise UntestableError(f"The run has no group for {', '.join(values)}.")
    if not any(group.cue_count for group in chosen):
        raise UntestableError(f"No cue occurs in {group_label(chosen[0].key)}.")
    return [group for group in chosen if group.cue_count]


def coefficients(run: RunOutline, share: str) -> Floats:
    """Shape (states,): 1 for the states that `share` adds, and -1 for those that it takes away."""
    parts = re.split(r"\s*(\+|(?<=\s)[-−](?=\s))\s*", f"+{share.strip()}")[1:]
    sets = np.zeros((2, len(run.states)), np.bool_)
    for sign, part in zip(parts[::2], parts[1::2], strict=True):
        label = part.removesuffix(":own")
        try:
            name = run.tree.names[run.tree.index(label)]
        except InputError as error:
            raise UntestableError(str(error)) from error
        if name in run.folded:
            raise UntestableError(f"{name} was folded into {run.folded[name]}, and has no share.")
        table = run.states.subtrees if label == part else np.eye(len(run.states), dtype=np.bool_)
        sets[int(sign != "+")] |= table[run.states.index(name)]
    signed: Floats = sets[0] * 1.0 - sets[1]
    return signed


def contrast(run: GroupedRun, first: Quantity, second: Quantity | float = 0.0) -> Contrast:
    """Compare two quantities, or one with a number.

    The interval covers the lexicon's error, and which speeches happened to be given.
    """
    quantities = [side for side in (first, second) if isinstance(side, Quantity)]
    sides = [(side.share, select(run, side.groups)) for side in quantities]
    return _contrast(run, sides, 0.0 if isinstance(second, Quantity) else float(second))


def shift(run: RunOutline, share: str, before: GroupResult, after: GroupResult) -> Contrast:
    """The change in a share from one group to another. Both must have cues."""
    return _contrast(run, [(share, [after]), (share, [before])])


def _contrast(
    run: RunOutline, sides: Sequence[tuple[str, Sequence[GroupResult]]], threshold: float = 0.0
) -> Contrast:
    """Two sides, each a share and its groups; or one side and the `threshold`."""
    chosen = [groups for _, groups in sides]
    pooled = [*(_pool(run, *side) for side in sides), (threshold, np.array([threshold]))][:2]
    (one, ones), (other, others) = pooled
    converged = all(group.converged for groups in chosen for group in groups)
    if any(sum(group.documents_with_cues for group in groups) < 2 for groups in chosen):
        return Contrast(one, other, one - other, None, None, None, converged)
    draws = ones - others
    lower, upper = interval(draws)
    chance = float((draws > 0).mean() + (draws == 0).mean() / 2)
    return Contrast(one, other, one - other, float(lower), float(upper), chance, converged)


def _pool(run: RunOutline, share: str, groups: Sequence[GroupResult]) -> tuple[float, Floats]:
    """The mean and the draws of a share over several groups."""
    signs = coefficients(run, share)
    weights = np.array([group.weight for group in groups]) / sum(group.weight for group in groups)
    means = np.array([group.own_means for group in groups]) @ signs
    draws = weights @ np.array([group.draws["resampled"] @ signs for group in groups])
    # A group of one speech has no spread of its own. Pooled with others, theirs can be seen.
    if (single := np.array([group.documents_with_cues == 1 for group in groups])).sum() > 1:
        spread = (
            ((weights * (means - weights @ means))[single] ** 2).sum()
            * len(groups)
            / (len(groups) - 1)
        )
        noise = np.random.default_rng(means.view(np.uint64).tolist()).standard_t(
            len(groups) - 1, len(draws)
        )
        draws = draws + noise * np.sqrt(spread)
    return float(weights @ means), draws
