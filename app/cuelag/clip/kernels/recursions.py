"""Forward filtering, with backward smoothing or backward sampling, sixteen documents at a time.

`moves` has shape (states + 1, states). Row 0 is the walk from the root, which a restart takes,
and row i + 1 is the walk from state i.
"""

from typing import NamedTuple

import numpy as np

from cuelag.arrays import Floats
from cuelag.clip.kernels.lanes import WIDTH, Lanes, below, empty_lanes, load, splat, store, total
from cuelag.clip.paper.track import Track
from cuelag.kernels import inlined, kernel

_MOVE_FLOOR = 1e-10
_BLOCK = 4
_CHUNK = 32


class Work(NamedTuple):
    """Scratch memory for one track.

    `source` has shape (steps, states + 1, WIDTH): the chance, given the cues before a step,
    that its walk starts from the root or from each state. `filtered` is the chance of each state
    given the cues so far, times `scale`, which is the step's likelihood.
    """

    source: Floats
    filtered: Floats
    scale: Floats
    later: Floats
    spare: Floats
    ahead: Floats
    behind: Floats


def make_work(track: Track) -> Work:
    """Arrays are padded, because the kernels read and write whole blocks of states."""
    steps, states, _ = track.likelihood.shape
    padded = states + 1 + _BLOCK
    return Work(
        empty_lanes(steps + _BLOCK, states + 1),
        empty_lanes(steps, states),
        empty_lanes(steps),
        empty_lanes(_CHUNK + _BLOCK, states),
        empty_lanes(padded),
        np.zeros((padded, padded), np.float32),
        np.zeros((padded, padded), np.float32),
    )


@inlined
def _product(
    matrix: Floats, rows: int, columns: int, vectors: Floats, at: int, out: Floats
) -> None:
    """out[j] = Σ_i vectors[at + i] · matrix[i, j], four columns at a time to fill the pipeline."""
    if columns % _BLOCK == 1:
        a = splat(0.0)
        for i in range(rows):
            a += load(vectors, at + i) * splat(matrix[np.uint64(i), np.uint64(columns - 1)])
        store(out, columns - 1, a)
    for column in range(0, columns - 1, _BLOCK):
        j = np.uint64(column)
        a = b = c = d = splat(0.0)
        for i in range(rows):
            vector, row = load(vectors, at + i), np.uint64(i)
            a += vector * splat(matrix[row, j])
            b += vector * splat(matrix[row, j + np.uint64(1)])
            c += vector * splat(matrix[row, j + np.uint64(2)])
            d += vector * splat(matrix[row, j + np.uint64(3)])
        store(out, column, a)
        store(out, column + 1, b)
        store(out, column + 2, c)
        store(out, column + 3, d)


@kernel
def forward(track: Track, moves: Floats, work: Work) -> None:
    """Filter, leaving the result in `work`."""
    likelihood, stays, _ = track
    source, filtered, scales, _, spare, ahead, behind = work
    steps, states, _ = likelihood.shape
    for i in range(states + 1):
        for j in range(states):
            ahead[i, j] = behind[j, i] = max(moves[i, j], _MOVE_FLOOR)
    scale = splat(1.0)
    for step in range(steps):
        stay, at = load(stays, step), step * (states + 1)
        carried = stay / scale
        store(source, at, splat(1.0) - stay)
        for i in range(states):
            store(source, at + 1 + i, carried * load(filtered, max(step - 1, 0) * states + i))
        _product(ahead, states + 1, states, source, at, spare)
        scale = splat(0.0)
        for j in range(states):
            joint = load(spare, j) * load(likelihood, step * states + j)
            store(filtered, step * states + j, joint)
            scale += joint
        store(scales, step, scale)


@kernel
def log_likelihood(work: Work) -> float:
    """The log probability of the cues, after `forward`."""
    result, product = 0.0, np.ones(WIDTH)
    for step in range(len(work.scale)):
        for lane in range(WIDTH):
            product[lane] *= work.scale[step, lane]
        if step % 12 == 11 or step == len(work.scale) - 1:
            for lane in range(WIDTH):
                if product[lane] < 1e-50 or step == len(work.scale) - 1:
                    result, product[lane] = result + np.log(product[lane]), 1.0
    return result


@kernel
def backward(track: Track, work: Work, counts: Floats, posterior: Floats) -> None:
    """After `forward`, fill `counts`, shaped as `moves`, with the expected uses of each move.

    `posterior`, of shape (steps, states + 1, WIDTH), gains each cue's chance of a restart and then
    of each state. Either may be empty, to skip that work.
    """
    likelihood, stays, _ = track
    source, filtered, scales, later, spare, ahead, behind = work
    steps, states, _ = likelihood.shape
    counts[:] = 0
    restart, stay = splat(1.0), splat(0.0)
    for step in range(steps - 1, -1, -1):
        inverse, at = splat(1.0) / load(scales, step), step % _CHUNK * states
        for j in range(states):
            future = (restart + stay * load(spare, j + 1)) * inverse
            store(later, at + j, future * load(likelihood, step * states + j))
            if len(posterior):
                cell = step * (states + 1) + j + 1
                store(
                    posterior,
                    cell,
                    load(posterior, cell) + future * load(filtered, step * states + j),
                )
        _product(behind, states, states + 1, later, at, spare)
        stay = load(stays, step)
        restart = (splat(1.0) - stay) * load(spare, 0)
        if len(posterior):
            store(posterior, step * (states + 1), load(posterior, step * (states + 1)) + restart)
        if step % _CHUNK == 0 and len(counts):
            _add_outer(source, step, min(_CHUNK, steps - step), later, counts)
    for i in range(len(counts)):
        for j in range(states):
            counts[i, j] *= ahead[i, j]


@kernel
def _add_outer(source: Floats, first: int, steps: int, later: Floats, counts: Floats) -> None:
    """counts[i, j] += Σ over steps and lanes of source[first + step, i] · later[step, j]."""
    rows, columns = counts.shape
    for j in range(0, columns, _BLOCK):
        for i in range(0, rows, 2):
            a = b = c = d = e = f = g = h = splat(0.0)
            for step in range(steps):
                at, to = (first + step) * rows + i, step * columns + j
                one, two = load(source, at), load(source, at + 1)
                w, x, y, z = (
                    load(later, to),
                    load(later, to + 1),
                    load(later, to + 2),
                    load(later, to + 3),
                )
                a, b, c, d = a + one * w, b + one * x, c + one * y, d + one * z
                e, f, g, h = e + two * w, f + two * x, g + two * y, h + two * z
            sums = (total(a), total(b), total(c), total(d), total(e), total(f), total(g), total(h))
            for cell in range(2 * _BLOCK):
                if i + cell // _BLOCK < rows and j + cell % _BLOCK < columns:
                    counts[i + cell // _BLOCK, j + cell % _BLOCK] += sums[cell]


@inlined
def _choose(weights: Floats, options: int, uniform: Lanes, chosen: Floats) -> Lanes:
    """Draw an option in each lane. Returns its index, and marks it with a 1 in `chosen`."""
    running = splat(0.0)
    for i in range(options):
        running += load(weights, i)
        store(weights, i, running)
    target, index, before = uniform * running, splat(0.0), splat(0.0)
    for i in range(options):
        reached = below(target, load(weights, i)) if i < options - 1 else splat(1.0)
        store(chosen, i, reached - before)
        index, before = index + (splat(1.0) - reached), reached
    return index


@inlined
def _uniforms(rng: np.random.Generator, count: int) -> Floats:
    """An even `count` of numbers in [0, 1). Each call of the generator has bits enough for two."""
    uniform = np.empty(count, np.float32)
    for at in range(0, count, 2):
        bits = np.int64(rng.random() * 2.0**48)
        uniform[at], uniform[at + 1] = (bits >> 24) / 2.0**24, (bits & 0xFFFFFF) / 2.0**24
    return uniform


@kernel
def sample_path(
    track: Track, work: Work, rng: np.random.Generator, path: Floats, shares: Floats
) -> None:
    """After `forward`, draw the states and restarts backwards, and fill `shares` (states,).

    `path` has shape (steps, 2, WIDTH): each cue's state, and 1 where a restart came before it.
    """
    source, filtered, scales, chosen, spare, _, behind = work
    steps, states, _ = filtered.shape
    weights = track.weight
    uniform = _uniforms(rng, 2 * steps * WIDTH)
    time = np.zeros((states, WIDTH), np.float32)
    for step in range(steps - 1, -1, -1):
        restart = splat(1.0)
        if step < steps - 1:
            at = (step + 1) * (states + 1)
            _product(behind, states, states + 1, chosen, 0, spare)
            fresh, carried = load(spare, 0) * load(source, at), splat(0.0)
            for i in range(1, states + 1):
                store(spare, i, load(spare, i) * load(source, at + i))
                carried += load(spare, i)
            restart = splat(1.0) - below(load(uniform, 2 * step + 1) * (fresh + carried), carried)
            store(path, 2 * step + 3, restart)
        # After a restart, the later cues tell nothing of this one.
        alone, linked = restart / load(scales, step), splat(1.0) - restart
        for i in range(states):
            store(spare, i, alone * load(filtered, step * states + i) + linked * load(spare, i + 1))
        store(path, 2 * step, _choose(spare, states, load(uniform, 2 * step), chosen))
        for i in range(states):
            store(time, i, load(time, i) + load(chosen, i) * load(weights, step))
    store(path, 1, splat(1.0))
    for i in range(states):
        shares[i] = total(load(time, i))
