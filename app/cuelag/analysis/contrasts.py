"""Differences between groups and between sets of ideologies, taken draw by draw."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from typing import Literal

import numpy as np

from cuelag.arrays import Floats
from cuelag.documents import normalise_column
from cuelag.errors import InputError
from cuelag.inference.groups import group_label
from cuelag.inference.intervals import interval, leans, speech_variation
from cuelag.inference.shares import remaining
from cuelag.results import GroupedRun, GroupResult, RunOutline
from cuelag.tree import ROOT, normalise_label

Where = Mapping[str, str | tuple[str, ...]]
"""Chooses groups: for each column, a value or several. `*` is a wildcard."""
Time = Literal["all", "remaining"]
POSITION = "position"
_EARLIER_DRAWS = "resampled"


class UntestableError(InputError):
    """The run cannot answer the question."""


@dataclass(frozen=True)
class Quantity:
    """A share in some groups, which are pooled by their time.

    `share` is an ideology with all below it (`left`), one alone (`left:own`), a set
    (`populist + far-right`), a difference (`left - right`), `background` or `position`.
    No `groups` means all of them. It is a share of `all` the time, or of the time `remaining`
    outside the background.
    """

    share: str
    groups: Where = field(default_factory=dict)
    time: Time = "all"


@dataclass(frozen=True)
class Contrast:
    """`first` less `second`, with its 95% interval and the chance that it is above zero.

    Those three are None only in a run that version 0.1 made, for a group of one speech.
    """

    first: float
    second: float
    difference: float
    lower: float | None
    upper: float | None
    probability: float | None
    converged: bool


def choose(keys: Sequence[Mapping[str, str]], where: Where) -> list[int]:
    """The places of the chosen groups among all the `keys` of a run."""
    places = list(range(len(keys)))
    for column, wanted in where.items() if keys else ():
        if (name := normalise_column(column)) not in keys[0]:
            listing = ", ".join(keys[0]) or "nothing"
            raise UntestableError(f"The run is grouped by {listing}, not by {column!r}.")
        values, patterns = (
            {key[name] for key in keys},
            [wanted] if isinstance(wanted, str) else wanted,
        )
        fitting = {value for pattern in patterns for value in _fitting(values, pattern.strip())}
        places = [at for at in places if keys[at][name] in fitting]
    return places


def _fitting(values: set[str], pattern: str) -> list[str]:
    """Case is ignored, unless it is all that tells two values apart."""
    if pattern in values:
        return [pattern]
    literal = re.sub(r"[?\[]", r"[\g<0>]", pattern.casefold())
    found = sorted(value for value in values if fnmatchcase(value.casefold(), literal))
    if len(found) > 1 and "*" not in pattern:
        raise UntestableError(
            f"{pattern!r} could be {' or '.join(map(repr, found))}. Spell it as one of them, or "
            f"write {'|'.join(found)} to pool them."
        )
    return found


def select(run: GroupedRun, where: Where) -> list[GroupResult]:
    """The chosen groups that have an estimate."""
    chosen = [run.groups[at] for at in choose([group.key for group in run.groups], where)]
    if not chosen:
        values = (v if isinstance(v, str) else " or ".join(v) for v in where.values())
        raise UntestableError(f"The run has no group for {', '.join(values)}.")
    if not any(group.estimated for group in chosen):
        raise UntestableError(f"No cue occurs in {group_label(chosen[0].key)}.")
    return [group for group in chosen if group.estimated]


def _terms(share: str) -> list[tuple[str, str]]:
    """Each part of a share, after its sign."""
    parts = re.split(r"\s*(\+|(?<=\s)[-−](?=\s))\s*", f"+{share.strip()}")[1:]
    return list(zip(parts[::2], parts[1::2], strict=True))


def labels_in(share: str) -> list[str]:
    """The ideologies that a share names."""
    return [normalise_label(part.removesuffix(":own")) for _, part in _terms(share)]


def coefficients(run: RunOutline, share: str) -> Floats:
    """Shape (states,): 1 for the states that `share` adds, and -1 for those that it takes away."""
    sets = np.zeros((2, len(run.states)), np.bool_)
    for sign, part in _terms(share):
        label = part.removesuffix(":own")
        try:
            name = run.tree.names[run.tree.index(label)]
        except InputError as error:
            raise UntestableError(str(error)) from error
        if name in run.folded:
            raise UntestableError(f"{name} was folded into {run.folded[name]}, and has no share.")
        alone = label != part or name == ROOT
        table = np.eye(len(run.states), dtype=np.bool_) if alone else run.states.subtrees
        sets[int(sign != "+")] |= table[run.states.index(name)]
    signed: Floats = sets[0] * 1.0 - sets[1]
    return signed


def is_position(run: RunOutline, share: str) -> bool:
    """Whether a quantity is the position, and not an ideology that happens to be called so."""
    return share.strip().casefold() == POSITION and POSITION not in run.tree.names


def gradient(run: RunOutline, quantity: Quantity, mean: Floats) -> Floats:
    """Shape (states,): how the quantity changes with each share, near the shares `mean`."""
    if is_position(run, quantity.share):
        return leans(run.states, np.eye(len(run.states)))
    signs = coefficients(run, quantity.share)
    if quantity.time == "all":
        return signs
    outside = max(1 - mean[0], 1e-6)
    return np.append(0, signs[1:] - mean[1:] @ signs[1:] / outside) / outside


def contrast(run: GroupedRun, first: Quantity, second: Quantity | float = 0.0) -> Contrast:
    """Compare two quantities, or one with a number.

    The interval covers the lexicon's error, and which speeches happened to be given.
    """
    quantities = [side for side in (first, second) if isinstance(side, Quantity)]
    sides = [(side, select(run, side.groups)) for side in quantities]
    return _contrast(run, sides, 0.0 if isinstance(second, Quantity) else float(second))


def shift(
    run: RunOutline, share: str, before: GroupResult, after: GroupResult, time: Time = "all"
) -> Contrast:
    """The change in a share from one group to another. Both must have an estimate."""
    quantity = Quantity(share, time=time)
    return _contrast(run, [(quantity, [after]), (quantity, [before])])


def _contrast(
    run: RunOutline, sides: Sequence[tuple[Quantity, Sequence[GroupResult]]], threshold: float = 0.0
) -> Contrast:
    """Two sides, each a quantity and its groups; or one side and the `threshold`."""
    chosen = [groups for _, groups in sides]
    pooled = [*(pool(run, *side) for side in sides), (threshold, np.array([threshold]))][:2]
    (one, ones), (other, others) = pooled
    converged = all(group.converged for groups in chosen for group in groups)
    # Version 0.1 had no level for the speech, so its draws for a single one are too narrow.
    if _EARLIER_DRAWS in chosen[0][0].draws and any(
        sum(group.documents_with_cues for group in groups) < 2 for groups in chosen
    ):
        return Contrast(one, other, one - other, None, None, None, converged)
    return difference((one, ones), (other, others), converged)


def difference(
    first: tuple[float, Floats], second: tuple[float, Floats], converged: bool
) -> Contrast:
    """The contrast of two quantities, each a mean and its draws."""
    (one, ones), (other, others) = first, second
    draws = ones - others
    lower, upper = interval(np.array(one - other), draws)
    chance = float((draws > 0).mean() + (draws == 0).mean() / 2)
    return Contrast(one, other, one - other, float(lower), float(upper), chance, converged)


def pool(
    run: RunOutline, quantity: Quantity, groups: Sequence[GroupResult]
) -> tuple[float, Floats]:
    """The mean and the draws of a quantity over several groups, weighed by their time.

    Its own `groups` are not looked at. The same groups always give the same replicates, so two
    quantities of theirs differ draw by draw.
    """
    position = is_position(run, quantity.share)
    if position:
        means, drawn = _positions(run, groups)
    else:
        signs = coefficients(run, quantity.share)
        means = np.array([group.own_means for group in groups])
        drawn = np.array([contrast_draws(group) for group in groups])
    weights = np.array([group.weight for group in groups]) / sum(group.weight for group in groups)
    mean, draws = weights @ means, np.tensordot(weights, drawn, 1)
    # A group of one speech holds no variation between speeches. Among other such, it can be seen.
    single = weights * [group.document_count == 1 for group in groups]
    if np.count_nonzero(single) > 1:
        stream = sum(group.word_count for group in groups)
        draws = draws + single.sum() * speech_variation(means, single, stream)
    if position:
        return float(mean[0]), draws[:, 0]
    if quantity.time == "remaining":
        if signs[0]:
            raise UntestableError(f"The remaining time is all that is not {ROOT}.")
        mean, draws = remaining(mean), remaining(np.maximum(draws, 0))
    return float(mean @ signs), draws @ signs


def contrast_draws(group: GroupResult) -> Floats:
    """Shape (replicates, states): the draws by which a group's shares are compared."""
    return group.draws[_EARLIER_DRAWS if _EARLIER_DRAWS in group.draws else "reported"]


def _positions(run: RunOutline, groups: Sequence[GroupResult]) -> tuple[Floats, Floats]:
    """Shapes (groups, 1) and (groups, replicates, 1)."""
    if reason := why_no_position(run, groups[0]):
        raise UntestableError(reason)
    means = np.array([[group.position.mean] for group in groups if group.position])
    return means, np.array([group.draws[POSITION] for group in groups])[:, :, None]


def why_no_position(run: RunOutline, group: GroupResult) -> str | None:
    """Why a group that has an estimate has no position, if it has none."""
    if not run.states.poles:
        return "The lexicon has one concept and no two poles, so there is no position."
    if not group.position:
        return "The run was made by version 0.1, which gave no positions. Run it again."
    return None
