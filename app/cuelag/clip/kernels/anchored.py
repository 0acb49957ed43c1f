"""The Gibbs sweep of the default model, in which a state lasts until a restart.

A *stretch* is the steps from one restart to the next. With no walk between them, filtering costs
one vector operation a step, and the states lie across the lanes.

The stretches' states, the documents' restart distributions and the group's each pin the others,
so they move slowly. Redrawing them with the restarts held fixed costs little, and a sweep does
that several times.
"""

from typing import NamedTuple

import numpy as np

from cuelag.arrays import Floats, Ints
from cuelag.clip.kernels.lanes import WIDTH, load, splat, store, total
from cuelag.clip.prior import Choices
from cuelag.clip.rounds import WHOLE
from cuelag.kernels import inlined, kernel

# These floors keep float32 clear of denormal numbers, which are very slow.
LIKELIHOOD_FLOOR = 1e-9
_CHANCE_FLOOR = 1e-10
_PRODUCT_FLOOR = 1e-28
_RESCALE_BELOW = 1e-5


class Group(NamedTuple):
    """A group's steps. `bounds` (documents + 1,) divides them among its documents.

    `stay` (steps,) is the chance of no restart. `elapsed` and `cues` have shape (steps + 1,): the
    time, and the number of cues, before each step.
    """

    bounds: Ints
    stay: Floats
    elapsed: Floats
    cues: Ints


class Stretches(NamedTuple):
    """A sweep's stretches, each document's from last to first.

    Each has its `start` among the group's steps, its `state` and its `likelihood`. `bounds`
    (documents + 1,) divides them among the documents.
    """

    bounds: Ints
    start: Ints
    state: Ints
    likelihood: Floats


class Chain(NamedTuple):
    """One layer of hidden states, whose last three parts move in place.

    `likelihood` has shape (steps, states), padded with zeros to whole vectors, and a largest entry
    of 1 in each row. `chances` (states,) is the group's restart distribution, and `counts`
    (documents, states) has each document's number of stretches in each state.
    """

    likelihood: Floats
    choices: Choices
    concentration: float
    redraws: int
    chances: Floats
    counts: Ints
    stretches: Stretches


class Record(NamedTuple):
    """What sweeps fill in, as in `RoundDraws`.

    `changes` has shape (cues + 1, states): its running sum counts each cue's states.
    """

    shares: Floats
    documents: Ints
    time: Floats
    changes: Ints
    restarts: Ints
    path: Ints


@kernel
def filter_document(
    likelihood: Floats,
    stays: Floats,
    first: int,
    end: int,
    chances: Floats,
    filtered: Floats,
    sums: Floats,
) -> None:
    """Row i + 1 of `filtered` is in proportion to P(state | the steps up to `first + i`).

    `chances` is the document's restart distribution, and `sums` gets each row's sum.
    """
    vectors = likelihood.shape[1] // WIDTH
    summed = np.float32(1)
    for step in range(first, end):
        row = step - first
        stay, restart = stays[step], np.float32(1) - stays[step]
        if summed < _RESCALE_BELOW:
            stay /= summed
        else:
            restart *= summed
        running = splat(0.0)
        for at in range(vectors):
            ahead = splat(stay) * load(filtered, row * vectors + at)
            ahead += splat(restart) * load(chances, at)
            joint = ahead * load(likelihood, step * vectors + at)
            store(filtered, (row + 1) * vectors + at, joint)
            running += joint
        sums[row + 1] = summed = total(running)


@kernel
def draw_stretches(
    stay: Floats,
    chances: Floats,
    filtered: Floats,
    sums: Floats,
    rng: np.random.Generator,
    stretches: Ints,
) -> int:
    """After `filter_document`, draw its stretches from last to first, and return their number.

    `stay` is the document's. A row of `stretches` gets a stretch's first step and its state.
    """
    count, row = 0, len(stay)
    while row > 0:
        state, left = 0, rng.random() * sums[row]
        for option in range(filtered.shape[1]):
            if filtered[row, option] > 0:
                state, left = option, left - filtered[row, option]
                if left < 0:
                    break
        # One uniform number decides how far back the stretch reaches.
        threshold, lasted = rng.random(), 1.0
        row -= 1
        while row > 0:
            carried = stay[row] * filtered[row, state]
            lasted *= carried / (carried + (1 - stay[row]) * sums[row] * chances[state])
            if not lasted > threshold:
                break
            row -= 1
        stretches[count, 0], stretches[count, 1] = row, state
        count += 1
    return count


@inlined
def _draw_chances(prior: Floats, counts: Ints, rng: np.random.Generator, chances: Floats) -> None:
    """A document's restart distribution, from Dirichlet(prior + counts)."""
    summed = 0.0
    for state in range(len(prior)):
        chances[state] = rng.standard_gamma(prior[state] + counts[state])
        summed += chances[state]
    for state in range(len(prior)):
        chances[state] = max(chances[state] / summed, _CHANCE_FLOOR)


@kernel
def draw_group_chances(choices: Choices, tables: Floats, rng: np.random.Generator) -> Floats:
    """The group's restart distribution, given how often each state was drawn from it."""
    bounds, leads_to = choices
    options, states = leads_to.shape
    chances, weights = np.ones(states), np.empty(options)
    for option in range(options):
        count = 0.0
        for state in range(states):
            if leads_to[option, state]:
                count += tables[state]
        weights[option] = rng.standard_gamma(1.0 + count)
    for choice in range(len(bounds) - 1):
        summed = 0.0
        for option in range(bounds[choice], bounds[choice + 1]):
            summed += weights[option]
        for option in range(bounds[choice], bounds[choice + 1]):
            for state in range(states):
                if leads_to[option, state]:
                    chances[state] *= weights[option] / summed
    return chances


@inlined
def _multiply(likelihood: Floats, first: int, end: int, products: Floats, row: int) -> None:
    """Set a row of `products` in proportion to the product of these steps' likelihoods."""
    vectors = likelihood.shape[1] // WIDTH
    for at in range(vectors):
        store(products, row * vectors + at, splat(1.0))
    scale = np.float32(1)
    for step in range(first, end):
        running = splat(0.0)
        for at in range(vectors):
            product = load(products, row * vectors + at) * load(likelihood, step * vectors + at)
            product = product * splat(scale) + splat(_PRODUCT_FLOOR)
            store(products, row * vectors + at, product)
            running += product
        summed, scale = total(running), np.float32(1)
        if summed < _RESCALE_BELOW:
            scale /= summed


@kernel
def redraw_states(
    stretches: Stretches, prior: Floats, counts: Ints, rng: np.random.Generator, tables: Floats
) -> None:
    """Redraw each stretch's state, with its document's restart distribution summed out.

    `tables` gets how many stretches drew each state from the group, and did not repeat an earlier
    one's, as in the Chinese restaurant franchise (Teh et al. 2006).
    """
    bounds, _, state_of, likelihood = stretches
    states = len(prior)
    weights, running = np.empty(states), np.empty(states)
    tables[:] = 0
    for document in range(len(counts)):
        for state in range(states):
            weights[state] = prior[state] + counts[document, state]
        for stretch in range(bounds[document], bounds[document + 1]):
            was = state_of[stretch]
            counts[document, was] -= 1
            weights[was], summed = prior[was] + counts[document, was], 0.0
            for state in range(states):
                running[state] = summed = summed + weights[state] * likelihood[stretch, state]
            target, now = rng.random() * summed, 0
            for state in range(states - 1):
                now += running[state] <= target
            state_of[stretch] = now
            counts[document, now] += 1
            weights[now] += 1
        for state in range(states):
            tables[state] += counts[document, state] > 0
            for earlier in range(1, counts[document, state]):
                tables[state] += rng.random() * (prior[state] + earlier) < prior[state]


@kernel
def _sweep_chain(group: Group, chain: Chain, filtered: Floats, rng: np.random.Generator) -> None:
    """One sweep. `filtered` is scratch, with a row more than the longest document has steps."""
    likelihood, choices, concentration, redraws, group_chances, counts, stretches = chain
    states, chances = len(group_chances), np.zeros(likelihood.shape[1], np.float32)
    sums, found = np.ones(len(filtered), np.float32), np.empty((len(filtered), 2), np.int64)
    prior, tables = np.empty(states), np.empty(states)
    for state in range(states):
        prior[state] = concentration * group_chances[state]
    for document in range(len(counts)):
        first, end = group.bounds[document], group.bounds[document + 1]
        _draw_chances(prior, counts[document], rng, chances)
        filter_document(likelihood, group.stay, first, end, chances, filtered, sums)
        count = draw_stretches(group.stay[first:end], chances, filtered, sums, rng, found)
        counts[document, :], row = 0, stretches.bounds[document]
        for at in range(count):
            start, state = first + found[at, 0], found[at, 1]
            stretches.start[row + at], stretches.state[row + at] = start, state
            counts[document, state] += 1
            _multiply(likelihood, start, end, stretches.likelihood, row + at)
            end = start
        stretches.bounds[document + 1] = row + count
    for _ in range(redraws):
        redraw_states(stretches, prior, counts, rng, tables)
        drawn = draw_group_chances(choices, tables, rng)
        for state in range(states):
            group_chances[state], prior[state] = drawn[state], concentration * drawn[state]


@kernel
def _record(
    group: Group,
    sides: Stretches,
    kinds: Stretches,
    shown: Ints,
    draw: int,
    stride: int,
    record: Record,
) -> None:
    """Keep a draw. Where a stretch of each layer overlap, the time goes to `shown[side, kind]`."""
    bounds, _, elapsed, cues = group
    time = np.empty(record.shares.shape[1])
    for document in range(len(bounds) - 1):
        first, end = bounds[document], bounds[document + 1]
        whole, time[:] = elapsed[end] - elapsed[first], 0
        side, kind = sides.bounds[document], kinds.bounds[document]
        while end > first:
            start = max(sides.start[side], kinds.start[kind])
            state = shown[sides.state[side], kinds.state[kind]]
            time[state] += elapsed[end] - elapsed[start]
            record.changes[cues[start], state] += 1
            record.changes[cues[end], state] -= 1
            record.restarts[cues[start]] += cues[end] > cues[start]
            if draw == len(record.shares) - 1:
                record.path[cues[start] : cues[end]] = state
            side, kind = side + (sides.start[side] == start), kind + (kinds.start[kind] == start)
            end = start
        for state in range(len(time)):
            record.shares[draw, state] += time[state] / elapsed[-1]
            record.time[document, state] += time[state]
            if draw % stride == 0 and whole > 0:
                share = time[state] / whole
                record.documents[draw // stride, document, state] = WHOLE * share + 0.5


@kernel
def sweep(
    group: Group,
    sides: Chain,
    kinds: Chain,
    shown: Ints,
    thin: int,
    document_stride: int,
    rng: np.random.Generator,
    record: Record,
) -> None:
    """Make `thin` sweeps for each row of `record.shares`. A layer of one state is left as it is."""
    longest = 1
    for document in range(len(group.bounds) - 1):
        longest = max(longest, group.bounds[document + 1] - group.bounds[document])
    for_sides = np.zeros((longest + 1, sides.likelihood.shape[1]), np.float32)
    for_kinds = np.zeros((longest + 1, kinds.likelihood.shape[1]), np.float32)
    for draw in range(len(record.shares)):
        for _ in range(thin):
            _sweep_chain(group, sides, for_sides, rng)
            if len(kinds.chances) > 1:
                _sweep_chain(group, kinds, for_kinds, rng)
        _record(group, sides.stretches, kinds.stretches, shown, draw, document_stride, record)
