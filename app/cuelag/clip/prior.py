"""Where a restart goes: down the tree from the root, as the paper's walk does (3.3.1).

At the root it chooses among the branches, the background and text that is off the subject. At a
node it stops with probability ζ, or goes on to a child by θ. Each choice has a flat Dirichlet
prior, so the distribution over the states has a Dirichlet-tree prior.
"""

from typing import NamedTuple

import numpy as np

from cuelag.arrays import Flags, Floats, Ints, bounds_of, owners_of
from cuelag.tree import Tree


class Choices(NamedTuple):
    """Choice c is among the options `bounds[c] : bounds[c + 1]`.

    Option i leaves open the states `leads_to[option_bounds[i] : option_bounds[i + 1]]`.
    """

    bounds: Ints
    option_bounds: Ints
    leads_to: Ints


def one_choice(states: int) -> Choices:
    """A flat choice among all of so many states."""
    return Choices(bounds_of([states]), np.arange(states + 1), np.arange(states))


def draw_chances(choices: Choices, rng: np.random.Generator) -> Floats:
    """Shape (states,): a draw from the prior."""
    weights, choice = rng.standard_exponential(choices.bounds[-1]), owners_of(choices.bounds)
    logs = np.log(weights / np.bincount(choice, weights)[choice])
    return np.exp(np.bincount(choices.leads_to, logs[owners_of(choices.option_bounds)]))


def make_choices(tree: Tree, distinct: Flags, flat: bool = False) -> Choices:
    """The choices among the `distinct` nodes of the tree and, last, text that is off the subject.

    If `flat`, the tree is ignored and there is one choice among all of those.
    """
    allowed = np.append(distinct, True)
    alone = np.diag(allowed)
    below = np.pad(tree.subtrees, ((0, 0), (0, 1))) & allowed
    choices = [list(alone) if flat else [alone[0], alone[-1], *below[tree.children(0)]]]
    for node in range(1, 1 if flat else len(tree)):
        choices += [[alone[node], below[node] & ~alone[node]], list(below[tree.children(node)])]
    choices = [[option for option in options if option.any()] for options in choices]
    choices = [options for options in choices if len(options) > 1]
    leads_to = [np.flatnonzero(option[allowed]) for options in choices for option in options]
    bounds, option_bounds = (bounds_of(list(map(len, parts))) for parts in (choices, leads_to))
    return Choices(bounds, option_bounds, np.concatenate(leads_to))
