"""The steps between SAGE's effects and a cue's weights, and the tests of the report card."""

import numpy as np
import pytest
from scipy import sparse, stats
from sklearn.metrics import roc_auc_score

from cuelag.learning import sharpness
from cuelag.learning.holdout import compare
from cuelag.learning.weights import factors


def test_cues_that_always_come_together_count_as_one():
    rng, count = np.random.default_rng(0), 20_000
    label = rng.integers(2, size=count)
    said = rng.random((count, 42)) < np.where((label[:, None] + np.arange(42)) % 2, 0.3, 0.2)
    present = sparse.csr_array(said[:, [0, 0, 0, 0, *range(1, 42)]].astype(np.float32))
    effects = np.outer((-1.0) ** np.r_[0, 0, 0, 0, 1:42], [-0.2, 0.2])
    effects[-1] *= -1
    found = factors(present, effects, np.full(2, 0.5), label, np.arange(count), 0 * label)
    assert found[:4].sum() == pytest.approx(found[4:-1].mean(), rel=0.3)
    assert found[-1] == 0


def passages_at(kappa, own_rate):
    """Authors who are in their own state at this rate, and else in the background."""
    rng = np.random.default_rng(0)
    directions = np.outer(rng.choice([-1.0, 1.0], 400), [-1, 1])
    rates = np.exp(np.column_stack([sharpness.sharpened(directions, kappa), np.zeros(400)]))
    label = rng.integers(2, size=3000)
    state = np.where(rng.random(3000) < own_rate, label, 2)
    counts = rng.multinomial(60, (rates / rates.sum(axis=0)).T[state])
    return [sharpness.HeldOut(sparse.csr_array(counts), label, directions, np.ones(400))]


@pytest.mark.parametrize(("kappa", "own_rate"), [(0.3, 0.75), (0.6, 1.0)])
def test_the_sharpness_of_the_states_is_recovered(kappa, own_rate):
    found = sharpness.fit_sharpness(passages_at(kappa, own_rate), np.ones(2))
    assert found == pytest.approx(kappa, rel=0.15)


def test_the_sharpness_stops_before_the_background_takes_most_passages():
    assert sharpness.fit_sharpness(passages_at(0.4, 0.35), np.ones(2)) < 0.3


def test_in_one_source_the_comparison_is_mann_and_whitneys():
    rng = np.random.default_rng(0)
    inside = np.arange(50) < 20
    scores = rng.normal(inside * 0.8)
    found = compare(scores, inside, np.zeros(50, int), np.arange(50))
    test = stats.mannwhitneyu(scores[:20], scores[20:], False, "greater", method="asymptotic")
    assert (found.auc, found.p_value) == pytest.approx((roc_auc_score(inside, scores), test.pvalue))


def test_an_ideology_cannot_pass_by_being_a_genre():
    rng = np.random.default_rng(0)
    source = np.arange(400) < 200
    inside = source & (np.arange(400) < 150)
    scores = rng.normal(5.0 * source)
    assert roc_auc_score(inside, scores) > 0.85
    assert compare(scores, inside, source * 1, np.arange(400)).auc == pytest.approx(0.5, abs=0.1)
    assert compare(scores, source, source * 1, np.arange(400)).auc is None
