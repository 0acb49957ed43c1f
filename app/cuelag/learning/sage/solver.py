"""SAGE, the sparse additive model of terms (paper 2.2), solved to a KKT tolerance.

Given each document's normaliser the objective splits by term, and each coordinate has a closed
form. So the solver alternates between the normalisers and every term's own small problem.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np

from cuelag.arrays import Floats, Ints, bounds_of, owners_of
from cuelag.errors import CuelagError
from cuelag.kernels import in_threads
from cuelag.learning.sage.passes import Counts, Layout, Local, Mass, improve_terms
from cuelag.progress import Progress, silent

ROUNDS = 2
"""Enough for effects that are then rescaled: more rounds left the held-out AUC as it was."""
FIRST_GOAL = 0.1
_BLOCKS = 8
_MAX_ROUNDS = 2000
_MEMORY = 5
_ROUGH = 2e-3


@dataclass(frozen=True)
class Design:
    """The attributes of each document, and the penalty λ on each effect.

    `shared` has shape (documents, slots) and indexes `penalties`; -1 marks an empty slot.
    Its last `controls` slots hold effects that are seldom needed, which only speeds the solver.
    `author` has shape (documents,), with -1 where a document has no author effect.
    `local_penalty` is on author and document effects; infinity turns them off.
    """

    shared: Ints
    penalties: Floats
    author: Ints
    local_penalty: float
    controls: int = 0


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


def fit_sage(
    counts: Counts,
    design: Design,
    tolerance: float = 1e-3,
    start: Floats | None = None,
    progress: Progress = silent,
    rough: bool = False,
    rounds: int | None = None,
    first_goal: float = FIRST_GOAL,
) -> SageFit:
    """Maximise the paper's objective. `start` may hold the effects of a similar fit.

    A `rough` fit, for cross-validation, also stops once the normalisers have all but settled.
    Any fit stops after so many `rounds`, if they are given. In the first, a term is solved until
    no step is larger than `first_goal` penalties.
    """
    brief = design.shared[:, : design.shared.shape[1] - design.controls]
    layouts = (_lay_out(design, brief), _lay_out(design, design.shared))
    terms = len(counts.bounds) - 1
    totals = np.bincount(owners_of(counts.bounds), counts.uses, terms)
    background = totals / totals.sum()
    lengths = np.bincount(counts.document, counts.uses, len(design.author))
    effects = np.zeros((terms, len(design.penalties))) if start is None else start.copy()
    # Blocks are fixed, so that sums, and with them the result, do not depend on the threads.
    blocks = [np.flatnonzero(totals)[first::_BLOCKS].copy() for first in range(_BLOCKS)]
    none = np.zeros(0, np.int64)
    local = [Local(np.zeros(len(block) + 1, np.int64), none, np.zeros(0)) for block in blocks]

    def improve(
        masses: tuple[Mass, Mass], goal: float, block: int
    ) -> tuple[Local, Floats, float, float]:
        shared = (counts, background, layouts, masses, effects)
        return improve_terms(blocks[block], local[block], *shared, tolerance, goal)

    log_normaliser: Floats = np.zeros(len(lengths))
    exact, goal, first = False, first_goal, 0.0
    history: list[tuple[Floats, Floats]] = []
    for number in range(1, _MAX_ROUNDS):
        mass = lengths / np.exp(log_normaliser)
        masses = (_masses(mass, layouts[0], design), _masses(mass, layouts[1], design))
        solved = list(in_threads(partial(improve, masses, goal), range(_BLOCKS)))
        local, normalisers, residuals, scores = map(list, zip(*solved, strict=True))
        residual, implied = max(residuals), np.log(np.sum(normalisers, axis=0))
        settled = rough and history and np.abs(implied - log_normaliser).max() < _ROUGH
        if settled or number == rounds or (exact and residual <= tolerance):
            likelihood = totals @ np.log(background + (totals == 0)) - lengths @ implied
            return SageFit(background, effects, float(likelihood + sum(scores)), residual)
        first = first or max(residual, 1.0)
        goal = max(min(residual / 100, FIRST_GOAL), tolerance / 10)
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


def _lay_out(design: Design, shared: Ints) -> Layout:
    attributes, cell = np.unique(shared, axis=0, return_inverse=True)
    authors = int(design.author.max(initial=-1)) + 1
    alone = design.author < 0
    owner = np.where(alone, authors + np.cumsum(alone) - 1, design.author).astype(np.int64)
    return Layout(
        cell.ravel(),
        np.ascontiguousarray(attributes, np.int64),
        owner,
        bounds_of(np.bincount(owner)),
        np.argsort(owner, kind="stable"),
        authors,
        design.penalties.astype(np.float64),
        float(design.local_penalty),
    )


def _masses(document: Floats, layout: Layout, design: Design) -> Mass:
    cell, owner = (np.bincount(part, document) * 1.0 for part in (layout.cell, layout.owner))
    by_attribute = np.zeros((len(cell), len(design.penalties) + 1))
    np.add.at(by_attribute, (layout.cell[:, None], design.shared), document[:, None])
    return Mass(document, cell, by_attribute, owner, np.argsort(-owner))
