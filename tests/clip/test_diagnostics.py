import numpy as np
import pytest
from arviz_stats.base import array_stats
from scipy.signal import lfilter

from cuelag.clip.diagnostics import diagnose, has_converged


def chains(memory, draws=601, seed=0):
    noise = np.random.default_rng(seed).normal(0, 0.02, (4, draws, 3))
    return lfilter([1], [1, -memory], noise, axis=1)


@pytest.mark.parametrize("memory", [-0.3, 0.0, 0.6, 0.98])
def test_agreement_with_arviz(memory):
    draws = chains(memory)
    draws[..., 1] = np.exp(30 * draws[..., 1])
    draws[..., 2] = draws[..., 2].clip(0)
    found, axes = diagnose(draws), {"chain_axis": 0, "draw_axis": 1}
    assert found.rhat == pytest.approx(array_stats.rhat(draws, **axes), abs=1e-4)
    assert found.ess == pytest.approx(array_stats.ess(draws, **axes), rel=0.01)
    assert found.error == pytest.approx(array_stats.mcse(draws, **axes), rel=0.01)


def test_tied_draws_share_their_rank_as_in_arviz():
    draws = np.maximum(np.random.default_rng(0).normal(size=(4, 500, 3)).round(1), 0)
    found, by_quantity = diagnose(draws), draws.transpose(2, 0, 1)
    assert found.rhat == pytest.approx(array_stats.rhat(by_quantity), abs=1e-9)
    assert found.ess == pytest.approx(array_stats.ess(by_quantity, method="bulk"), rel=0.01)


def test_each_criterion_can_fail():
    good = chains(0.0)
    assert has_converged(diagnose(good), 4)
    assert has_converged(diagnose(np.dstack([good, np.ones((4, 601))])), 4)
    assert not has_converged(diagnose(good[:3]), 3)
    assert not has_converged(diagnose(good + np.array([0, 0, 0, 0.02])[:, None, None]), 4)
    assert not has_converged(diagnose(good[:, :60]), 4)
    assert not has_converged(diagnose(good * 20), 4)
