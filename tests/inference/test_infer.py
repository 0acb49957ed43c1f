from dataclasses import replace

import numpy as np
import pytest

from cuelag import Document, Lexicon, RunSettings, Tree, infer
from cuelag.errors import InputError, LimitError
from cuelag.inference.evidence import leading, pulls
from support import texts

BY_EPOCH = RunSettings(by=("speaker", "epoch"))


def share(group, ideology, scope="subtree"):
    return next(s for s in group.shares if (s.ideology, s.scope) == (ideology, scope))


@pytest.fixture(scope="module")
def run(learned):
    return infer(texts.campaign(), learned, BY_EPOCH)


def planted_rates():
    """The left's part of each group's phrases, counted in the texts."""
    for first in (0, 6, 12):
        text = " ".join(document.text for document in texts.campaign()[first : first + 6])
        left, right = (sum(map(text.count, texts.PHRASES[side])) for side in ("left", "right"))
        yield left / (left + right)


def test_known_rates_are_recovered_in_order_of_time(run):
    assert run.converged
    assert [tuple(g.key.values()) for g in run.groups] == [
        ("Blue", "primary"),
        ("Red", "primary"),
        ("Red", "general"),
    ]
    for group, rate in zip(run.groups, planted_rates(), strict=True):
        left = share(group, "left")
        assert left.mean == pytest.approx(rate, abs=0.1)
        assert left.lower - 0.03 < rate < left.upper + 0.03 < left.lower + 0.5
        assert group.position.mean == pytest.approx(1 - 2 * rate, abs=0.2)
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
        lags[[0, -1]] *= 2
        time += (lags[:-1] + lags[1:]) / 2 @ document.probabilities
    assert run.groups[0].own_means == pytest.approx(time / time.sum(), abs=0.003)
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
    assert share(found.groups[0], "left").mean > 5 * share(found.groups[0], "right").mean
    assert share(found.groups[1], "right").mean > 5 * share(found.groups[1], "left").mean
    restarts = found.documents[0].restart
    assert restarts[0] == pytest.approx(1, abs=1e-4)
    expected = {"hmm": 0.02, "mix": 1, "nores": 0}[transitions]
    assert restarts[1:].mean() == pytest.approx(
        expected, abs=0.02 if transitions == "hmm" else 1e-4
    )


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


def test_a_chant_is_little_new_evidence(learned):
    def chance_of_left(phrases):
        text = ", and so we will ".join(phrases)
        return infer([Document("", text)], learned).documents[0].shares[1]

    rivals = texts.PHRASES["right"][:3]
    assert chance_of_left(["minimum wage"] * 5 + rivals) < 0.5
    assert chance_of_left(texts.PHRASES["left"] + rivals) > 0.5


def test_a_misfiled_speech_is_read_for_itself(learned):
    rng = np.random.default_rng(0)
    documents = [Document(str(n), texts.speech(rng, {"left": 1}, 30)) for n in range(40)]
    found = infer([*documents, Document("x", texts.speech(rng, {"right": 1}, 12))], learned)
    right, stray = found.states.index("right"), found.documents[-1]
    assert stray.intervals.subtree[right][0] > 0.5
    assert stray.intervals.position.lower > 0 > found.documents[0].intervals.position.upper
    assert share(found.groups[0], "left").mean > 0.9


def test_a_long_lag_is_background_and_the_remaining_time_leaves_it_out(learned):
    rng = np.random.default_rng(0)
    political = texts.speech(rng, {"left": 1}, 150)
    aside = " ".join(rng.choice(texts.FILLER, 3 * len(political.split())))
    (group,) = infer([Document("", f"{political} {aside}")], learned).groups
    assert share(group, "background", "own").mean == pytest.approx(0.78, abs=0.04)
    left = next(s for s in group.remaining if (s.ideology, s.scope) == ("left", "subtree"))
    assert left.lower > 0.8
    assert group.position.mean == pytest.approx(-0.22, abs=0.06)


def test_a_groups_only_document_has_the_groups_interval(learned):
    found = infer(texts.campaign()[-1:], learned)
    left, intervals = share(found.groups[0], "left"), found.documents[0].intervals
    assert intervals.subtree[1] == (left.lower, left.upper)
    assert intervals.position == found.groups[0].position


def test_the_cues_that_recur_lead_and_a_share_near_zero_has_no_passages(learned):
    rng = np.random.default_rng(0)
    text = " and so we will ".join(["climate change", *rng.choice(texts.PHRASES["left"][2:], 40)])
    found = infer([Document("", text)], learned)
    evidence, left = found.groups[0].evidence, found.states.subtrees[1]
    ranked = evidence["cue"][leading(pulls(evidence, left)[1], 9)]
    assert [learned.cues[at].phrase for at in ranked][3:] == ["climate change"]
    assert set(evidence["passages"]["facet"]) == {0}


def test_one_concept_is_measured_against_the_background():
    cues = [cue for cue in texts.word_list().cues if cue.ideology == "left"]
    lexicon, rng = Lexicon(Tree.flat(["left"]), tuple(cues)), np.random.default_rng(0)

    def text(passages):
        parts = [texts.speech(rng, {"left" if n < passages else "right": 1}, 40) for n in range(6)]
        return Document(str(passages), " ".join(parts))

    found = infer([text(0), text(1), text(3), text(6)], lexicon, RunSettings(by=("id",)))
    means = [share(group, "left").mean for group in found.groups]
    assert means == pytest.approx([0, 1 / 6, 1 / 2, 1], abs=0.1)
    assert {group.position for group in found.groups} == {None}
    alone = infer([text(0)], lexicon, found.settings)
    assert share(alone.groups[0], "left").mean == pytest.approx(0, abs=0.02)


def test_bad_input_is_named():
    with pytest.raises(InputError, match="None of the lexicon's 13 cues occurs"):
        infer([Document("a", "Nothing here.")], texts.word_list())
    with pytest.raises(InputError, match="no column 'party'"):
        infer(texts.campaign(), texts.word_list(), RunSettings(by=("party",)))
    with pytest.raises(LimitError, match="max_draw_bytes"):
        infer(texts.campaign(), texts.word_list(), max_draw_bytes=1000)
