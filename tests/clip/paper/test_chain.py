"""The whole sampler, parameters included, against the model's own simulator."""

from dataclasses import dataclass, replace

import numpy as np
import pytest
from scipy import stats
from scipy.special import softmax

from cuelag.clip.paper.chain import ChainState, GroupState, PaperBlock
from cuelag.clip.paper.decoding import moves_of
from cuelag.clip.paper.emissions import Informed
from cuelag.clip.paper.walk import concentrations, draw_logits, log_gamma_draws, make_walk
from cuelag.clip.rounds import Round
from cuelag.clip.sampler import sample
from cuelag.clip.schedule import make_schedule
from cuelag.clip.simulate import simulate
from cuelag.settings import RunSettings
from cuelag.tree import Tree

# Over the hundred statistics of these tests, a correct sampler passes this 99.4% of the time.
LARGEST_Z = 4.0

TREE = Tree.from_nested({"a": ["a1"], "b": None, "c": None})
LISTED = np.eye(4, dtype=bool)[[0, 1, 2, 3, 0, 1, 2, 3, 0]]
FIXED = np.where(LISTED, 6.0, 1.0) / np.where(LISTED, 6.0, 1.0).sum(axis=0)


@dataclass
class Fixed:
    """Known emissions, so that the walk is tested on its own."""

    table: np.ndarray

    def draw(self, *_):
        return [(self.table / self.table.max(axis=1, keepdims=True)).astype(np.float32)]

    at_start = draw


def draw_everything(rng, emissions, full, lengths=(7, 5)):
    """Parameters from the prior, and speeches from the parameters."""
    walk, paper = make_walk(TREE, full), emissions == "paper"
    alpha, rho = (rng.exponential(), rng.random()) if paper else (1.0, 0.1)
    betas = tuple(sorted(rng.exponential(size=2), reverse=True))
    psi = softmax(log_gamma_draws(np.where(LISTED, *betas), rng), axis=0) if paper else FIXED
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
        tied = Fixed(psi[observed[0].cue])
    sampled = frozenset({"step_prior", "restart_rate", "emission_priors"} if paper else ())
    block = PaperBlock(walk, observed, tied, alpha, rho, sampled)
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
        after = spoil(block).advance(state, Round(3), rng)[0]
        changes.append(np.subtract(statistics(block, after), statistics(block, state)))
    changes = np.array(changes)
    moving = changes[:, changes.std(axis=0) > 0]
    return moving.shape[1], np.abs(moving.mean(axis=0) / stats.sem(moving)).max()


@pytest.mark.parametrize(
    ("emissions", "full", "moving"),
    [("fixed", False, 23), ("fixed", True, 25), ("paper", False, 27)],
)
@pytest.mark.slow
def test_geweke(emissions, full, moving):
    found, largest_z = geweke(emissions, full, 2000 if emissions == "paper" else 6000)
    assert found == moving
    assert largest_z < LARGEST_Z


@pytest.mark.slow
def test_geweke_with_a_long_speech_that_is_cut_up_for_the_gradient():
    block, _, _ = draw_everything(np.random.default_rng(0), "fixed", False, (150,))
    assert len(block.groups[0].evened.bounds) == 5
    assert geweke("fixed", False, 1000, lengths=(150,))[1] < LARGEST_Z


def test_the_geweke_test_notices_a_wrong_model():
    def spoil(block):
        return replace(block, emissions=replace(block.emissions, table=block.emissions.table**1.3))

    assert geweke("fixed", False, 400, spoil)[1] > LARGEST_Z


@pytest.mark.slow
def test_simulation_based_calibration_of_whole_runs():
    rng = np.random.default_rng(0)
    made = [draw_everything(rng, "fixed", False, (60, 40)) for _ in range(150)]
    blocks = [(block, name) for name, (block, _, _) in enumerate(made)]
    results = sample(blocks, TREE, RunSettings(emissions="paper", chains=1, max_sweeps=400))
    ranks = []
    for result, (_, _, truth) in zip(results, made, strict=True):
        (group,) = result.groups
        gaps = group.shares[0, ::5, 1:] - truth.shares(4)
        below = (gaps + rng.normal(0, 1e-5, gaps.shape) < rng.normal(0, 1e-5, 4)).mean(axis=0)
        ranks.append(below)
    assert min(stats.kstest(column, "uniform").pvalue for column in np.transpose(ranks)) > 0.002


def test_the_papers_schedule():
    warm_up, kept = make_schedule(RunSettings(schedule="paper"))
    assert sum(plan.sweeps for plan in warm_up) == 25_000
    assert sum(plan.sweeps for plan in kept) == 50_000
    assert sum(plan.sweeps // plan.thin for plan in kept) == 5_000
    assert {(plan.sweeps, plan.slice_every) for plan in kept} == {(5_000, 5_000)}


@pytest.mark.parametrize("emissions", ["fixed", "paper"])
def test_thinned_rounds_keep_probabilities_that_sum_to_one(emissions):
    rng = np.random.default_rng(0)
    block, state, _ = draw_everything(rng, emissions, False)
    _, (draws, *_), shared = block.advance(state, Round(40, thin=10, slice_every=40), rng)
    assert len(draws.shares) == len(shared["step_prior"]) == 4
    assert draws.states.sum(axis=1) == pytest.approx(4, rel=1e-5)
    assert [np.ptp(values) for values in shared.values()] == [0, 0, 0, 0]
