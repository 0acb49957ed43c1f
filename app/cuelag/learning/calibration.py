"""Calibrating anchored emissions on references that the lexicon has not seen.

A lexicon is surer of its own references than it should be of new texts, and so shares shrink
towards the middle. The cure stays inside the emissions: each state's become a mixture of all the
nodes'. What error is left is measured here too, for the intervals.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import least_squares

from cuelag.arrays import Floats, Ints, bounds_of, owners_of, ranges
from cuelag.clip.chain import Block
from cuelag.clip.emissions import Anchored
from cuelag.clip.track import Observed, cue_times
from cuelag.clip.walk import make_walk
from cuelag.kernels import in_threads
from cuelag.learning.fitted_cues import FittedCues
from cuelag.learning.holdout import MIN_UNITS, Split
from cuelag.learning.quick_shares import modal_shares, rough_draws
from cuelag.learning.references import References
from cuelag.lexicon.matching import lags_of
from cuelag.lexicon.model import membership
from cuelag.lexicon.repeats import echoes, fit_repeat_rate, repeat_odds
from cuelag.lexicon.report import BANDS, RESTART_RATE, STEP_PRIOR, Calibration, frequency_band
from cuelag.progress import Progress
from cuelag.tree import Tree

REPLICATES = 40
UNSEEN_AUTHOR_SPREAD = 0.25
_MIN_OWN_BRANCH = 0.5
_TEMPER_PRIOR = 0.3
_MIXED_SPEAKERS = 200
_SPEECHES, _PASSAGES = 8, 9
_MAX_READ_UNITS = 60


@dataclass(frozen=True)
class _HeldOut:
    """Each fold's emissions (cues, nodes), and the cues that its fit finds in the passages."""

    references: References
    folds: Split
    fits: Sequence[FittedCues]
    emissions: list[Floats]
    states: Tree
    repeat_rate: float

    def speaker(self, passages: Ints, per_speech: int) -> Block | None:
        """Passages of one fold, joined into speeches. The emissions are still by node."""
        fold = self.folds.fold[passages[0]]
        matches, starts = self.fits[fold].matches, self.references.passage_bounds
        use = ranges(matches.bounds[passages], matches.bounds[passages + 1])
        found = bounds_of(np.diff(matches.bounds)[passages])
        words = bounds_of(starts[passages + 1] - starts[passages])
        shift = (words[:-1] - starts[passages])[owners_of(found)]
        cuts = np.append(np.arange(0, len(passages), per_speech), len(passages))
        first, last = matches.first[use] + shift, matches.last[use] + shift
        joined = replace(matches, bounds=found[cuts], cue=matches.cue[use], first=first, last=last)
        if not len(use):
            return None
        lag, final = lags_of(joined, words[cuts])
        observed = Observed(joined.bounds, joined.cue, lag, cue_times(joined.bounds, lag, final))
        echo = echoes(first, joined.cue, owners_of(joined.bounds))
        odds = repeat_odds(echo, self.fits[fold].background[joined.cue], self.repeat_rate)
        emissions = Anchored(self.emissions[fold][joined.cue], odds)
        return Block(make_walk(self.states), (observed,), emissions, STEP_PRIOR, RESTART_RATE)


def calibrate(
    references: References,
    folds: Split,
    fits: Sequence[FittedCues],
    states: Tree,
    progress: Progress,
) -> tuple[Calibration, Floats, float | None]:
    """The calibration, and two figures for the report card.

    Those are the mean shares given to each state's held-out units, of shape (states, states) with
    NaN where there are none, and the mean absolute error on mixtures.
    """
    tree = references.tree
    emissions = [fitted.emissions(tree) for fitted in fits]
    repeat_rate = _repeat_rate(references, folds, fits, emissions)
    held = _HeldOut(references, folds, fits, emissions, states, repeat_rate)
    rng = np.random.default_rng(0)
    progress(0.0, "Calibrating on held-out texts")
    mixture = _fit_mixture(held)
    speakers, pairs, truth = _mixed_speakers(held, rng)
    inflation, error = 1.0, None
    if speakers:
        progress(0.2, "Calibrating on held-out texts")
        mixture = _temper(held, mixture, speakers, pairs, truth)
        progress(0.6, "Measuring the lexicon's error")
        draws = in_threads(lambda block: rough_draws(_mixed(block, mixture)), speakers)
        rates = np.array([_rate(shares, pair) for shares, pair in zip(draws, pairs, strict=True)])
        missed = rates.mean(axis=1) - truth
        inflation = max(float(np.sqrt((missed**2).mean() / (rates.var(axis=1).mean() + 1e-9))), 1)
        error = float(abs(missed).mean())
    progress(0.8, "Measuring the lexicon's error")
    readings, errors = _reading_errors(held, mixture, rng)
    rows = tuple(map(tuple, mixture.round(6).tolist()))
    shifts = tuple(tuple(map(tuple, replicate)) for replicate in errors.round(4).tolist())
    return (
        Calibration(
            rows, round(repeat_rate, 4), round(inflation, 4), shifts, _cue_errors(held, mixture)
        ),
        readings,
        error,
    )


def _repeat_rate(
    references: References, folds: Split, fits: Sequence[FittedCues], emissions: list[Floats]
) -> float:
    """How much more held-out texts repeat their cues than their labels can explain."""
    pairs = []
    for fold, (fitted, table) in enumerate(zip(fits, emissions, strict=True)):
        passage = owners_of(fitted.matches.bounds)
        held = folds.fold[passage] == fold
        cue, node = fitted.matches.cue[held], references.passage_node[passage[held]]
        pairs.append((fitted.echo[held], fitted.background[cue] * table[cue, node]))
    return fit_repeat_rate(*map(np.concatenate, zip(*pairs, strict=True)))


def _mixed(block: Block, mixture: Floats) -> Block:
    assert isinstance(block.emissions, Anchored)
    table = block.emissions.table @ mixture.T
    return replace(block, emissions=replace(block.emissions, table=table))


def _branches(states: Tree) -> Floats:
    """Shape (branches, states − 1): which states lie under each child of the root."""
    return states.subtrees[states.children(0), 1:] * 1.0


def _rate(shares: Floats, pair: Floats) -> Floats:
    """The first branch's part of the share of a pair of branches."""
    rate: Floats = (shares @ pair[0] + 1e-6) / (shares @ pair.sum(axis=0) + 2e-6)
    return rate


def _passages_of(held: _HeldOut) -> list[Ints]:
    """Each state's passages. One that has none of its own borrows those below it."""
    members = membership(held.references.tree, held.states)[:, held.references.passage_node]
    below = held.states.subtrees[1:, 1:]
    return [
        np.flatnonzero(own if own.any() else members[under].any(axis=0))
        for own, under in zip(members, below, strict=True)
    ]


def _fit_mixture(held: _HeldOut) -> Floats:
    """Shape (states − 1, nodes): the mixture of nodes that best fits each state's held-out cues."""
    tree, unit = held.references.tree, held.folds.unit
    members = membership(tree, held.states)
    own_branch = _branches(held.states).T @ _branches(held.states) @ members

    def fit(state: int, passages: Ints) -> Floats:
        own: Floats = members[state] / members[state].sum()
        tables, weights = [], []
        for fold, fitted in enumerate(held.fits):
            chosen = passages[held.folds.fold[passages] == fold]
            use = ranges(fitted.matches.bounds[chosen], fitted.matches.bounds[chosen + 1])
            speaker = np.repeat(unit[chosen], np.diff(fitted.matches.bounds)[chosen])
            odds = repeat_odds(
                fitted.echo[use], fitted.background[fitted.matches.cue[use]], held.repeat_rate
            )
            fresh = 1 / (1 + odds)
            # A prolific author counts for more than a terse one, but not in proportion.
            weight = fresh / np.sqrt(np.bincount(speaker, fresh)[speaker] + 300)
            by_cue = np.bincount(fitted.matches.cue[use], weight, len(fitted.terms))
            tables.append(held.emissions[fold][by_cue > 0])
            weights.append(by_cue[by_cue > 0])
        table, weight = np.concatenate(tables), np.concatenate(weights)
        if len(np.unique(unit[passages])) < MIN_UNITS or not len(table):
            return own
        row = np.full(len(tree), 1 / len(tree))
        for _ in range(150):
            row *= (weight / (table @ row)) @ table / weight.sum()
        # A state that was only a blend of other branches could not be told from them in any text.
        inside = row @ own_branch[state]
        pull = max(_MIN_OWN_BRANCH - inside, 0) / max(1 - inside, 1e-9)
        return (1 - pull) * row + pull * own

    return np.array(list(in_threads(lambda pair: fit(*pair), enumerate(_passages_of(held)))))


def _mixed_speakers(held: _HeldOut, rng: np.random.Generator) -> tuple[list[Block], Floats, Floats]:
    """Speakers who draw on two branches at a known rate. Pairs have shape (2, states − 1)."""
    references, branches = held.references, _branches(held.states)
    tree, words = references.tree, np.diff(references.passage_bounds)
    inside = tree.subtrees[tree.children(0)][:, references.passage_node] & (words > 0)
    inside &= np.array([len(np.unique(held.folds.unit[row])) >= MIN_UNITS for row in inside])[
        :, None
    ]
    speakers, pairs, truth = [], [], []
    for index in range(_MIXED_SPEAKERS):
        pools = [
            np.flatnonzero(row & (held.folds.fold == index % len(held.fits))) for row in inside
        ]
        sizes = np.array([len(pool) for pool in pools], float) ** 2
        if (sizes > 0).sum() < 2:
            continue
        pair = rng.choice(len(pools), 2, replace=False, p=sizes / sizes.sum())
        # Drawing the same few passages again and again would only seem to add evidence.
        size = int(np.clip(sizes[pair].min() ** 0.5, 2, _SPEECHES * _PASSAGES))
        first = rng.random(size) < rng.random()
        passages = np.where(first, *(rng.choice(pools[side], size) for side in pair))
        if speaker := held.speaker(passages, _PASSAGES):
            speakers.append(speaker)
            pairs.append(branches[pair])
            truth.append(words[passages] @ first / words[passages].sum())
    return speakers, np.array(pairs), np.array(truth)


def _temper(
    held: _HeldOut, mixture: Floats, speakers: list[Block], pairs: Floats, truth: Floats
) -> Floats:
    """Move each branch's emissions to or from the background, until mixtures are read best.

    The mixture was fitted to single cues. CLIP reads runs of them, which share a subject as well
    as a state.
    """
    branches, background = _branches(held.states), np.eye(mixture.shape[1])[0]
    # Further than this, the background's weight would be negative.
    furthest = 1 / (1 - np.array([mixture[row > 0, 0].min() for row in branches]) * 0.99)

    def tempered(scales: Floats) -> Floats:
        moved: Floats = background + (scales @ branches)[:, None] * (mixture - background)
        return moved

    def misses(scales: Floats) -> Floats:
        trial = tempered(scales)
        shares = in_threads(lambda block: modal_shares(_mixed(block, trial)), speakers)
        rates = [_rate(share, pair) for share, pair in zip(shares, pairs, strict=True)]
        return np.concatenate([rates - truth, _TEMPER_PRIOR * (scales - 1)])

    start = np.full(len(branches), 0.95)
    found = least_squares(misses, start, bounds=(0.4, furthest), diff_step=0.1, max_nfev=2)
    return tempered(found.x)


def _reading_errors(
    held: _HeldOut, mixture: Floats, rng: np.random.Generator
) -> tuple[Floats, Floats]:
    """The mean reading of each state's units, and its moves under a bootstrap of the units."""
    branches, count = _branches(held.states), len(mixture)
    same_branch = branches.T @ branches
    readings, errors = np.full((count, count), np.nan), np.zeros((REPLICATES, count, count))
    for state, passages in enumerate(_passages_of(held)):
        unit = held.folds.unit[passages]
        units = rng.permutation(np.unique(unit))
        speakers = [held.speaker(passages[unit == u][:200], 4) for u in units[:_MAX_READ_UNITS]]
        shares = list(
            in_threads(lambda b: modal_shares(_mixed(b, mixture)), filter(None, speakers))
        )
        if len(shares) >= MIN_UNITS:
            readings[state] = np.mean(shares, axis=0)
            moves = rng.dirichlet(np.ones(len(shares)), REPLICATES) @ (shares - readings[state])
            # Readings stop at 0 and 1, which hides part of their spread.
            gain = 1 / max(readings[state] @ same_branch[state], 0.5)
            errors[:, state] = moves * gain * np.sqrt(len(shares) / len(units))
        if len(shares) < MIN_UNITS or held.folds.kind == "passages":
            owners = held.references.owner[held.references.passage_document[passages]]
            spread = UNSEEN_AUTHOR_SPREAD / np.sqrt(max(len(np.unique(owners)), 1))
            elsewhere = (1 - same_branch[state]) / (1 - same_branch[state]).sum()
            moves = rng.normal(0, spread, (REPLICATES, 1))
            errors[:, state] += moves * (elsewhere - np.eye(count)[state])
    return readings, errors - errors.mean(axis=0)


def _cue_errors(held: _HeldOut, mixture: Floats) -> tuple[tuple[float, ...], ...]:
    """A jackknife over the folds, pooled by frequency. A term that is no cue favours no state."""
    terms = np.unique(np.concatenate([fitted.terms for fitted in held.fits]))
    logs, background = np.zeros((len(held.fits), len(terms), len(mixture))), np.zeros(len(terms))
    for fold, (fitted, emissions) in enumerate(zip(held.fits, held.emissions, strict=True)):
        at = np.searchsorted(terms, fitted.terms)
        logs[fold, at] = np.log(emissions @ mixture.T)
        background[at] = np.maximum(background[at], fitted.background)
    variance = (len(logs) - 1) * logs.var(axis=0)
    band = frequency_band(background, max(len(fitted.terms) for fitted in held.fits))
    overall = variance.sum(axis=0) / max(len(terms), 1)
    pooled = [
        (variance[band == b].sum(axis=0) + overall) / ((band == b).sum() + 1) for b in range(BANDS)
    ]
    return tuple(map(tuple, np.sqrt(pooled).round(4).tolist()))
