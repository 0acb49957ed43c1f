"""The whole sampler, parameters included, against the model's own simulator."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import stats
from scipy.special import softmax

from cuelag.clip.chain import Block, ChainState, GroupState, Round, advance
from cuelag.clip.decoding import moves_of
from cuelag.clip.emissions import Anchored, Informed
from cuelag.clip.sampler import sample
from cuelag.clip.schedule import make_schedule
from cuelag.clip.simulate import simulate
from cuelag.clip.walk import concentrations, draw_logits, log_gamma_draws, make_walk
from cuelag.settings import RunSettings
from cuelag.tree import Tree

# Over the hundred statistics of these tests, a correct sampler passes this 99.4% of the time.
LARGEST_Z = 4.0

TREE = Tree.from_nested({"a": ["a1"], "b": None, "c": None})
LISTED = np.eye(4, dtype=bool)[[0, 1, 2, 3, 0, 1, 2, 3, 0]]
ANCHORED = np.where(LISTED, 6.0, 1.0) / np.where(LISTED, 6.0, 1.0).sum(axis=0)


def draw_everything(rng, emissions, full, lengths=(7, 5)):
    """Parameters from the prior, and speeches from the parameters."""
    walk, paper = make_walk(TREE, full), emissions == "paper"
    alpha, rho = (rng.exponential(), rng.random()) if paper else (1.0, 0.1)
    betas = tuple(sorted(rng.exponential(size=2), reverse=True))
    psi = softmax(log_gamma_draws(np.where(LISTED, *betas), rng), axis=0) if paper else ANCHORED
    groups, spoken = [], []
    for _ in range(1 + paper):
        logits = draw_logits(walk, concentrations(walk, alpha), rng)
        spoken.append(
            made := simulate(moves_of(walk, logits[None])[0], psi, rho, 1.0, lengths, rng)
        )
        path = np.column_stack([made.states, made.restarts]).astype(np.uint8)
        groups.append(GroupState(logits, np.ones((1, len(logits))), 0.5, path))
    observed = tuple(made.observed for made in spoken)
    if paper:
        tied = Informed(LISTED, tuple(group.cue for group in observed))
    else:
        tied = Anchored(psi[observed[0].cue], observed[0].cue * 0.0)
    sampled = frozenset({"step_prior", "restart_rate"} if paper else ())
    block = Block(walk, observed, tied, alpha, rho, sampled)
    return block, ChainState(tuple(groups), alpha, rho, betas), spoken[0]


def statistics(block, state):
    group, cue = state.groups[0], block.groups[0].cue
    moves, (states, restarts) = moves_of(block.walk, group.logits[None])[0], group.path.T
    used = moves[np.where(restarts, 0, np.roll(states, 1) + 1), states]
    same_cue = cue[:, None] == cue
    return [
        *np.tanh(group.logits[:8] / 2),
        *np.tanh(group.logits[:8] / 2) ** 2,
        np.log(state.step_prior),
        state.restart_rate,
        *np.log(state.emission_priors),
        restarts.mean(),
        restarts.mean() * state.restart_rate,
        used.mean(),
        LISTED[cue, states].mean(),
        (same_cue & (states[:, None] == states)).mean(),
        *np.bincount(states, minlength=4),
    ]


def geweke(emissions, full, replicates, spoil=lambda block: block, lengths=(7, 5)):
    """If the sampler is right, sweeps from a draw of the joint distribution stay in it."""
    rng = np.random.default_rng(3)
    changes = []
    for _ in range(replicates):
        block, state, _ = draw_everything(rng, emissions, full, lengths)
        after = advance(spoil(block), state, Round(3), rng)[0]
        changes.append(np.subtract(statistics(block, after), statistics(block, state)))
    changes = np.array(changes)
    moving = changes[:, changes.std(axis=0) > 0]
    return moving.shape[1], np.abs(moving.mean(axis=0) / stats.sem(moving)).max()


@pytest.mark.parametrize(
    ("emissions", "full", "moving"),
    [("anchored", False, 23), ("anchored", True, 25), ("paper", False, 27)],
)
@pytest.mark.slow
def test_geweke(emissions, full, moving):
    found, largest_z = geweke(emissions, full, 2000 if emissions == "paper" else 6000)
    assert found == moving
    assert largest_z < LARGEST_Z


def test_geweke_with_a_long_speech_that_is_cut_up_for_the_gradient():
    block, _, _ = draw_everything(np.random.default_rng(0), "anchored", False, (150,))
    assert len(block.groups[0].evened.bounds) == 5
    assert geweke("anchored", False, 1000, lengths=(150,))[1] < LARGEST_Z


def test_the_geweke_test_notices_a_wrong_model():
    def spoil(block):
        return replace(block, emissions=replace(block.emissions, table=block.emissions.table**1.3))

    assert geweke("anchored", False, 400, spoil)[1] > LARGEST_Z


def test_simulation_based_calibration_of_whole_runs():
    rng = np.random.default_rng(0)
    made = [draw_everything(rng, "anchored", False, (60, 40)) for _ in range(150)]
    blocks = [(block, name) for name, (block, _, _) in enumerate(made)]
    results = sample(blocks, TREE, RunSettings(chains=1, max_sweeps=400))
    ranks = []
    for result, (_, state, truth) in zip(results, made, strict=True):
        (group,) = result.groups
        gaps = group.shares[0, ::5] - truth.shares(4)
        below = (gaps + rng.normal(0, 1e-5, gaps.shape) < rng.normal(0, 1e-5, 4)).mean(axis=0)
        ranks.append([*below, *(group.logits[0] < state.groups[0].logits).mean(axis=0)])
    assert min(stats.kstest(column, "uniform").pvalue for column in np.transpose(ranks)) > 0.002


def test_the_papers_schedule():
    warm_up, kept = make_schedule(RunSettings(schedule="paper"))
    assert sum(plan.sweeps for plan in warm_up) == 25_000
    assert sum(plan.sweeps for plan in kept) == 50_000
    assert sum(plan.sweeps // plan.thin for plan in kept) == 5_000
    assert {(plan.sweeps, plan.slice_every) for plan in kept} == {(5_000, 5_000)}


@pytest.mark.parametrize("emissions", ["anchored", "paper"])
def test_thinned_rounds_keep_probabilities_that_sum_to_one(emissions):
    rng = np.random.default_rng(0)
    block, state, _ = draw_everything(rng, emissions, False)
    _, draws_by_group, shared = advance(block, state, Round(40, thin=10, slice_every=40), rng)
    assert len(draws_by_group[0].shares) == len(shared) == 4
    assert draws_by_group[0].posterior[:, 1:].sum(axis=1) == pytest.approx(4, rel=1e-5)
    assert np.ptp(shared, axis=0).tolist() == [0, 0, 0, 0]
