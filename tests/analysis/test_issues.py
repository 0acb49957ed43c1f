from dataclasses import replace

import numpy as np
import pytest

from cuelag import (
    Document,
    RunSettings,
    explain_move,
    infer,
    issue_map,
    learn,
    load_issues,
)
from cuelag.analysis.contrasts import UntestableError
from cuelag.analysis.issue_wording import differs, move_finding
from cuelag.analysis.moves import _parts
from cuelag.errors import InputError
from support import subjects, texts

QUICK = RunSettings(by=("speaker", "epoch"), chains=1, max_sweeps=400)


@pytest.fixture(scope="module")
def lexicon():
    return learn(subjects.references(), issues=subjects.issues())


@pytest.fixture(scope="module")
def run(lexicon):
    return infer(subjects.campaign(), lexicon, QUICK)


def cells(run, **key):
    return {c.issue: c for c in issue_map(run, list(key)) if c.group == key}


def move(run, speaker):
    return explain_move(run, *({"speaker": speaker, "epoch": e} for e in ("early", "late")))


def test_a_subject_is_not_taken_for_a_stance(run):
    red, blue = cells(run, speaker="Red"), cells(run, speaker="Blue", epoch="late")
    planted = [(red, issue, 1) for issue in subjects.MARKERS]
    for found, issue, side in [*planted, (blue, "poverty", -1), (blue, "army", 1)]:
        cell = found[issue]
        assert cell.own_scale
        assert not cell.thin
        assert cell.mean == pytest.approx(side, abs=0.4)
        assert cell.lower * side > 0


def test_without_the_references_on_an_issue_its_cells_say_so():
    plain = learn(subjects.references())
    with pytest.raises(UntestableError, match="no issues"):
        issue_map(infer(subjects.campaign()[:2], plain, QUICK))
    red = cells(infer(subjects.campaign(), plain, QUICK, issues=subjects.issues()), speaker="Red")
    assert not red["poverty"].own_scale
    assert red["poverty"].mean < 0 < red["army"].mean


def test_time_is_the_part_of_the_words(run):
    paragraphs = [
        paragraph
        for document in subjects.campaign()
        if document.metadata == {"speaker": "Red", "epoch": "late"}
        for paragraph in document.text.split("\n\n")
    ]
    found = cells(run, speaker="Red", epoch="late")
    for issue, word in subjects.MARKERS.items():
        assert found[issue].words == sum(len(p.split()) for p in paragraphs if word in p)
    assert sum(cell.time for cell in found.values()) == pytest.approx(1)
    assert (found["(other)"].mean, found["(other)"].thin) == (None, True)


def test_one_remark_is_thin_and_a_text_with_no_cue_still_has_its_time(lexicon):
    documents = [
        Document("remark", subjects.passage(np.random.default_rng(0), "army", 1)),
        Document("silent", "The harvest came."),
    ]
    found = infer(documents, lexicon, replace(QUICK, by=("id",)))
    remark, silent = cells(found, id="remark")["army"], cells(found, id="silent")["farms"]
    assert remark.thin
    assert remark.upper - remark.lower > 2
    assert (silent.time, silent.mean) == (1, None)


def test_a_change_of_subjects_is_told_from_a_change_of_views(run):
    red, blue = move(run, "Red"), move(run, "Blue")
    assert red.subjects.upper < -0.3
    assert not differs(red.within)
    assert blue.within.lower > 0
    assert not differs(blue.subjects)
    assert move_finding(blue, run.states).endswith("most of all in army.")
    assert "more on poverty" in move_finding(red, run.states)
    for found in (red, blue):
        assert found.subjects.mean + found.within.mean == pytest.approx(found.total.mean, abs=1e-3)
        for part in ("subjects", "within"):
            summed = sum(getattr(item, part).mean for item in found.items)
            assert summed == pytest.approx(getattr(found, part).mean, abs=1e-3)


def test_the_change_within_is_that_of_a_regression_with_an_effect_for_each_issue():
    rng = np.random.default_rng(0)
    cues, level = rng.random((2, 5)) * [[1, 1, 1, 1, 0], [0, 1, 1, 1, 1]], rng.normal(size=(2, 5))
    time = cues / cues.sum(axis=1, keepdims=True)
    design = np.column_stack([np.repeat([0, 1], 5), np.tile(np.eye(5), (2, 1))])
    root = np.sqrt(time.ravel())
    slope = np.linalg.lstsq(design * root[:, None], level.ravel() * root)[0][0]
    total, _, within = _parts(*np.stack([cues, cues * level], axis=1))[:3]
    assert within == pytest.approx(slope)
    assert total == pytest.approx(np.diff((time * level).sum(axis=1))[0])


@pytest.mark.slow
@pytest.mark.parametrize(("count", "passages"), [(10, 4), (1, 40)])
def test_other_mixes_of_the_same_views_seldom_differ_within(lexicon, count, passages):
    rng = np.random.default_rng(0)
    documents = [
        document
        for trial in range(40)
        for epoch, mix in (("early", (1, 3, 1)), ("late", (3, 1, 1)))
        for document in subjects.speeches(
            rng, {"speaker": str(trial), "epoch": epoch}, trial % 2, mix, count, passages
        )
    ]
    found = infer(documents, lexicon, QUICK)
    moves = [move(found, str(trial)) for trial in range(40)]
    assert sum(differs(each.within) for each in moves) <= 4
    assert sum(differs(each.subjects) for each in moves) >= 30


def test_questions_that_have_no_answer_are_refused(run, lexicon):
    with pytest.raises(UntestableError, match="share a group"):
        explain_move(run, {"speaker": "Red"}, {"epoch": "late"})
    with pytest.raises(InputError, match="not by 'party'"):
        issue_map(run, ["party"])
    rng = np.random.default_rng(0)
    apart = [
        document
        for epoch, mix in (("early", (1, 0, 0)), ("late", (0, 1, 0)))
        for document in subjects.speeches(rng, {"speaker": "Red", "epoch": epoch}, 1, mix, 2)
    ]
    with pytest.raises(UntestableError, match="no issue in common"):
        move(infer(apart, lexicon, QUICK), "Red")
    with pytest.raises(InputError, match="language 'de'"):
        infer(apart, texts.word_list(), issues=replace(load_issues("us"), language="de"))
