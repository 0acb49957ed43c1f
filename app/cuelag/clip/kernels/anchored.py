"""The Gibbs sweep of the default model, in which a state lasts until a restart.

A *stretch* is the steps from one restart to the next. A sweep draws each document's stretches.

The stretches' states, the documents' restart distributions and the group's each pin the others,
so they move slowly. Redrawing them with the restarts held fixed costs little, and a sweep does
that too.
"""

from typing import NamedTuple

import numpy as np

from cuelag.arrays import Floats, Ints
from cuelag.clip.kernels.filtering import Filter, Stretches, draw_stretches
from cuelag.clip.kernels.franchise import Tables, draw_states, move_chances, seat
from cuelag.clip.prior import Choices
from cuelag.clip.rounds import WHOLE
from cuelag.kernels import in_place, kernel

_CHANCE_FLOOR = 1e-10
"""It keeps float32 clear of denormal numbers, which are very slow."""
_WIDEST_LOG = 64.0
"""A stretch's likelihoods are relative to its drawn state's, and must stay within float32."""
_STATE_PASSES = 2
"""Redrawing single stretches costs far less than a move of π, and two passes did best."""
_AT_ONCE = 8
"""About as many independent draws as a processor overlaps."""


class Group(NamedTuple):
    """A group's steps. `bounds` (documents + 1,) divides them among its documents.

    `stay` (steps,) is the chance of no restart. `elapsed` and `cues` have shape (steps + 1,): the
    time, and the number of cues, before each step.
    """

    bounds: Ints
    stay: Floats
    elapsed: Floats
    cues: Ints


class Chain(NamedTuple):
    """One layer of hidden states. `chances`, `counts` and `stretches` move in place.

    `chances` (states,) is the group's restart distribution, and `counts` (documents, states) has
    each document's number of stretches in each state. `likelihood` (steps, states) is room for the
    stretches', and `scratch` has shape (2, states).
    """

    filter: Filter
    choices: Choices
    concentration: float
    redraws: int
    chances: Floats
    counts: Ints
    stretches: Stretches
    likelihood: Floats
    tables: Tables
    scratch: Floats


class Record(NamedTuple):
    """What sweeps fill in, as in `RoundDraws`.

    `changes` has shape (cues + 1, states): its running sum counts each cue's states.
    `scratch` has shape (states,).
    """

    shares: Floats
    documents: Ints
    time: Floats
    changes: Ints
    restarts: Ints
    path: Ints
    scratch: Floats


@in_place
def _draw_own_chances(chain: Chain, rng: np.random.Generator) -> None:
    """Each document's restart distribution, from Dirichlet(c · π + its counts), for the filter."""
    own = chain.filter.chances
    for document in range(len(own)):
        summed = 0.0
        for state in range(len(chain.chances)):
            prior = chain.concentration * chain.chances[state]
            own[document, state] = rng.standard_gamma(prior + chain.counts[document, state])
            summed += own[document, state]
        for state in range(len(chain.chances)):
            own[document, state] = max(own[document, state] / summed, _CHANCE_FLOOR)


@in_place
def _weigh_stretches(chain: Chain, steps: Ints) -> None:
    """Count new stretches, and set their likelihoods. `steps` are the documents' bounds."""
    logs, counts, likelihood = chain.filter.logs, chain.counts, chain.likelihood
    bounds, _, start, state_of = chain.stretches
    for document in range(len(counts)):
        end, counts[document, :] = steps[document + 1], 0
        for stretch in range(bounds[document], bounds[document + 1]):
            counts[document, state_of[stretch]] += 1
            for state in range(logs.shape[1]):
                likelihood[stretch, state] = logs[end, state] - logs[start[stretch], state]
            end = start[stretch]
    for stretch in range(bounds[-1]):
        drawn = likelihood[stretch, state_of[stretch]]
        for state in range(logs.shape[1]):
            log = min(max(likelihood[stretch, state] - drawn, -_WIDEST_LOG), _WIDEST_LOG)
            likelihood[stretch, state] = np.exp(np.float32(log))


@in_place
def _redraw_states(chain: Chain, prior: Floats, rng: np.random.Generator) -> None:
    """Redraw each stretch's state, with its document's restart distribution summed out.

    A draw must wait for the last in its document, so the turns go to stretches that lie far apart.
    """
    counts, likelihood, running = chain.counts, chain.likelihood, chain.scratch[1]
    bounds, owner, _, state_of = chain.stretches
    stride = bounds[-1] // _AT_ONCE + 1
    for first in range(stride):
        for stretch in range(np.uint64(first), np.uint64(bounds[-1]), np.uint64(stride)):
            document, summed = np.uint64(owner[stretch]), 0.0
            counts[document, np.uint64(state_of[stretch])] -= 1
            for state in range(len(prior)):
                summed += (prior[state] + counts[document, state]) * likelihood[stretch, state]
                running[state] = summed
            target, now = rng.random() * summed, np.uint64(0)
            for state in range(len(prior) - 1):
                now += np.uint64(running[state] <= target)
            state_of[stretch] = now
            counts[document, now] += 1


@in_place
def _redraw(chain: Chain, rng: np.random.Generator) -> None:
    """Redraw the stretches' states one by one, and then π and the states table by table."""
    (bounds, owner, _, state_of), prior, tables = chain.stretches, chain.scratch[0], chain.tables
    for _ in range(chain.redraws):
        for state in range(len(prior)):
            prior[state] = chain.concentration * chain.chances[state]
        for _ in range(_STATE_PASSES):
            _redraw_states(chain, prior, rng)
        count = seat(chain.stretches, chain.likelihood, prior, rng, tables)
        move_chances(chain.choices, tables, count, rng, chain.chances)
        draw_states(tables, count, chain.chances, rng)
        chain.counts.fill(0)
        for stretch in range(bounds[-1]):
            state_of[stretch] = tables.state[tables.of[stretch]]
            chain.counts[owner[stretch], state_of[stretch]] += 1


@in_place
def _sweep(group: Group, sides: Chain, kinds: Chain, rng: np.random.Generator) -> None:
    """One sweep of both layers. A second layer of one state is left as it is."""
    layers, moving = (sides, kinds), 1 + (len(kinds.chances) > 1)
    for layer in range(moving):
        _draw_own_chances(layers[layer], rng)
    filters, stretches = (sides.filter, kinds.filter), (sides.stretches, kinds.stretches)
    draw_stretches(filters, group.bounds, group.stay, rng, stretches)
    for layer in range(moving):
        _weigh_stretches(layers[layer], group.bounds)
        _redraw(layers[layer], rng)


@in_place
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
    time, by_document = record.scratch, draw % stride == 0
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
        if by_document and whole > 0:
            kept = record.documents[draw // stride, document]
            for state in range(len(time)):
                kept[state] = WHOLE * time[state] / whole + 0.5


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
    """Make `thin` sweeps for each row of `record.shares`."""
    for draw in range(len(record.shares)):
        for _ in range(thin):
            _sweep(group, sides, kinds, rng)
        _record(group, sides.stretches, kinds.stretches, shown, draw, document_stride, record)
