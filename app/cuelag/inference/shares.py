"""The means and intervals of a group's shares, and of its documents' (paper 3.3.3)."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np

from cuelag.arrays import Floats
from cuelag.inference.intervals import interval, leans, positions
from cuelag.lexicon.report import Pole
from cuelag.results import DocumentIntervals, Estimate, Scope, Share
from cuelag.tree import Tree

if TYPE_CHECKING:  # It brings SciPy, which reading a run does not need.
    from cuelag.clip.diagnostics import Diagnostics

SCOPES: Sequence[Scope] = ("own", "subtree")


def remaining(shares: Floats) -> Floats:
    """Shares of the time outside the background. Where there is none, the ideologies tie."""
    outside = shares + 1e-9
    outside[..., 0] = 0
    result: Floats = outside / outside.sum(axis=-1, keepdims=True)
    return result


def no_shares(tree: Tree, folded: Mapping[str, str]) -> tuple[Share, ...]:
    """The rows of a group that has no estimate."""
    return tuple(
        Share(name, scope, folded_into=folded.get(name)) for name in tree.names for scope in SCOPES
    )


def _bounded(states: Tree, mean: Floats, draws: Floats) -> Floats:
    """Shape (3, ..., 2 · states): the mean and the interval of the own shares, then the subtrees'.

    Sums are taken per draw, and then summarised.
    """
    scopes = np.vstack([np.eye(len(states)), states.subtrees]).T
    means = mean @ scopes
    bounds = interval(means, draws @ scopes.astype(draws.dtype))
    return np.clip([means, *bounds], 0, 1).round(6)


def summarise(
    tree: Tree,
    folded: Mapping[str, str],
    mean: Floats,
    reported: Floats,
    found: "Diagnostics | None" = None,
) -> tuple[Share, ...]:
    """Each ideology's own and subtree share.

    `mean` has shape (states,) and `reported` (replicates, states). `found` covers the own shares
    and then the subtrees'.
    """
    states = tree.without(folded)
    mixing = [found.rhat.round(5), found.ess.round(1)] if found else []
    table = np.vstack([_bounded(states, mean, reported), *mixing]).T.tolist()
    rows = []
    for empty in no_shares(tree, folded):
        if empty.folded_into:
            rows.append(empty)
            continue
        at = states.names.index(empty.ideology) + SCOPES.index(empty.scope) * len(states)
        figures = [None if np.isnan(value) else value for value in table[at]]
        named = dict(zip(("mean", "lower", "upper", "rhat", "ess"), figures, strict=False))
        rows.append(Share(empty.ideology, empty.scope, folded_into=None, **named))
    return tuple(rows)


def document_intervals(
    states: Tree, poles: tuple[Pole, Pole] | None, means: Floats, draws: Floats
) -> list[DocumentIntervals]:
    """`means` has shape (documents, states), and `draws` (draws, documents, states)."""
    bounds = _bounded(states, means, draws)[1:].transpose(1, 2, 0).tolist()
    places: list[Estimate | None] = [None] * len(means)
    if states.poles:
        mean = positions(leans(states, means), poles)
        found = [mean, *interval(mean, positions(leans(states, draws), poles, drawn=True))]
        places = [Estimate(*row) for row in np.round(found, 6).T.tolist()]
    return [
        DocumentIntervals(
            tuple(map(tuple, rows[: len(states)])), tuple(map(tuple, rows[len(states) :])), place
        )
        for rows, place in zip(bounds, places, strict=True)
    ]
