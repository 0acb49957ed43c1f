"""A seed gives the recorded draws. Those of `paper` emissions are as in version 0.1.0.

Another processor rounds differently, and a chain whose rounding changes one choice goes its own
way. On these short texts many chains never meet such a choice, while with other random numbers
none agrees. So every chain must agree on the recorded platform, and two on any other.
"""

import json
from pathlib import Path

import numpy as np
import pytest

import cuelag

HERE = Path(__file__).parent
CHAINS = 16
MODELS = [(e, t) for e in ("anchored", "paper") for t in ("clip", "hmm", "mix", "nores")]
SLOW = [("paper", "hmm"), ("paper", "mix"), ("paper", "nores")]
SPEECHES = [
    cuelag.Document(
        "first",
        "Tax relief and so the free market will be there for the gold standard. And we will be "
        "for civil rights, with the minimum wage and tax relief, so we will be for tax relief.",
    ),
    cuelag.Document(
        "second",
        "The minimum wage, and with it civil rights for them, so there will be common ground.",
    ),
]


def sample(emissions, transitions, seed=3):
    """Each chain's mean draw, with shape (chains, states), and the platform that gave it."""
    settings = cuelag.RunSettings(
        seed=seed, emissions=emissions, transitions=transitions, chains=CHAINS, max_sweeps=400
    )
    run = cuelag.infer(SPEECHES, cuelag.load_lexicon(HERE / "0.1.0" / "lexicon.csv"), settings)
    platform = {name: run.versions[name] for name in ("platform", "numpy", "numba", "scipy")}
    return run.groups[0].draws["raw"].mean(axis=1, dtype=float), platform


def agreeing_chains(emissions, transitions, seed=3):
    """How many chains are as recorded, and how many must be."""
    pinned = json.loads((HERE / "draws.json").read_text())
    means, platform = sample(emissions, transitions, seed)
    same = np.isclose(means, pinned[f"{emissions} {transitions}"], rtol=0, atol=1e-6).all(axis=1)
    return same.sum(), CHAINS if platform == pinned["platform"] else 2


@pytest.mark.parametrize(
    ("emissions", "transitions"),
    [pytest.param(*model, marks=[pytest.mark.slow] if model in SLOW else []) for model in MODELS],
)
def test_a_seed_gives_the_recorded_draws(emissions, transitions):
    agreeing, required = agreeing_chains(emissions, transitions)
    assert agreeing >= required


def test_another_seed_gives_none_of_them():
    assert agreeing_chains("anchored", "clip", seed=4)[0] == 0


if __name__ == "__main__":
    recorded = {}
    for model in MODELS:
        means, recorded["platform"] = sample(*model)
        recorded[" ".join(model)] = means.round(7).tolist()
    lines = [f"{json.dumps(key)}: {json.dumps(value)}" for key, value in recorded.items()]
    (HERE / "draws.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")
