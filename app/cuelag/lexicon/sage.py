"""SAGE, the sparse additive model of terms (paper 2.2), solved to a KKT tolerance.

Given each document's normaliser the objective splits by term, and each coordinate has a closed
form. So the solver alternates between the normalisers and every term's own small problem.

Effects are of two kinds. *Shared* ones (ideology, topic, source) cut the documents into a few
cells. *Local* ones (author, document) are zero for almost every term: they can be otherwise only
where an author's observed or expected count passes the penalty. Only such authors' documents
enter a term's problem one by one; all others are summed by cell.
"""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from cuelag.arrays import Floats, Ints, bounds_of, owners_of
from cuelag.errors import CuelagError
from cuelag.kernels import in_threads, kernel
from cuelag.lexicon.descent import Problem, descend, kkt_residual, linear_part, unit_factors
from cuelag.lexicon.terms import Counts
from cuelag.progress import Progress, silent

_BLOCKS = 8
_MAX_ROUNDS = 2000
_MEMORY = 5


@dataclass(frozen=True)
class Design:
    """The attributes of each document, and the penalty λ on each effect.

    `shared` has shape (documents, slots) and indexes `penalties`; -1 marks an empty slot.
    `author` has shape (documents,), with -1 where a document has no author effect.
    `local_penalty` is on author and document effects; infinity turns them off.
    """

    shared: Ints
    penalties: Floats
    author: Ints
    local_penalty: float


@dataclass(frozen=True)
class SageFit:
    """`background` is the probability of each term; `effects` has shape (terms, attributes).

    `objective` is the paper's penalised log likelihood. `residual` is the largest violation of
    the KKT conditions, as a fraction of the effect's penalty.
    """

    background: Floats
    effects: Floats
    objective: float
    residual: float


class _Layout(NamedTuple):
    """Documents by cell and by owner. An owner is an author, or a document that has none."""

    cell: Ints
    cell_attributes: Ints
    owner: Ints
    owner_bounds: Ints
    owned: Ints
    authors: int
    penalties: Floats
    local_penalty: float


class _Mass(NamedTuple):
    """Each document's length over its normaliser, and sums of that. `heaviest` sorts owners."""

    document: Floats
    cell: Floats
    owner: Floats
    heaviest: Ints


class _Local(NamedTuple):
    """The nonzero local effects of a block of terms. `where` counts documents, then authors."""

    bounds: Ints
    where: Ints
    value: Floats


def fit_sage(
    counts: Counts,
    design: Design,
    tolerance: float = 1e-3,
    start: Floats | None = None,
    progress: Progress = silent,
) -> SageFit:
    """Maximise the paper's objective. `start` may hold the effects of a similar fit."""
    layout = _lay_out(design)
    terms = len(counts.bounds) - 1
    totals = np.bincount(owners_of(counts.bounds), counts.uses, terms)
    background = totals / totals.sum()
    lengths = np.bincount(counts.document, counts.uses, len(design.author))
    effects = np.zeros((terms, len(design.penalties))) if start is None else start.copy()
    # Blocks are fixed, so that sums, and with them the result, do not depend on the threads.
    blocks = [np.flatnonzero(totals)[first::_BLOCKS].copy() for first in range(_BLOCKS)]
    none = np.zeros(0, np.int64)
    local = [_Local(np.zeros(len(block) + 1, np.int64), none, np.zeros(0)) for block in blocks]

    def improve(mass: _Mass, goal: float, block: int) -> tuple[_Local, Floats, float, float]:
        shared = (counts, background, layout, mass, effects)
        return _improve(blocks[block], local[block], *shared, tolerance, goal)

    log_normaliser: Floats = np.zeros(len(lengths))
    exact, goal, first = False, 0.1, 0.0
    history: list[tuple[Floats, Floats]] = []
    for _ in range(_MAX_ROUNDS):
        mass = _masses(lengths / np.exp(log_normaliser), layout)
        solved = list(in_threads(partial(improve, mass, goal), range(_BLOCKS)))
        local, normalisers, residuals, scores = map(list, zip(*solved, strict=True))
        residual, implied = max(residuals), np.log(np.sum(normalisers, axis=0))
        if exact and residual <= tolerance:
            likelihood = totals @ np.log(background + (totals == 0)) - lengths @ implied
            return SageFit(background, effects, float(likelihood + sum(scores)), residual)
        first = first or max(residual, 1.0)
        goal = max(min(residual / 100, 0.1), tolerance / 10)
        history = [*history[-_MEMORY:], (implied, (implied - log_normaliser) * np.sqrt(lengths))]
        exact = residual <= 3 * tolerance or len(history) == 1
        log_normaliser = implied if exact else _extrapolate(history)
        done = np.log(first / max(residual, tolerance)) / np.log(first / tolerance)
        progress(float(np.clip(done, 0, 1)), "Fitting SAGE")
    raise CuelagError(f"SAGE did not reach its optimum in {_MAX_ROUNDS} rounds. Raise the penalty.")


def _extrapolate(history: list[tuple[Floats, Floats]]) -> Floats:
    """Anderson acceleration: mix the last few normalisers so that their errors cancel."""
    values, errors = map(np.array, zip(*history, strict=True))
    if np.linalg.norm(errors[-1]) > np.linalg.norm(errors[-2]):
        del history[:-1]
        return history[0][0]
    weights = np.linalg.lstsq(np.diff(errors, axis=0).T, errors[-1], rcond=1e-6)[0]
    return history[-1][0] - np.clip(weights @ np.diff(values, axis=0), -0.5, 0.5)


def _lay_out(design: Design) -> _Layout:
    attributes, cell = np.unique(design.shared, axis=0, return_inverse=True)
    authors = int(design.author.max(initial=-1)) + 1
    alone = design.author < 0
    owner = np.where(alone, authors + np.cumsum(alone) - 1, design.author).astype(np.int64)
    return _Layout(
        cell.ravel(),
        np.ascontiguousarray(attributes, np.int64),
        owner,
        bounds_of(np.bincount(owner)),
        np.argsort(owner, kind="stable"),
        authors,
        design.penalties.astype(np.float64),
        float(design.local_penalty),
    )


def _masses(document: Floats, layout: _Layout) -> _Mass:
    cell, owner = (np.bincount(part, document) * 1.0 for part in (layout.cell, layout.owner))
    return _Mass(document, cell, owner, np.argsort(-owner))


@kernel
def _improve(
    terms: Ints,
    local: _Local,
    counts: Counts,
    background: Floats,
    layout: _Layout,
    mass: _Mass,
    effects: Floats,
    tolerance: float,
    goal: float,
) -> tuple[_Local, Floats, float, float]:
    """Solve to `goal` each of `terms` whose residual passes `tolerance`, updating `effects`.

    Returns the new local effects, these terms' part of each normaliser, their largest residual
    beforehand, and their part of the objective.
    """
    documents, cells, shared = len(layout.cell), len(mass.cell), len(layout.penalties)
    bounds, where, value = np.zeros(len(terms) + 1, np.int64), [0][:0], [0.0][:0]
    by_cell, by_document = np.zeros(cells), np.zeros(documents)
    held, count = np.zeros(documents + layout.authors), np.zeros(documents)
    evidence = np.zeros(len(mass.owner))
    worst = score = 0.0
    for index, term in enumerate(terms):
        scale = background[term]
        used = counts.document[counts.bounds[term] : counts.bounds[term + 1]]
        active = local.where[local.bounds[index] : local.bounds[index + 1]]
        for at in range(len(used)):
            count[used[at]] = counts.uses[counts.bounds[term] + at]
        for at in range(len(active)):
            held[active[at]] = local.value[local.bounds[index] + at]
        factors = unit_factors(layout.cell_attributes, effects[term])
        owners = _owners(used, count, active, scale, factors, layout, mass, evidence)
        problem, places = _problem(used, count, owners, scale, layout, mass)
        values = np.concatenate((effects[term], held[places]))
        if len(places):
            factors = unit_factors(problem.member, values)
        residual = kkt_residual(problem, values, factors)
        if residual > tolerance:
            descend(problem, values, goal)
            effects[term] = values[:shared]
            factors = unit_factors(problem.member, values)
        worst, score = max(worst, residual), score + linear_part(problem, values)
        for cell in range(cells):
            by_cell[cell] += scale * factors[cell]
        for at, place in enumerate(places):
            if place < documents:
                by_document[place] += scale * (factors[cells + at] - factors[layout.cell[place]])
            if values[shared + at] != 0:
                where.append(place)
                value.append(values[shared + at])
        bounds[index + 1] = len(where)
        count[used], held[active] = 0.0, 0.0
    local = _Local(bounds, np.array(where), np.array(value))
    return local, by_cell[layout.cell] + by_document, worst, score


@kernel
def _owners(
    used: Ints,
    count: Floats,
    active: Ints,
    scale: float,
    factors: Floats,
    layout: _Layout,
    mass: _Mass,
    evidence: Floats,
) -> Ints:
    """The owners that have, or could need, a local effect on a term. `evidence` is scratch."""
    chosen, documents, limit = [0][:0], len(layout.cell), layout.local_penalty
    for document in used:
        evidence[layout.owner[document]] += count[document]
    for place in active:
        owner = layout.owner[place] if place < documents else place - documents
        if evidence[owner] >= 0:
            chosen.append(owner)
            evidence[owner] = -1.0
    for document in used:
        if evidence[layout.owner[document]] > limit:
            chosen.append(layout.owner[document])
            evidence[layout.owner[document]] = -1.0
    ceiling = scale * factors.max()
    for owner in mass.heaviest:
        if ceiling * mass.owner[owner] <= limit:
            break
        expected = 0.0
        for at in range(layout.owner_bounds[owner], layout.owner_bounds[owner + 1]):
            expected += mass.document[layout.owned[at]] * factors[layout.cell[layout.owned[at]]]
        if scale * expected > limit and evidence[owner] >= 0:
            chosen.append(owner)
    for document in used:
        evidence[layout.owner[document]] = 0.0
    for owner in chosen:
        evidence[owner] = 0.0
    return np.array(chosen)


@kernel
def _problem(
    used: Ints, count: Floats, owners: Ints, scale: float, layout: _Layout, mass: _Mass
) -> tuple[Problem, Ints]:
    """A term's problem, whose units are the cells and then the documents of `owners`.

    Its effects are the shared ones and then the local ones, whose places are returned too.
    """
    cells, slots = layout.cell_attributes.shape
    shared, singles, authors = len(layout.penalties), 0, 0
    for owner in owners:
        singles += layout.owner_bounds[owner + 1] - layout.owner_bounds[owner]
        authors += owner < layout.authors
    observed = np.zeros(shared + singles + authors + 1)
    for document in used:
        for slot in range(slots):
            observed[layout.cell_attributes[layout.cell[document], slot]] += count[document]
    places = np.empty(singles + authors, np.int64)
    if not len(owners):
        base = scale * mass.cell
        return Problem(base, layout.cell_attributes, observed[:-1], layout.penalties), places
    base = np.concatenate((scale * mass.cell, np.empty(singles)))
    member = np.full((cells + singles, slots + 2), -1, np.int64)
    for cell in range(cells):
        for slot in range(slots):
            member[cell, slot] = layout.cell_attributes[cell, slot]
    single, author = 0, singles
    for owner in owners:
        for document in layout.owned[layout.owner_bounds[owner] : layout.owner_bounds[owner + 1]]:
            cell, unit = layout.cell[document], cells + single
            base[unit] = scale * mass.document[document]
            base[cell] = max(base[cell] - base[unit], 0.0)
            for slot in range(slots):
                member[unit, slot] = member[cell, slot]
            member[unit, slots], places[single] = shared + single, document
            observed[shared + single] = count[document]
            if owner < layout.authors:
                member[unit, slots + 1], places[author] = shared + author, len(layout.cell) + owner
                observed[shared + author] += count[document]
            single += 1
        author += owner < layout.authors
    penalty = np.concatenate((layout.penalties, np.full(len(places), layout.local_penalty)))
    return Problem(base, member, observed[:-1], penalty), places
