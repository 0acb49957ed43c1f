"""Forward filtering and backward sampling, where a state lasts until a restart.

With no walk between restarts, a step costs one vector operation, and the states lie across the
lanes.
"""

from typing import NamedTuple

import numpy as np

from cuelag.arrays import Floats, Ints
from cuelag.clip.kernels.lanes import WIDTH, load, splat, store, total
from cuelag.kernels import in_place, inlined, kernel

# These two keep float32 clear of denormal numbers, which are very slow.
_LEAST_LOG = float(np.log(1e-9))
_RESCALE_BELOW = 1e-7


class Filter(NamedTuple):
    """One layer's `likelihood` (steps, lanes), and room to filter its longest document.

    The `states` are padded with zeros to whole vectors, and each row's largest likelihood is 1.
    `logs` (steps + 1, states) sums its logs before each step. `chances` (documents, lanes) has
    each document's restart distribution. Row i + 1 of `filtered` is in proportion to
    P(state | the document's steps up to i), and `sums` has each row's sum.
    """

    states: int
    likelihood: Floats
    logs: Floats
    chances: Floats
    filtered: Floats
    sums: Floats


class Stretches(NamedTuple):
    """A sweep's stretches, each document's from last to first.

    Each has its `document`, its `start` among the group's steps, and its `state`. `bounds`
    (documents + 1,) divides them among the documents.
    """

    bounds: Ints
    document: Ints
    start: Ints
    state: Ints


def make_filter(logs: Floats, bounds: Ints) -> Filter:
    """`logs` (steps, states) are the log likelihoods in documents that have these `bounds`."""
    (steps, states), rows = logs.shape, np.diff(bounds).max() + 1
    likelihood, chances, filtered = (
        np.zeros((size, -(-states // WIDTH) * WIDTH), np.float32)
        for size in (steps, len(bounds) - 1, rows)
    )
    summed = np.zeros((steps + 1, states))
    _scale(logs, likelihood, summed)
    return Filter(states, likelihood, summed, chances, filtered, np.ones(rows, np.float32))


@kernel
def _scale(logs: Floats, likelihood: Floats, summed: Floats) -> None:
    for step in range(len(logs)):
        largest = logs[step, 0]
        for state in range(logs.shape[1]):
            largest = max(largest, logs[step, state])
        for state in range(logs.shape[1]):
            log = np.float32(max(logs[step, state] - largest, _LEAST_LOG))
            likelihood[step, state] = np.exp(log)
            summed[step + 1, state] = summed[step, state] + log


@inlined
def _step(
    layer: Filter, document: int, step: int, row: int, stay: np.float32, summed: np.float32
) -> np.float32:
    """Fill the next row, and return its sum.

    Summing across lanes is slow. So the sum is not taken from the finished row, but from its two
    parts, which need not wait for the last row's sum.
    """
    vectors, restart = layer.likelihood.shape[1] // WIDTH, (np.float32(1) - stay) * summed
    stayed = restarted = splat(0.0)
    for at in range(vectors):
        seen = load(layer.likelihood, step * vectors + at)
        old = load(layer.filtered, row * vectors + at) * seen
        new = load(layer.chances, document * vectors + at) * seen
        store(layer.filtered, (row + 1) * vectors + at, splat(stay) * old + splat(restart) * new)
        stayed, restarted = stayed + old, restarted + new
    summed = stay * total(stayed) + restart * total(restarted)
    if summed < _RESCALE_BELOW:
        for at in range((row + 1) * vectors, (row + 2) * vectors):
            store(layer.filtered, at, load(layer.filtered, at) / splat(summed))
        summed = np.float32(1)
    layer.sums[np.uint64(row + 1)] = summed
    return summed


@inlined
def _walk_back(
    layer: Filter,
    stay: Floats,
    document: int,
    first: int,
    end: int,
    rng: np.random.Generator,
    stretches: Stretches,
) -> None:
    """Draw a filtered document's stretches."""
    row, place = end - first, stretches.bounds[document]
    while row > 0:
        state, left = 0, np.float32(rng.random()) * layer.sums[row]
        for option in range(layer.states - 1):
            left -= layer.filtered[row, option]
            state += left >= 0
        # One uniform number decides how far back the stretch reaches.
        threshold, lasted = np.float32(rng.random()), np.float32(1)
        row, chance = row - 1, layer.chances[document, state]
        while row > 0:
            here, stays = np.uint64(row), stay[np.uint64(first + row)]
            carried = stays * layer.filtered[here, np.uint64(state)]
            lasted *= carried / (carried + (np.float32(1) - stays) * layer.sums[here] * chance)
            if not lasted > threshold:
                break
            row -= 1
        stretches.start[place], stretches.state[place] = first + row, state
        stretches.document[place], place = document, place + 1
    stretches.bounds[document + 1] = place


@in_place
def draw_stretches(
    filters: tuple[Filter, Filter],
    bounds: Ints,
    stay: Floats,
    rng: np.random.Generator,
    stretches: tuple[Stretches, Stretches],
) -> None:
    """Draw every document's stretches in both layers. A second layer of one state is left as it is.

    Each step of a filter waits for the one before, so two together take little longer than one.
    """
    (sides, kinds), (of_sides, of_kinds) = filters, stretches
    for document in range(len(bounds) - 1):
        first, end = bounds[document], bounds[document + 1]
        one = other = np.float32(1)
        for row in range(end - first):
            stays = stay[np.uint64(first + row)]
            one = _step(sides, document, first + row, row, stays, one)
            other = _step(kinds, document, first + row, row, stays, other)
        _walk_back(sides, stay, document, first, end, rng, of_sides)
        if kinds.states > 1:
            _walk_back(kinds, stay, document, first, end, rng, of_kinds)
