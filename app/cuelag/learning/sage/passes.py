"""One pass of SAGE over a block of terms, given each document's normaliser.

Most effects are zero for most terms, and a term's problem holds only those that might not be.
Documents are summed by ideology, or by ideology, topic and source if one of those controls is
needed. An author's documents enter one by one only if the author's observed or expected count
passes the penalty, since otherwise neither the author nor a document can have an effect.
"""

from typing import NamedTuple

import numpy as np

from cuelag.arrays import Flags, Floats, Ints
from cuelag.kernels import kernel
from cuelag.learning.sage.descent import (
    TermRegression,
    descend,
    kkt_residual,
    linear_part,
    unit_factors,
)


class Counts(NamedTuple):
    """A sparse terms-by-documents matrix: term t's entries are `bounds[t] : bounds[t + 1]`."""

    bounds: Ints
    document: Ints
    uses: Floats


class Layout(NamedTuple):
    """Documents by cell and by owner. An owner is an author, or a document that has none."""

    cell: Ints
    cell_attributes: Ints
    owner: Ints
    owner_bounds: Ints
    owned: Ints
    authors: int
    penalties: Floats
    local_penalty: float


class Mass(NamedTuple):
    """Each document's length over its normaliser, and sums of that. `heaviest` sorts owners."""

    document: Floats
    cell: Floats
    cell_by_attribute: Floats
    owner: Floats
    heaviest: Ints


class Local(NamedTuple):
    """The nonzero local effects of a block of terms. `where` counts documents, then authors."""

    bounds: Ints
    where: Ints
    value: Floats


@kernel
def improve_terms(
    terms: Ints,
    local: Local,
    counts: Counts,
    background: Floats,
    layouts: tuple[Layout, Layout],
    masses: tuple[Mass, Mass],
    effects: Floats,
    tolerance: float,
    goal: float,
) -> tuple[Local, Floats, float, float]:
    """Solve to `goal` each of `terms` whose residual passes `tolerance`, updating `effects`.

    The first layout leaves out the controls. Returns the new local effects, these terms' part of
    each normaliser, their largest residual beforehand, and their part of the objective.
    """
    brief, full = layouts
    documents, shared = len(full.cell), len(full.penalties)
    is_control = np.ones(shared + 1, np.bool_)
    for attribute in brief.cell_attributes.ravel():
        is_control[attribute] = False
    bounds, where, value = np.zeros(len(terms) + 1, np.int64), [0][:0], [0.0][:0]
    by_cell, by_document = np.zeros((2, len(full.cell_attributes))), np.zeros(documents)
    held, count = np.zeros(documents + full.authors), np.zeros(documents)
    evidence = np.zeros(len(full.owner_bounds))
    worst = score = 0.0
    for index, term in enumerate(terms):
        scale = background[term]
        used = counts.document[counts.bounds[term] : counts.bounds[term + 1]]
        active = local.where[local.bounds[index] : local.bounds[index + 1]]
        for at in range(len(used)):
            count[used[at]] = counts.uses[counts.bounds[term] + at]
        for at in range(len(active)):
            held[active[at]] = local.value[local.bounds[index] + at]
        level = 0
        for at in range(shared):
            if is_control[at] and effects[term, at] != 0:
                level = 1
        while True:
            layout, mass = layouts[level], masses[level]
            factors = unit_factors(layout.cell_attributes, effects[term])
            owners = _owners(used, count, active, scale, factors, layout, mass, evidence)
            problem, places = _problem(used, count, owners, scale, layout, mass)
            values = np.empty(shared + len(places))
            for at in range(len(values)):
                values[at] = effects[term, at] if at < shared else held[places[at - shared]]
            if len(places):
                factors = unit_factors(problem.member, values)
            residual = kkt_residual(problem, values, factors)
            if residual > tolerance:
                descend(problem, values, goal)
                factors = unit_factors(problem.member, values)
                for at in range(shared):
                    effects[term, at] = values[at]
            worst = max(worst, residual)
            if level or not _needs_controls(
                used, count, scale, factors, places, layouts, mass, is_control
            ):
                break
            level = 1
        score += linear_part(problem, values)
        cells = len(mass.cell)
        for cell in range(cells):
            by_cell[level, cell] += scale * factors[cell]
        for at, place in enumerate(places):
            if place < documents:
                by_document[place] += scale * (factors[cells + at] - factors[layout.cell[place]])
            if values[shared + at] != 0:
                where.append(place)
                value.append(values[shared + at])
        bounds[index + 1] = len(where)
        for document in used:
            count[document] = 0.0
        for place in active:
            held[place] = 0.0
    for document in range(documents):
        by_document[document] += by_cell[0, brief.cell[document]] + by_cell[1, full.cell[document]]
    return Local(bounds, np.array(where), np.array(value)), by_document, worst, score


@kernel
def _needs_controls(
    used: Ints,
    count: Floats,
    scale: float,
    factors: Floats,
    places: Ints,
    layouts: tuple[Layout, Layout],
    mass: Mass,
    is_control: Flags,
) -> bool:
    """Whether a solution without the controls breaks the KKT condition of one of them."""
    brief, full = layouts
    attributes, cells = full.cell_attributes, len(mass.cell)
    gap = np.zeros(len(is_control))
    for cell in range(cells):
        for attribute in range(len(gap)):
            gap[attribute] -= scale * factors[cell] * mass.cell_by_attribute[cell, attribute]
    for document in used:
        for slot in range(brief.cell_attributes.shape[1], attributes.shape[1]):
            gap[attributes[full.cell[document], slot]] += count[document]
    for at, place in enumerate(places):
        if place < len(full.cell):
            extra = (
                scale * mass.document[place] * (factors[cells + at] - factors[brief.cell[place]])
            )
            for slot in range(brief.cell_attributes.shape[1], attributes.shape[1]):
                gap[attributes[full.cell[place], slot]] -= extra
    needed = False
    for attribute, penalty in enumerate(full.penalties):
        needed |= is_control[attribute] and abs(gap[attribute]) > penalty
    return needed


@kernel
def _owners(
    used: Ints,
    count: Floats,
    active: Ints,
    scale: float,
    factors: Floats,
    layout: Layout,
    mass: Mass,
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
    used: Ints, count: Floats, owners: Ints, scale: float, layout: Layout, mass: Mass
) -> tuple[TermRegression, Ints]:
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
        return TermRegression(base, layout.cell_attributes, observed[:-1], layout.penalties), places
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
    return TermRegression(base, member, observed[:-1], penalty), places
