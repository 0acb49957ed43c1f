import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cuelag.clip.kernels.sweeps import density_at, gradient_at
from cuelag.clip.paper.chain import make_target
from cuelag.clip.paper.decoding import moves_of
from cuelag.clip.paper.track import Observed
from cuelag.clip.paper.walk import concentrations, draw_logits, log_probabilities, make_walk
from cuelag.tree import Tree


@st.composite
def trees(draw):
    below = [{}, {}, {}]
    below[0] |= {"n1": below[1], "n2": below[2]}
    for node in range(3, draw(st.integers(3, 20))):
        below.append({})
        below[draw(st.integers(0, node - 1))][f"n{node}"] = below[node]
    return Tree.from_nested(below[0])


def walk_by_hand(tree, theta, zeta, at, came_from=None):
    """Where a walk ends, by following every way that it can go."""
    ends = np.zeros(len(tree))
    ways = {v: chance for v, chance in theta[at].items() if v != came_from}
    ends[at] = stop = zeta[at] if ways else 1.0
    for v, chance in ways.items():
        ends += (1 - stop) * chance / sum(ways.values()) * walk_by_hand(tree, theta, zeta, v, at)
    return ends


@given(trees(), st.integers(0, 1000), st.sampled_from([0.05, 1.0, 10.0]))
def test_rows_sum_to_one_and_match_the_walk(tree, seed, alpha):
    walk = make_walk(tree)
    logits = draw_logits(walk, concentrations(walk, alpha), np.random.default_rng(seed))
    vectors = np.split(np.exp(log_probabilities(walk, logits).clip(-300)), walk.bounds[1:-1])
    neighbours = [[tree.parents[u]] * (u > 0) + tree.children(u) for u in range(len(tree))]
    theta = [dict(zip(ways, v, strict=True)) for ways, v in zip(neighbours, vectors, strict=False)]
    zeta = [0.0] + [pair[1] for pair in vectors[len(tree) :]]

    moves = moves_of(walk, logits[None])[0]

    assert moves.sum(axis=1) == pytest.approx(1)
    by_hand = [walk_by_hand(tree, theta, zeta, start)[1:] for start in range(len(tree))]
    assert moves == pytest.approx(np.array(by_hand), abs=1e-12)


@given(trees(), st.booleans())
def test_the_gradient_matches_finite_differences(tree, full):
    rng = np.random.default_rng(0)
    walk = make_walk(tree, full)
    observed = Observed(
        np.array([0, 40, 41, 90]), np.zeros(90, int), rng.poisson(9, 90), np.ones(90)
    )
    target = make_target(walk, observed, rng.random((90, len(tree) - 1)), 0.7, 0.03)
    logits = draw_logits(walk, concentrations(walk, 3.0), rng)
    nudge = rng.normal(0, 0.01, len(logits))

    gradient = gradient_at(target, logits)
    ahead, behind = (density_at(target, logits + sign * nudge, False) for sign in (1, -1))
    slope = (ahead - behind) / 2
    assert gradient @ nudge == pytest.approx(slope, abs=2e-4)
