"""Planted effects: one that is broad, one that a cue carries, one that a speech does, and none."""

from dataclasses import replace

import numpy as np
import pytest

from cuelag import Document, Quantity, RunSettings, contrast, find_cues, infer, robustness
from cuelag.analysis.checks import variants
from cuelag.analysis.checks.omissions import without_cues, without_passages
from cuelag.analysis.checks.reruns import Rerun
from cuelag.analysis.checks.results import Variant
from cuelag.analysis.checks.verdicts import judge, too_many_alarms
from cuelag.analysis.contrasts import Contrast
from cuelag.analysis.issues import passages_of
from cuelag.errors import InputError
from cuelag.lexicon.editing import Edit, apply_edit
from support import subjects, texts

AFTER, BEFORE = (Quantity("position", {"epoch": epoch}) for epoch in ("after", "before"))
WORDS = texts.word_list()


def study(before, after, count=10, lexicon=WORDS, **settings):
    """`before` and `after` make a speech from a generator and its number."""
    rng, makers = np.random.default_rng(4), {"before": before, "after": after, "other": before}
    documents = [
        Document(f"{epoch}-{number}", make(rng, number), {"epoch": epoch})
        for epoch, make in makers.items()
        for number in range(count)
    ]
    return infer(documents, lexicon, RunSettings(by=("epoch",), **settings)), documents, lexicon


def leaning(left):
    return lambda rng, _: texts.mixed_speech(rng, left)


@pytest.fixture(scope="module")
def broad():
    return study(leaning(0.2), leaning(0.8))


def family(found, name):
    return [variant for variant in found.variants if variant.family == name]


@pytest.mark.slow
def test_a_broad_shift_holds(broad, learned):
    stages = []
    found = robustness(*broad, AFTER, BEFORE, {"learned": learned}, 20, lambda *s: stages.append(s))
    assert found.verdict == "holds", found.finding
    assert found.original == contrast(broad[0], AFTER, BEFORE)
    assert {v.family for v in found.variants} >= {"seeds", "transitions", "weighting", "lexicons"}
    assert len(found.placebos) == 20
    assert stages[-1][0] > 0.9


def test_a_variant_is_what_a_whole_new_run_would_give(broad, learned):
    run, documents, lexicon = broad
    found = robustness(*broad, AFTER, BEFORE, {"learned": learned}, placebos=0)
    speech, cue = family(found, "speeches")[0], family(found, "cues")[0]
    edited = apply_edit(lexicon, Edit(remove=cue.dropped))[0]
    kept = [d for d in documents if d.id not in speech.dropped]
    for variant, given, used, changes, tolerance in [
        (family(found, "seeds")[0], documents, lexicon, {"seed": 2}, 0),
        (family(found, "weighting")[0], documents, lexicon, {"weighting": "cues"}, 0),
        (family(found, "lexicons")[0], documents, learned, {"cue_rate": None}, 0),
        (speech, kept, lexicon, {}, 0),
        (cue, documents, edited, {"cue_rate": None}, 0.05),
    ]:
        again = contrast(infer(given, used, replace(run.settings, **changes)), AFTER, BEFORE)
        assert variant.contrast.difference == pytest.approx(again.difference, abs=tolerance + 0.005)


def test_dropped_cues_leave_the_lags_that_the_text_has_without_them():
    said = [Document("", "So tax relief and civil rights, tax relief, free market, tax relief now")]
    dropped = [cue.phrase for cue in WORDS.cues].index("tax relief")
    found = without_cues(WORDS, {0: find_cues(said, WORDS)[0]}, [dropped])[1][0]
    assert [WORDS.cues[cue].phrase for cue in found.cue] == ["civil rights", "free market"]
    assert (found.lag.tolist(), found.final_lag) == ([4, 2], 3)


def test_a_shift_that_one_cue_carries_fails():
    def ending(words):
        return lambda rng, _: " ".join([texts.mixed_speech(rng, 0.7), *[words] * 60])

    before, after = (
        ending(f"and so we will be for the {end}") for end in ("old town", "tax relief")
    )
    found = robustness(*study(before, after), AFTER, BEFORE, placebos=0)
    assert family(found, "cues")[0].dropped == ("tax relief",)
    assert found.verdict == "fails"
    assert "without the top cue" in found.finding


def test_the_speech_that_carries_a_shift_is_found():
    def after(rng, number):
        return texts.mixed_speech(rng, 0, 30) if number == 7 else texts.mixed_speech(rng, 1)

    found = robustness(*study(leaning(1), after), AFTER, BEFORE, placebos=0)
    first = family(found, "speeches")[0]
    assert first.dropped == ("after-7",)
    assert found.original.difference > 0.5
    assert abs(first.contrast.difference) < 0.1


def test_a_shift_on_one_issue_goes_with_that_issue():
    rng = np.random.default_rng(0)
    documents = [
        *subjects.speeches(rng, {"epoch": "before"}, 0, (1, 0, 1), 24),
        *subjects.speeches(rng, {"epoch": "after"}, (0, 0, 1), (1, 0, 1), 24),
    ]
    settings = RunSettings(by=("epoch",), max_sweeps=400)
    run = infer(documents, WORDS, settings, issues=subjects.issues())
    found = robustness(run, documents, WORDS, AFTER, BEFORE, placebos=0)
    first = family(found, "issues")[0]
    assert (first.label, found.verdict) == ("farms", "fails")
    assert "without the issue “farms”" in found.finding

    passages = passages_of(run.groups)
    farms = passages[passages["issue"] == run.issues.labels.index("farms")]
    cut = without_passages(WORDS, {at: d.cues for at, d in enumerate(run.documents)}, farms)
    paragraphs = ([p for p in d.text.split("\n\n") if "harvest" not in p] for d in documents)
    shorter = find_cues([Document("", "\n\n".join(kept)) for kept in paragraphs], WORDS)
    for ours, real in zip(cut.values(), shorter, strict=True):
        assert (ours.cue.tolist(), ours.lag.tolist()) == (real.cue.tolist(), real.lag.tolist())
        assert (ours.final_lag, ours.word_count) == (real.final_lag, real.word_count)


@pytest.mark.slow
def test_placebos_leave_out_zero_about_one_time_in_twenty():
    def varied(rng, _):
        return texts.mixed_speech(rng, rng.random(), 3)

    run, documents, lexicon = study(varied, varied, 20)
    splits = variants.placebo_splits(Rerun.of(run, documents, lexicon, AFTER, BEFORE), 100)
    assert len({tuple(split.groups[0].positions) for split in splits}) == 100
    for split in splits:
        assert [len(group.positions) for group in split.groups] == [20, 20]
        assert sorted(at for g in split.groups for at in g.positions) == list(range(40))
    found = [split.contrast(lambda *_: None) for split in splits]
    assert 1 <= sum(not each.lower <= 0 <= each.upper for each in found) <= 12


def test_what_cannot_be_tried_is_said(learned):
    run, documents, lexicon = study(leaning(0), leaning(1), 1)
    foreign = replace(lexicon, text=replace(lexicon.text, language="de"))
    found = robustness(run, documents, lexicon, AFTER, BEFORE, {"german": foreign})
    assert (found.placebos, family(found, "speeches")) == ((), [])
    assert "too few speeches" in " ".join(found.notes)
    assert family(found, "lexicons")[0].reason == "It is in another language."
    alone = robustness(run, documents, lexicon, Quantity("left", {"epoch": "after"}), 0.2)
    assert "one quantity in two sets of groups" in " ".join(alone.notes)
    with pytest.raises(InputError, match="two sides are the same"):
        robustness(run, documents, lexicon, AFTER, Quantity("position", {"epoch": "A*"}))
    old = replace(run, versions={"cuelag": "0.1.0", "sampler": "1"})
    with pytest.raises(InputError, match="Run it again"):
        robustness(old, documents, lexicon, AFTER, BEFORE)


@pytest.mark.slow
def test_the_papers_model_keeps_the_speakers_other_groups():
    run, documents, lexicon = study(leaning(0), leaning(1), 3, emissions="paper", max_sweeps=400)
    again = Rerun.of(run, documents, lexicon, AFTER, BEFORE).contrast(lambda *_: None)
    assert again == contrast(run, AFTER, BEFORE)


def change(difference, reach):
    return Contrast(difference, 0, difference, difference - reach, difference + reach, 0.5, True)


@pytest.mark.parametrize(
    ("original", "varied", "counted", "large_placebos", "verdict"),
    [
        ((1, 0.5), (0.3, 0.2), True, 2, "holds"),
        ((1, 0.5), (0.3, 0.2), True, 3, "weakens"),
        ((-1, 0.5), (-0.6, 0.7), True, 0, "weakens"),
        ((1, 0.5), (0.4, 0.7), True, 0, "fails"),
        ((1, 0.5), (-0.9, 0.2), True, 0, "fails"),
        ((1, 0.5), (0.0, 0.7), False, 0, "holds"),
        ((1, 0.5), (-0.9, 0.2), False, 0, "fails"),
        ((1, 1.5), (1, 0.2), True, 0, "unclear"),
    ],
)
def test_the_rule_of_the_verdict(original, varied, counted, large_placebos, verdict):
    variant = Variant("seeds", "seed 2", change(*varied), counted=counted)
    placebos = [change(-2 if at < large_placebos else 0.1, 3) for at in range(40)]
    assert judge(change(*original), [variant], placebos, True)[0] == verdict


def test_seven_false_alarms_in_forty_are_too_many():
    def alarmed(count):
        return too_many_alarms([change(at < count, 0.5) for at in range(40)])

    assert [alarmed(count) for count in (0, 6, 7)] == [False, False, True]
