"""The vectorised recursions against exact enumeration of every path and restart."""

from itertools import product

import numpy as np
import pytest
from scipy import stats

from cuelag.clip.kernels.lanes import empty_lanes
from cuelag.clip.kernels.recursions import backward, forward, log_likelihood, make_work, sample_path
from cuelag.clip.paper.decoding import best_path
from cuelag.clip.paper.track import Observed, cue_times

STATES, CUES = 3, 4
LAGS = np.array([2, 0, 9, 3])
RNG = np.random.default_rng(5)
MOVES = RNG.dirichlet(np.full(STATES, 2.0), STATES + 1)
LIKELIHOOD = RNG.uniform(0.2, 1, (CUES, STATES))


def enumerate_paths(rho):
    """The joint probability of the cues with each (states, restarts)."""
    joint = {}
    for states, later in product(
        product(range(STATES), repeat=CUES), product((0, 1), repeat=CUES - 1)
    ):
        chance = MOVES[0, states[0]] * LIKELIHOOD[0, states[0]]
        for at, restart in enumerate(later, 1):
            stay = (1 - rho) ** (LAGS[at] + 1)
            move = (1 - stay) * MOVES[0] if restart else stay * MOVES[states[at - 1] + 1]
            chance *= move[states[at]] * LIKELIHOOD[at, states[at]]
        joint[(*states, 1, *later)] = chance
    return np.array(list(joint)), np.array(list(joint.values()))


def filtered(copies, rho):
    """Copies of the document, so that several follow each other in every lane."""
    bounds = np.arange(copies + 1) * CUES
    lags = np.tile(LAGS, copies)
    observed = Observed(bounds, lags * 0, lags, cue_times(bounds, lags, np.full(copies, 6)))
    track = observed.track(np.tile(LIKELIHOOD, (copies, 1)), rho)
    work = make_work(track)
    forward(track, MOVES, work)
    return observed, track, work


@pytest.mark.parametrize("rho", [0.0, 0.1, 1.0])
def test_likelihood_and_marginals_are_exact(rho):
    paths, joint = enumerate_paths(rho)
    observed, track, work = filtered(37, rho)
    posterior = empty_lanes(len(track.stay), STATES + 1)
    backward(track, work, np.empty_like(MOVES), posterior)

    found = observed.unpack(posterior).reshape(37, CUES, -1)
    exact = np.dstack([paths[:, CUES:], np.eye(STATES)[paths[:, :CUES]]])
    assert log_likelihood(work) == pytest.approx(37 * np.log(joint.sum()), rel=1e-5)
    assert np.abs(found - np.average(exact, axis=0, weights=joint)).max() < 1e-5


@pytest.mark.parametrize("rho", [0.0, 0.1, 1.0])
def test_sampled_paths_follow_the_exact_posterior(rho):
    paths, joint = enumerate_paths(rho)
    copies = 100_003
    observed, track, work = filtered(copies, rho)
    packed, shares = empty_lanes(len(track.stay), 2), np.zeros(STATES, np.float32)
    sample_path(track, work, np.random.default_rng(1), packed, shares)

    drawn = observed.unpack(packed).astype(int)
    digits = STATES ** np.arange(2 * CUES)
    codes = drawn.reshape(copies, CUES, 2).transpose(0, 2, 1).reshape(copies, -1) @ digits
    seen = np.bincount(codes, minlength=STATES ** (2 * CUES))[paths @ digits]
    expected = copies * joint / joint.sum()
    assert seen[expected > 0].sum() == copies
    common = expected > 5
    assert (
        stats.chi2.sf(((seen - expected)[common] ** 2 / expected[common]).sum(), common.sum())
        > 0.01
    )
    assert shares == pytest.approx(
        np.bincount(drawn[:, 0], observed.weight) / observed.weight.sum(), abs=1e-3
    )


def test_the_best_path_is_the_most_probable_one():
    paths, joint = enumerate_paths(0.1)
    by_states = joint.reshape(STATES**CUES, -1).sum(axis=1)
    observed, _, _ = filtered(2, 0.1)
    found = best_path(np.tile(LIKELIHOOD, (2, 1)), observed.stay(0.1), MOVES)
    assert found.tolist() == 2 * paths[by_states.argmax() * 2 ** (CUES - 1), :CUES].tolist()


def test_a_cue_takes_half_of_the_lag_on_each_side():
    times = cue_times(np.array([0, 3, 3, 4]), np.array([6, 2, 0, 4]), np.array([9, 50, 2]))
    assert times.tolist() == [4, 1, 4.5, 3]
    assert cue_times(np.array([0, 2]), np.array([0, 0]), np.array([0])).tolist() == [1, 1]
