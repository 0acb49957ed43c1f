from dataclasses import replace

import numpy as np
import pytest

from cuelag import Document, RunSettings, infer
from cuelag.errors import InputError, LimitError
from support import texts

BY_EPOCH = RunSettings(by=("speaker", "epoch"))


def share(group, ideology, scope="subtree"):
    return next(s for s in group.shares if (s.ideology, s.scope) == (ideology, scope))


@pytest.fixture(scope="module")
def run(learned):
    return infer(texts.campaign(), learned, BY_EPOCH)


def test_known_rates_are_recovered_in_order_of_time(run):
    assert run.converged
    assert [tuple(g.key.values()) for g in run.groups] == [
        ("Blue", "primary"),
        ("Red", "primary"),
        ("Red", "general"),
    ]
    for group, rate in zip(run.groups, (0.95, 0.03, 0.3), strict=True):
        left = share(group, "left")
        assert left.mean == pytest.approx(rate, abs=0.12)
        # The references of each side take 3% of their phrases from the other's.
        truth = (rate - 0.03) / 0.94
        assert left.lower <= truth < left.upper < left.lower + 0.3
        assert left.rhat <= 1.01
        assert left.ess >= 400


def test_own_shares_sum_to_one_and_folded_ones_are_null(run):
    for group in run.groups:
        assert sum(group.own_means) == pytest.approx(1, abs=1e-5)
        parts = share(group, "right", "own").mean + share(group, "far-right", "own").mean
        assert share(group, "right").mean == pytest.approx(parts, abs=1e-5)
        assert (share(group, "populist").mean, share(group, "populist").folded_into) == (
            None,
            "right",
        )


def test_a_mean_is_the_sum_over_the_cues_state_probabilities(run):
    time = np.zeros(len(run.states))
    for document in run.documents[:6]:
        lags = np.append(document.cues.lag, document.cues.final_lag)
        time += (lags[:-1] + lags[1:]) / 2 @ document.probabilities
    assert run.groups[0].own_means == pytest.approx(time / time.sum(), abs=1e-5)
    assert run.groups[0].draws["raw"].mean(axis=(0, 1)) == pytest.approx(
        time / time.sum(), abs=0.005
    )


@pytest.mark.parametrize("emissions", ["anchored", "paper"])
def test_a_seed_gives_the_same_draws_on_any_number_of_threads(emissions, monkeypatch):
    def draws(threads, seed):
        monkeypatch.setenv("CUELAG_THREADS", str(threads))
        settings = replace(BY_EPOCH, emissions=emissions, seed=seed, max_sweeps=400, chains=2)
        found = infer(texts.campaign(speeches=2), texts.word_list(), settings)
        return [array.tobytes() for group in found.groups for array in group.draws.values()]

    assert draws(1, seed=7) == draws(3, seed=7) != draws(3, seed=8)


def test_other_groups_do_not_change_a_groups_draws(run, learned):
    alone = infer(texts.campaign()[-6:], learned, BY_EPOCH)
    assert alone.groups[0].shares == run.groups[2].shares


@pytest.mark.parametrize("transitions", ["hmm", "mix", "nores"])
def test_the_papers_baselines(transitions):
    found = infer(texts.campaign(), texts.word_list(), replace(BY_EPOCH, transitions=transitions))
    assert share(found.groups[0], "left").mean > 0.8
    assert share(found.groups[1], "right").mean > 0.8
    restarts = found.documents[0].restart
    assert restarts[0] == pytest.approx(1, abs=1e-4)
    assert restarts[1:] == pytest.approx(float(transitions == "mix"), abs=1e-4)


def test_few_cues_give_a_wide_interval_and_none_give_no_estimate():
    documents = [
        Document("none", "Nothing here."),
        Document("one", "minimum wage", {"speaker": "A"}),
    ]
    found = infer(documents, texts.word_list(), RunSettings(by=("speaker",)))
    few, none = found.groups
    assert share(few, "left").upper - share(few, "left").lower > 0.9
    assert none.key == {"speaker": "(missing)"}
    assert {s.mean for s in none.shares} == {None}
    assert found.documents[0].shares is None


def test_a_run_that_has_not_converged_says_so():
    found = infer([Document("", "minimum wage")], texts.word_list(), RunSettings(max_sweeps=400))
    assert not found.converged
    assert found.notes[0].startswith("Not converged")


def test_a_chant_is_little_new_evidence_under_a_lexicon_that_expects_repeats(learned):
    text = "minimum wage and " * 30 + "the tax relief and the free market and border security"

    def left_share(repeat_rate):
        lexicon = replace(
            learned, calibration=replace(learned.calibration, repeat_rate=repeat_rate)
        )
        return infer([Document("", text)], lexicon).documents[0].shares[1]

    assert left_share(0.7) < left_share(0.0) - 0.1


def test_bad_input_is_named():
    with pytest.raises(InputError, match="None of the lexicon's 13 cues occurs"):
        infer([Document("a", "Nothing here.")], texts.word_list())
    with pytest.raises(InputError, match="no column 'party'"):
        infer(texts.campaign(), texts.word_list(), RunSettings(by=("party",)))
    with pytest.raises(LimitError, match="max_draw_bytes"):
        infer(texts.campaign(), texts.word_list(), max_draw_bytes=1000)
