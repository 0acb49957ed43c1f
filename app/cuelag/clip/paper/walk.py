"""The transitions: a walk on the tree (paper 3.3.1), or the full matrix of its HMM baseline.

All parameters are probability vectors with Dirichlet priors, laid end to end. The sampler moves
their *logits*: the log of each entry over its vector's first.

A walk never stops at the root (the paper's footnote 7 gives it no ζ), so state i is node i + 1.
"""

from typing import NamedTuple

import numpy as np

from cuelag.arrays import Flags, Floats, Ints, bounds_of, owners_of
from cuelag.kernels import kernel
from cuelag.tree import Tree


class Walk(NamedTuple):
    """Vector v is `bounds[v] : bounds[v + 1]` of the probabilities.

    In a tree walk, vector u is node u's θ, over its neighbours, and vector nodes + u − 1 is its
    (1 − ζ, ζ). `is_step` marks the entries whose prior is α. Row u of `routes`, of shape
    (nodes, nodes − 1, 4), lists the edges in the order that walks from u reach them, each as
    (from, to, its entry in θ, the entry of the way back). In a `full` one, vector u is row u.
    """

    full: bool
    bounds: Ints
    is_step: Flags
    routes: Ints


def make_walk(tree: Tree, full: bool = False) -> Walk:
    """Lay out the parameters of the transitions on `tree`."""
    nodes = range(len(tree))
    neighbours = [[tree.parents[u]] * (u > 0) + tree.children(u) for u in nodes]
    sizes = [len(tree) - 1] * len(tree) if full else [*map(len, neighbours), *[2] * (len(tree) - 1)]
    bounds = bounds_of(sizes)

    def edges(u: int, came_from: int) -> list[tuple[int, int, int, int]]:
        found = []
        for at, v in enumerate(neighbours[u]):
            if v != came_from:
                found += [(u, v, bounds[u] + at, bounds[v] + neighbours[v].index(u)), *edges(v, u)]
        return found

    routes = np.array([edges(u, -1) for u in nodes], np.int64)
    return Walk(full, bounds, owners_of(bounds) < len(tree), routes)


def concentrations(walk: Walk, step_prior: float) -> Floats:
    """Each entry's Dirichlet parameter: α for θ, and 1 for ζ."""
    return np.where(walk.is_step, step_prior, 1.0)


def draw_logits(walk: Walk, prior: Floats, rng: np.random.Generator) -> Floats:
    """A draw from the prior."""
    logs = log_gamma_draws(prior, rng)
    firsts = walk.bounds[:-1]
    return np.delete(logs - logs[firsts][owners_of(walk.bounds)], firsts)


def log_gamma_draws(shape: Floats, rng: np.random.Generator) -> Floats:
    """Logs of Gamma draws, which stay finite for a shape so small that the draws would be 0."""
    return np.log(rng.standard_gamma(shape + 1)) - rng.standard_exponential(shape.shape) / shape


@kernel
def log_probabilities(walk: Walk, logits: Floats) -> Floats:
    """From the logits to the log of every entry."""
    logs = np.zeros(walk.bounds[-1])
    for vector in range(len(walk.bounds) - 1):
        first, end = walk.bounds[vector], walk.bounds[vector + 1]
        largest = summed = 0.0
        for entry in range(first + 1, end):
            logs[entry] = logits[entry - vector - 1]
            largest = max(largest, logs[entry])
        for entry in range(first, end):
            summed += np.exp(logs[entry] - largest)
        normaliser = largest + np.log(summed)
        for entry in range(first, end):
            logs[entry] -= normaliser
    return logs


@kernel
def _onward(walk: Walk, chances: Floats) -> Floats:
    """For each entry of θ, the sum of its node's other entries: 1 − θ(u, p), kept precise."""
    others = np.zeros(len(chances))
    for node in range(len(walk.routes)):
        first, end = walk.bounds[node], walk.bounds[node + 1]
        before = after = 0.0
        for at in range(end - first):
            others[first + at] += before
            others[end - 1 - at] += after
            before, after = before + chances[first + at], after + chances[end - 1 - at]
    return others


@kernel
def transition_matrix(walk: Walk, chances: Floats) -> Floats:
    """p_tree, of shape (nodes, states), with each step normalised over the ways left open.

    At u, having come from p, a walk stops with ζ(u), or for certain if there is no way on.
    Otherwise it goes to v ≠ p with θ(u, v) / (1 − θ(u, p)). A first step has no p.
    """
    nodes, bounds, routes = len(walk.routes), walk.bounds, walk.routes
    if walk.full:
        return chances.copy().reshape(nodes, nodes - 1)
    onward, moves, leaving = _onward(walk, chances), np.empty((nodes, nodes - 1)), np.empty(nodes)
    for start in range(nodes):
        leaving[start] = chances[bounds[nodes + start - 1]] if start else 1.0
        if start:
            moves[start, start - 1] = chances[bounds[nodes + start - 1] + 1]
        for edge in range(nodes - 1):
            u, v, back = routes[start, edge, 0], routes[start, edge, 1], routes[start, edge, 3]
            arriving, pair = leaving[u] * chances[routes[start, edge, 2]], bounds[nodes + v - 1]
            if v == 0:
                leaving[v] = arriving / onward[back]
            elif bounds[v + 1] - bounds[v] == 1:
                moves[start, v - 1] = arriving
            else:
                moves[start, v - 1] = arriving * chances[pair + 1]
                leaving[v] = arriving * chances[pair] / onward[back]
    return moves


@kernel
def entry_counts(walk: Walk, chances: Floats, counts: Floats) -> Floats:
    """The gradient of Σ counts · log p_tree in the log of each entry."""
    nodes, bounds, routes = len(walk.routes), walk.bounds, walk.routes
    if walk.full:
        return counts.copy().reshape(-1)
    gradient, passed, beyond = np.zeros(len(chances)), np.zeros(len(chances)), np.empty(nodes)
    for start in range(nodes):
        beyond[:] = 0
        for edge in range(nodes - 2, -1, -1):
            u, v = routes[start, edge, 0], routes[start, edge, 1]
            stopping = counts[start, v - 1] if v else 0.0
            if v and bounds[v + 1] - bounds[v] > 1:
                gradient[bounds[nodes + v - 1]] += beyond[v]
                gradient[bounds[nodes + v - 1] + 1] += stopping
            passed[routes[start, edge, 3]] += beyond[v]
            gradient[routes[start, edge, 2]] += stopping + beyond[v]
            beyond[u] += stopping + beyond[v]
        if start:
            gradient[bounds[nodes + start - 1]] += beyond[start]
            gradient[bounds[nodes + start - 1] + 1] += counts[start, start - 1]
    onward = _onward(walk, chances)
    for entry in range(bounds[nodes]):
        passed[entry] = passed[entry] / onward[entry] if passed[entry] else 0.0
    banned = _onward(walk, passed)
    for entry in range(bounds[nodes]):
        gradient[entry] -= chances[entry] * banned[entry]
    return gradient


@kernel
def logit_gradient(walk: Walk, chances: Floats, by_entry: Floats) -> Floats:
    """The chain rule, from the log of each entry to the logits."""
    gradient = np.empty(len(chances) - len(walk.bounds) + 1)
    for vector in range(len(walk.bounds) - 1):
        first, end = walk.bounds[vector], walk.bounds[vector + 1]
        summed = 0.0
        for entry in range(first, end):
            summed += by_entry[entry]
        for entry in range(first + 1, end):
            gradient[entry - vector - 1] = by_entry[entry] - chances[entry] * summed
    return gradient


@kernel
def chances_of(logs: Floats) -> Floats:
    """Probabilities from their logs, kept far enough from zero to divide by."""
    chances = np.empty(len(logs))
    for entry in range(len(logs)):
        chances[entry] = np.exp(max(logs[entry], -300.0))
    return chances
