"""The default model, against exact enumeration and against its own generative story."""

import sys
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from scipy import stats
from scipy.special import gammaln

from cuelag.arrays import bounds_of
from cuelag.clip.anchored import AnchoredBlock, Layer, LayerState, make_layers
from cuelag.clip.diagnostics import diagnose
from cuelag.clip.prior import draw_chances, make_choices, one_choice
from cuelag.clip.rounds import Round
from cuelag.clip.steps import Steps, make_steps
from cuelag.inference.emissions import make_model
from cuelag.tree import Tree

# Over the hundred statistics of these tests, a correct sampler passes this 99.4% of the time.
LARGEST_Z = 4.0
NESTED = Tree.from_nested({"a": ["a1", "a2"], "b": None})
WIDE = Tree.flat("abcdefghijklmnopq")


def block_of(tree, lengths, logs, stay, concentration=3.0):
    bounds, count = bounds_of(lengths), sum(lengths)
    steps = Steps(bounds, np.ones(count, bool), np.ones(count), np.arange(1.0, count + 1))
    stay = np.where(np.isin(np.arange(count), bounds), 0, stay)
    choices = make_choices(tree, np.ones(len(tree), bool))
    layers = (
        Layer(choices, logs.astype(np.float32)),
        Layer(one_choice(1), np.zeros((count, 1), "f4")),
    )
    shown = (np.arange(len(tree) + 1) % len(tree))[:, None]
    return AnchoredBlock(layers, shown, len(tree), steps, stay, steps.time, concentration)


def draw_from_prior(tree, rng):
    """The walk down the tree, written out. The last entry is off the subject."""
    chances = np.zeros(len(tree) + 1)

    def descend(node, mass):
        children = tree.children(node)
        stop = rng.random() if children else 1.0
        chances[node] = mass * stop
        for child, part in zip(children, rng.dirichlet(np.ones(len(children))), strict=True):
            descend(child, mass * (1 - stop) * part)

    chances[0], chances[-1], *parts = rng.dirichlet(np.ones(len(tree.children(0)) + 2))
    for top, part in zip(tree.children(0), parts, strict=True):
        descend(top, part)
    return chances


def enumerate_posterior(block, logs, chances):
    """Every sequence of states and restarts, averaged over draws of the group's `chances`."""
    priors = block.concentration * chances
    states, documents = priors.shape[1], []
    for first, end in zip(block.steps.bounds, block.steps.bounds[1:], strict=False):
        by_counts = {}
        for path in product(range(states), repeat=end - first):
            for flags in product((0, 1), repeat=end - first - 1):
                restart = np.array([1, *flags], bool)
                if (np.diff(path) != 0)[~restart[1:]].any():
                    continue
                stay = block.stay[first:end]
                weight = np.where(restart, 1 - stay, stay).prod()
                weight *= np.exp(logs[np.arange(first, end), path].sum())
                seen = np.column_stack([np.eye(states)[list(path)], restart, np.ones(end - first)])
                counts = tuple(np.bincount(np.array(path)[restart], minlength=states))
                by_counts[counts] = by_counts.get(counts, 0) + weight * seen
        total = 0
        for counts, sums in by_counts.items():
            log = (gammaln(priors + counts) - gammaln(priors)).sum(axis=1)
            total = (
                total
                + np.exp(log - gammaln(block.concentration + sum(counts)))[:, None, None] * sums
            )
        documents.append(total)
    evidence = np.prod([each[:, 0, -1] for each in documents], axis=0)
    given = np.concatenate([each / each[:, :, -1:] for each in documents], axis=1)
    return np.tensordot(evidence / evidence.sum(), given, 1)[:, :-1]


@pytest.mark.parametrize("stay", [0.0, 0.8, 1.0])
def test_the_posterior_is_that_of_exact_enumeration(stay):
    rng = np.random.default_rng(0)
    block = block_of(NESTED, [3, 2, 1], rng.normal(0, 1.5, (6, 6)), stay)
    exact = enumerate_posterior(
        block, block.layers[0].logs, np.array([draw_from_prior(NESTED, rng) for _ in range(20_000)])
    )
    exact[:, 0] += exact[:, 5]
    (draws,) = block.advance(block.start(rng), Round(60_000), rng)[1]
    assert draws.states / 60_000 == pytest.approx(exact[:, :5], abs=0.015)
    assert draws.restarts / 60_000 == pytest.approx(exact[:, -1], abs=0.015)
    weight = block.weight / block.weight.sum()
    assert draws.shares.mean(axis=0) == pytest.approx(weight @ exact[:, :5], abs=0.01)
    assert draws.time[2] / 60_000 == pytest.approx(6 * exact[5, :5], abs=0.1)


def test_time_goes_to_a_seeded_ideology_where_its_kind_meets_its_side():
    rng = np.random.default_rng(0)
    rates = np.insert(rng.gamma(1.5, size=(6, 4)), 0, 1, axis=1)
    model = make_model(NESTED, rates, np.ones(6), 100, kinds=("a1", "a2"))
    block = block_of(NESTED, [3, 3], np.zeros((6, 6)), 0.8)
    layers = make_layers(model, block.steps, np.arange(6), np.ones(6))
    block = replace(block, layers=layers, shown=model.shown)
    side, kind = (
        enumerate_posterior(block, logs, rng.dirichlet(np.ones(logs.shape[1]), 20_000))
        for _, logs in layers
    )
    exact = np.column_stack([side[:, 0] + side[:, 3], side[:, 1:2] * kind[:, :3], side[:, 2]])
    (draws,) = block.advance(block.start(rng), Round(40_000), rng)[1]
    assert draws.states / 40_000 == pytest.approx(exact, abs=0.015)
    growth = rates[:, 2] / rates[:, 1]
    assert np.exp(layers[1].logs[:, 1]) == pytest.approx(growth / growth.mean(), rel=1e-5)


def geweke(tree, replicates, spoil=lambda block: block):
    """If the sampler is right, sweeps from a draw of the joint distribution stay in it."""
    rng, lengths, changes = np.random.default_rng(3), [30, 12, 5], []
    states, stay = len(tree) + 1, 0.85
    emissions = rng.dirichlet(np.full(8, 2.0), states)
    for _ in range(replicates):
        chances, counts, path = draw_from_prior(tree, rng), np.zeros((3, states), np.int64), []
        for document, length in enumerate(lengths):
            own = rng.dirichlet(3 * chances + 1e-12)
            for step in range(length):
                if not step or rng.random() > stay:
                    state = rng.choice(states, p=own)
                    counts[document, state] += 1
                path.append(state)
        cue = (emissions[path].cumsum(axis=1)[:, :-1] < rng.random((len(path), 1))).sum(axis=1)
        block, before = block_of(tree, lengths, np.log(emissions.T[cue]), stay), (chances, counts)
        state = LayerState(*before), block.start(rng)[1]
        (after, _), (draws,), _ = spoil(block).advance(state, Round(3), rng)

        def statistics(chances, counts, path, block=block):
            return [
                *chances[:6],
                *np.sqrt(chances[:6]),
                *counts.sum(axis=0)[-6:],
                *np.count_nonzero(counts, axis=1),
                counts.sum(),
                counts.sum(axis=0) @ chances,
                block.layers[0].logs[np.arange(len(path)), path] @ (path > 0),
            ]

        truth = statistics(*before, np.array(path) % len(tree))
        changes.append(np.subtract(statistics(*after, draws.path), truth))
    return np.abs(np.mean(changes, axis=0) / stats.sem(changes)).max()


@pytest.mark.slow
@pytest.mark.parametrize("tree", [NESTED, WIDE], ids=["nested", "two vectors wide"])
def test_geweke(tree):
    assert geweke(tree, 3000) < LARGEST_Z


@pytest.mark.slow
@pytest.mark.parametrize("fault", ["emissions", "concentration", "restarts"])
def test_the_geweke_test_notices_a_wrong_model(fault):
    def spoil(block):
        sides, kinds = block.layers
        wrong = {
            "emissions": {"layers": (sides._replace(logs=sides.logs * 1.5), kinds)},
            "concentration": {"concentration": 6.0},
            "restarts": {"stay": block.stay**1.3},
        }
        return replace(block, **wrong[fault])

    assert geweke(NESTED, 600, spoil) > LARGEST_Z


def test_a_state_with_no_cues_of_its_own_gets_no_time():
    choices = make_choices(NESTED, np.array([True, False, True, True, True]))
    rng = np.random.default_rng(0)
    drawn = np.array([draw_chances(choices, rng) for _ in range(4000)])
    assert drawn.mean(axis=0) == pytest.approx([1 / 4, 1 / 8, 1 / 8, 1 / 4, 1 / 4], abs=0.015)


def test_strong_evidence_over_a_long_speech_does_not_underflow():
    logs = np.full((4000, 6), -25.0)
    logs[:2000, 2] = logs[2000:, 4] = 0
    block, rng = block_of(NESTED, [4000], logs, 0.97), np.random.default_rng(0)
    (draws,) = block.advance(block.start(rng), Round(20), rng)[1]
    assert draws.path.tolist() == [2] * 2000 + [4] * 2000


def test_thousands_of_short_texts_that_each_say_little_still_mix():
    rng, tree = np.random.default_rng(0), Tree.flat("ab")
    emissions = rng.dirichlet(np.full(8, 20.0), 4)
    cue = rng.choice(8, 3000, p=emissions.mean(axis=0))
    block = block_of(tree, [1] * 3000, np.log(emissions.T[cue]), 0.0)
    (draws,) = block.advance(block.start(rng), Round(400), rng)[1]
    assert diagnose(draws.shares[None]).ess.min() > 60

    # With one stretch a text, the posterior is that of a plain mixture's weights.
    chances = rng.dirichlet(np.ones(4), 200_000)
    logs = np.log(chances @ emissions) @ np.bincount(cue)
    exact = np.average(chances, axis=0, weights=np.exp(logs - logs.max()))
    assert draws.shares.mean(axis=0)[1:] == pytest.approx(exact[1:3], abs=0.025)


def test_a_round_keeps_no_hold_on_its_random_stream():
    block, rng = block_of(NESTED, [3], np.zeros((3, 6)), 0.8), np.random.default_rng(0)
    block.advance(block.start(rng), Round(2), rng)
    holders = sys.getrefcount(rng)
    block.advance(block.start(rng), Round(2), rng)
    assert sys.getrefcount(rng) == holders


def test_long_lags_are_cut_and_no_time_is_lost():
    steps = make_steps(np.array([0, 2, 2, 3]), np.array([4, 90, 0]), np.array([6, 100, 0]), 40)
    assert steps.bounds.tolist() == [0, 4, 7, 8]
    assert steps.is_cue.tolist() == [True, False, False, True, False, False, False, True]
    assert steps.lag.tolist() == [4, 30, 30, 30, 25, 25, 25, 0]
    assert steps.time.tolist() == [19, 30, 30, 21, 37.5, 25, 37.5, 0]
    assert steps.stay(0.01)[:4] == pytest.approx([0, 0.99**30, 0.99**30, 0.99**31])


def test_the_likelihood_is_that_of_a_poisson_process():
    rates = np.array([[0.01, 0.04], [0.02, 0.01]])
    steps = make_steps(np.array([0, 3]), np.array([10, 200, 5]), np.array([85]), 40)
    model = make_model(Tree.flat("a"), rates / rates[:, :1], rates[:, 0], 30)
    logs = make_layers(model, steps, np.array([0, 1, 0]), np.ones(3))[0].logs.sum(axis=0)
    means = 300 * np.column_stack([rates, rates[:, 0] / 5])
    expected = stats.poisson.logpmf([[2], [1]], means).sum(axis=0)
    assert logs - logs[0] == pytest.approx(expected - expected[0], abs=1e-4)
