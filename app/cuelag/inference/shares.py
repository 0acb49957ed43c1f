"""Summaries of a sampled group and of its documents (paper 3.3.3)."""

from collections.abc import Mapping, Sequence

import numpy as np

from cuelag.arrays import Floats
from cuelag.clip.diagnostics import Diagnostics
from cuelag.inference.intervals import interval
from cuelag.results import Scope, Share
from cuelag.tree import Tree

SCOPES: Sequence[Scope] = ("own", "subtree")


def with_root(shares: Floats) -> Floats:
    """Add a first column for the root, where no walk stops."""
    return np.insert(shares, 0, 0, axis=-1)


def no_shares(tree: Tree, folded: Mapping[str, str]) -> tuple[Share, ...]:
    """The rows of a group that has no cues."""
    return tuple(
        Share(name, scope, folded_into=folded.get(name)) for name in tree.names for scope in SCOPES
    )


def summarise(
    tree: Tree, folded: Mapping[str, str], mean: Floats, reported: Floats, found: Diagnostics
) -> tuple[Share, ...]:
    """Each ideology's own and subtree share. Sums are taken per draw, and then summarised.

    `mean` has shape (states,) and `reported` (replicates, states). `found` covers the own shares
    and then the subtrees'.
    """
    states = tree.without(folded)
    scopes = np.vstack([np.eye(len(states)), states.subtrees])
    means = scopes @ mean
    lower, upper = interval(reported @ scopes.T)
    bounded = np.clip([means, np.minimum(lower, means), np.maximum(upper, means)], 0, 1).round(6)
    table = np.vstack([bounded, found.rhat.round(5), found.ess.round(1)]).T.tolist()
    rows = []
    for empty in no_shares(tree, folded):
        if empty.folded_into:
            rows.append(empty)
            continue
        values = table[states.index(empty.ideology) + SCOPES.index(empty.scope) * len(states)]
        middle, low, high, rhat, ess = (None if np.isnan(value) else value for value in values)
        rows.append(Share(empty.ideology, empty.scope, middle, low, high, rhat, ess))
    return tuple(rows)
