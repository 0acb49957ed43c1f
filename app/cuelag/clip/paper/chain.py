"""One chain of the blocked Gibbs sampler for the paper's model."""

from dataclasses import dataclass, replace

import numpy as np

from cuelag.arrays import Floats, Ints, owners_of
from cuelag.clip.kernels.lanes import empty_lanes
from cuelag.clip.kernels.recursions import make_work
from cuelag.clip.kernels.sweeps import Record, Target, climb, sweep
from cuelag.clip.paper.decoding import moves_of
from cuelag.clip.paper.emissions import Informed
from cuelag.clip.paper.metric import first_metric, fit_metric
from cuelag.clip.paper.slicing import draw_restart_rate, draw_step_prior
from cuelag.clip.paper.track import Observed
from cuelag.clip.paper.walk import Walk, concentrations, draw_logits, log_probabilities
from cuelag.clip.rounds import WHOLE, Round, RoundDraws

HYPERPARAMETERS = ("step_prior", "restart_rate", "cue_prior", "default_prior")
_CLIMB_STEPS = 25
_FIRST_STEP = 0.25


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


@dataclass(frozen=True)
class PaperBlock:
    """A speaker's groups, which share ψ, α and ρ.

    `sampled` names those of `step_prior` (α), `restart_rate` (ρ) and `emission_priors` (β) that
    move.
    """

    walk: Walk
    groups: tuple[Observed, ...]
    emissions: Informed
    step_prior: float
    restart_rate: float
    sampled: frozenset[str] = frozenset()

    @property
    def size(self) -> int:
        """The work of a sweep, in steps of the default model."""
        return sum(5 * len(group.cue) + 20_000 for group in self.groups)

    def start(self, rng: np.random.Generator) -> ChainState:
        """The state of a new chain."""
        return start_chain(self, rng)

    def advance(
        self, state: ChainState, plan: Round, rng: np.random.Generator
    ) -> tuple[ChainState, list[RoundDraws], dict[str, Floats]]:
        """Make a round. Also returns the draws of α, ρ, β_cue and β_def."""
        tallies, shared = [_Tally(observed, plan) for observed in self.groups], []
        for done in range(plan.sweeps):
            if done % plan.slice_every == 0:
                state = _draw_hyperparameters(self, state, rng)
            paths = [group.path[:, 0] for group in state.groups]
            likelihoods = self.emissions.draw(paths, state.emission_priors, rng)
            groups, keep = [], (done + 1) % plan.thin == 0
            for group, tally, likelihood in zip(state.groups, tallies, likelihoods, strict=True):
                target = make_target(
                    self.walk, tally.observed, likelihood, state.step_prior, state.restart_rate
                )
                group, record = _sweep(tally.observed, target, group, plan.adapt, rng)
                groups.append(group)
                if keep:
                    tally.add(group, record)
            state = replace(state, groups=tuple(groups))
            if keep:
                shared.append((state.step_prior, state.restart_rate, *state.emission_priors))
        if plan.refit:
            pairs = zip(state.groups, tallies, strict=True)
            groups = [replace(group, metric=tally.metric()) for group, tally in pairs]
            state = replace(state, groups=tuple(groups))
        draws = [] if plan.adapt else [tally.draws(self.walk) for tally in tallies]
        return state, draws, dict(zip(HYPERPARAMETERS, np.array(shared).T, strict=True))


class _Tally:
    """A group's kept sweeps. Rounds that adapt keep only what the metric needs."""

    def __init__(self, observed: Observed, plan: Round) -> None:
        self.observed, self._plan = observed, plan
        self._rows: list[tuple[Floats, ...]] = []
        self._paths: list[Ints] = []
        self._posterior: Floats = np.zeros(1, np.float32)

    def add(self, state: GroupState, record: Record) -> None:
        if not self._plan.adapt:
            self._posterior = self._posterior + record.posterior
            if len(self._rows) % self._plan.document_stride == 0:
                self._paths.append(state.path[:, 0] + np.uint8(1))
        self._rows.append(record[:3])

    def metric(self) -> Floats:
        logits, gradients, _ = map(np.concatenate, zip(*self._rows, strict=True))
        return fit_metric(logits, gradients)

    def draws(self, walk: Walk) -> RoundDraws:
        """No walk stops at the background, so its columns are 0."""
        logits, _, shares = map(np.concatenate, zip(*self._rows, strict=True))
        posterior = self.observed.unpack(self._posterior)
        restarts, posterior[:, 0] = posterior[:, 0].copy(), 0
        document, documents = owners_of(self.observed.bounds), len(self.observed.bounds) - 1
        # Where no time passes in a document, its cues count alike.
        weight, states = self.observed.weight + 1e-9, posterior.shape[1]
        time = [np.bincount(document, weight * column, documents) for column in posterior.T]
        drawn = np.array(
            [np.bincount(document * states + p, weight, documents * states) for p in self._paths]
        ).reshape(-1, documents, states)
        drawn *= WHOLE / np.maximum(drawn.sum(axis=2, keepdims=True), 1e-300)
        moves = moves_of(walk, logits[:: self._plan.document_stride]).mean(axis=0)
        return RoundDraws(
            np.insert(shares, 0, 0, axis=1),
            drawn.round().astype(np.uint8),
            np.transpose(time),
            posterior,
            restarts,
            self._paths[-1],
            np.insert(moves, 0, 0, axis=1),
        )


def start_chain(block: PaperBlock, rng: np.random.Generator) -> ChainState:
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
        groups.append(_sweep(observed, target, fresh, 0.0, rng)[0])
    return replace(state, groups=tuple(groups))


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
    adapt: float,
    rng: np.random.Generator,
) -> tuple[GroupState, Record]:
    steps, states, _ = target.track.likelihood.shape
    logits = state.logits.copy()
    record = Record(
        np.empty((1, len(logits))),
        np.empty((1, len(logits))),
        np.empty((1, states), np.float32),
        empty_lanes(steps, 2),
        empty_lanes(steps * (adapt == 0), states + 1),
    )
    step = sweep(target, logits, state.metric, state.step, adapt, rng, record)
    path = observed.unpack(record.path).astype(np.uint8)
    return GroupState(logits, state.metric, step, path), record


def _draw_hyperparameters(
    block: PaperBlock, state: ChainState, rng: np.random.Generator
) -> ChainState:
    if "step_prior" in block.sampled:
        logs = np.array([log_probabilities(block.walk, group.logits) for group in state.groups])
        state = replace(state, step_prior=draw_step_prior(state.step_prior, block.walk, logs, rng))
    if "restart_rate" in block.sampled:
        pairs = zip(block.groups, state.groups, strict=True)
        inner = [(seen.lag[seen.follows], now.path[:, 1][seen.follows]) for seen, now in pairs]
        lag, restart = map(np.concatenate, zip(*inner, strict=True))
        rate = draw_restart_rate(state.restart_rate, lag, restart > 0, rng)
        state = replace(state, restart_rate=rate)
    if "emission_priors" in block.sampled:
        paths = [group.path[:, 0] for group in state.groups]
        priors = block.emissions.draw_priors(paths, state.emission_priors, rng)
        state = replace(state, emission_priors=priors)
    return state
