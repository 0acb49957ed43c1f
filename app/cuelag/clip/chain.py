"""One chain of the blocked Gibbs sampler, moved on a round at a time.

A round is a pure function of the chain's state and a random stream. So rounds can run on any
thread or machine, be stored between times, and always give the same draws.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from cuelag.arrays import Floats, Ints
from cuelag.clip.emissions import Anchored, Informed
from cuelag.clip.kernels.lanes import empty_lanes
from cuelag.clip.kernels.recursions import make_work
from cuelag.clip.kernels.sweeps import Record, Target, climb, sweep
from cuelag.clip.metric import first_metric, fit_metric
from cuelag.clip.slicing import draw_restart_rate, draw_step_prior
from cuelag.clip.track import Observed
from cuelag.clip.walk import Walk, concentrations, draw_logits, log_probabilities

_CLIMB_STEPS = 25
_FIRST_STEP = 0.25


@dataclass(frozen=True)
class Block:
    """Groups that share parameters, and so must be sampled together.

    Anchored emissions are fixed, so each group is a block. The paper's ψ, α and ρ are shared by a
    speaker's groups. `sampled` names those of `step_prior` (α) and `restart_rate` (ρ) that move.
    """

    walk: Walk
    groups: tuple[Observed, ...]
    emissions: Anchored | Informed
    step_prior: float
    restart_rate: float
    sampled: frozenset[str] = frozenset()


@dataclass(frozen=True)
class GroupState:
    """A group's part of a chain. `path` has shape (cues, 2): each state, and 1 after a restart."""

    logits: Floats
    metric: Floats
    step: float
    path: Ints


@dataclass(frozen=True)
class ChainState:
    """All that a chain carries between rounds. ψ is not kept: each sweep redraws it."""

    groups: tuple[GroupState, ...]
    step_prior: float
    restart_rate: float
    emission_priors: tuple[float, float]


class Round(NamedTuple):
    """How many sweeps to make, and how often to keep a draw and to slice-sample α, β and ρ.

    A round of warm-up tunes the step size at the rate `adapt`, and may `refit` the metric.
    """

    sweeps: int
    thin: int = 1
    slice_every: int = 1
    adapt: float = 0.0
    refit: bool = False


class RoundDraws(NamedTuple):
    """A round's draws for one group. `posterior` (cues, 1 + states) is summed over them.

    Rounds that adapt leave out the posterior.
    """

    shares: Floats
    logits: Floats
    posterior: Floats


def start_chain(block: Block, rng: np.random.Generator) -> ChainState:
    """A dispersed start: a draw from the walk's prior, moved part of the way uphill."""
    state = ChainState(
        groups=(),
        step_prior=rng.uniform(0.5, 2) if "step_prior" in block.sampled else block.step_prior,
        restart_rate=rng.uniform(0.005, 0.2)
        if "restart_rate" in block.sampled
        else block.restart_rate,
        emission_priors=(rng.uniform(1, 2), rng.uniform(0.02, 0.2)),
    )
    groups = []
    for observed, likelihood in zip(block.groups, block.emissions.at_start(), strict=True):
        target = make_target(block.walk, observed, likelihood, state.step_prior, state.restart_rate)
        logits = draw_logits(block.walk, target.prior, rng)
        climb(target, logits, _CLIMB_STEPS)
        path = np.zeros((len(observed.cue), 2), np.uint8)
        fresh = GroupState(logits, first_metric(target, logits), _FIRST_STEP, path)
        groups.append(_sweep(observed, target, fresh, 1, 0.0, rng)[0])
    return replace(state, groups=tuple(groups))


def advance(
    block: Block, state: ChainState, plan: Round, rng: np.random.Generator
) -> tuple[ChainState, list[RoundDraws], Floats]:
    """Make a round. Also returns, with shape (draws, 4), α, ρ, β_cue and β_def."""
    # With nothing shared to redraw, the kernel can make all the sweeps up to a kept draw at once.
    alone = isinstance(block.emissions, Anchored)
    batch = 1 if not alone else plan.sweeps if plan.thin == 1 else plan.thin
    kept: list[list[tuple[Floats, ...]]] = [[] for _ in block.groups]
    posteriors: list[Floats] = [np.zeros(1, np.float32) for _ in block.groups]
    shared = []
    for done in range(0, plan.sweeps, batch):
        if not alone and done % plan.slice_every == 0:
            state = _draw_hyperparameters(block, state, rng)
        paths = [group.path[:, 0] for group in state.groups]
        likelihoods = block.emissions.draw(paths, state.emission_priors, rng)
        groups, keep = list(state.groups), (done + batch) % plan.thin == 0
        for index, (observed, likelihood) in enumerate(zip(block.groups, likelihoods, strict=True)):
            target = make_target(
                block.walk, observed, likelihood, state.step_prior, state.restart_rate
            )
            groups[index], record = _sweep(observed, target, groups[index], batch, plan.adapt, rng)
            if keep:
                step = min(plan.thin, batch)
                rows = (part[step - 1 :: step] for part in record[:3])
                kept[index].append(tuple(rows))
                if not plan.adapt:
                    posteriors[index] = posteriors[index] + record.posterior / step
        state = replace(state, groups=tuple(groups))
        if keep:
            values = (state.step_prior, state.restart_rate, *state.emission_priors)
            shared += [values] * len(kept[0][-1][0])
    draws_by_group, groups = [], []
    for observed, group, records, posterior in zip(
        block.groups, state.groups, kept, posteriors, strict=True
    ):
        logits, gradients, shares = map(np.concatenate, zip(*records, strict=True))
        draws_by_group.append(
            RoundDraws(
                shares,
                logits.astype(np.float32),
                posterior if plan.adapt else observed.unpack(posterior),
            )
        )
        groups.append(replace(group, metric=fit_metric(logits, gradients)) if plan.refit else group)
    return replace(state, groups=tuple(groups)), draws_by_group, np.array(shared)


def make_target(
    walk: Walk, observed: Observed, likelihood: Floats, step_prior: float, restart_rate: float
) -> Target:
    """A group's posterior, given everything that it shares with other groups."""
    track = observed.track(likelihood, restart_rate)
    exact = guide = (track, make_work(track))
    # Without restarts a state can last for ever, and a cut would change too much.
    if restart_rate > 0 and observed.evened is not observed:
        guide = (cut := observed.evened.track(likelihood, restart_rate), make_work(cut))
    return Target(walk, concentrations(walk, step_prior), *exact, *guide, guide is exact)


def _sweep(
    observed: Observed,
    target: Target,
    state: GroupState,
    sweeps: int,
    adapt: float,
    rng: np.random.Generator,
) -> tuple[GroupState, Record]:
    steps, states, _ = target.track.likelihood.shape
    logits = state.logits.copy()
    record = Record(
        np.empty((sweeps, len(logits))),
        np.empty((sweeps, len(logits))),
        np.empty((sweeps, states), np.float32),
        empty_lanes(steps, 2),
        empty_lanes(steps * (adapt == 0), states + 1),
    )
    step = sweep(target, logits, state.metric, state.step, adapt, rng, record)
    path = observed.unpack(record.path).astype(np.uint8)
    return GroupState(logits, state.metric, step, path), record


def _draw_hyperparameters(block: Block, state: ChainState, rng: np.random.Generator) -> ChainState:
    if "step_prior" in block.sampled:
        logs = np.array([log_probabilities(block.walk, group.logits) for group in state.groups])
        state = replace(state, step_prior=draw_step_prior(state.step_prior, block.walk, logs, rng))
    if "restart_rate" in block.sampled:
        pairs = zip(block.groups, state.groups, strict=True)
        inner = [(seen.lag[seen.follows], now.path[:, 1][seen.follows]) for seen, now in pairs]
        lag, restart = map(np.concatenate, zip(*inner, strict=True))
        rate = draw_restart_rate(state.restart_rate, lag, restart > 0, rng)
        state = replace(state, restart_rate=rate)
    if isinstance(block.emissions, Informed):
        paths = [group.path[:, 0] for group in state.groups]
        priors = block.emissions.draw_priors(paths, state.emission_priors, rng)
        state = replace(state, emission_priors=priors)
    return state
