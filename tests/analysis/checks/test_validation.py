from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from cuelag import Document, LearnSettings, RunSettings, infer, learn, validate
from cuelag.analysis.checks.correlations import gap_interval
from cuelag.analysis.checks.scores import read_scores
from cuelag.errors import InputError
from support import texts

NAN = float("nan")


@pytest.fixture(scope="module")
def documents():
    return texts.rated()


@pytest.fixture(scope="module")
def run(documents, learned):
    return infer(documents, learned, RunSettings(by=("speaker",), max_sweeps=400))


def with_column(documents, name, value):
    return [replace(d, metadata=d.metadata | {name: value(d)}) for d in documents]


def figures(item):
    return item.r, item.lower, item.upper


def scipys(one, other):
    found = stats.pearsonr(one, other)
    return pytest.approx((found.statistic, *found.confidence_interval()))


def test_r_and_its_interval_are_scipys(run, documents, learned):
    found = validate(run, documents, learned, " Expert", "party", texts.references())
    by_speaker = {d.metadata["speaker"]: d.metadata for d in documents}
    rows = [by_speaker[group.key["speaker"]] for group in run.groups]
    score, party = (
        np.array([float(r["expert"]) for r in rows]),
        np.array([r["party"] for r in rows]),
    )
    ours = np.array([group.position.mean for group in run.groups])
    assert (found.unit, found.items[0].n) == ("groups", 12)
    assert [item.method for item in found.items] == ["cuelag", "wordscores", "tfidf", "counts"]
    assert figures(found.items[0]) == scipys(ours, score)
    assert all(item.r > 0.9 for item in found.items)
    assert [item.gap for item in found.items[1:]] == pytest.approx(
        [found.items[0].r - item.r for item in found.items[1:]]
    )
    pooled, blue, red = found.strata
    assert (pooled.value, blue.value, red.value) == (None, "Blue", "Red")
    assert figures(red.items[0]) == scipys(ours[party == "Red"], score[party == "Red"])
    dummies = np.column_stack([party == "Blue", party == "Red"]) * 1.0
    rest = [each - dummies @ np.linalg.lstsq(dummies, each)[0] for each in (ours, score)]
    r = stats.pearsonr(*rest).statistic
    assert pooled.items[0].r == pytest.approx(r)
    assert pooled.items[0].lower == pytest.approx(np.tanh(np.arctanh(r) - 1.959964 / np.sqrt(8)))


def test_the_interval_of_a_gap_is_zous():
    assert gap_interval(0.396, 0.179, 0.088, 66) == pytest.approx((-0.093, 0.517), abs=6e-4)
    truth = np.array([[1, 0.8, 0.7], [0.8, 1, 0.75], [0.7, 0.75, 1]])
    samples = np.random.default_rng(0).multivariate_normal([0, 0, 0], truth, (2000, 19))
    found = (np.corrcoef(sample.T) for sample in samples)
    bounds = [gap_interval(r[0, 1], r[0, 2], r[1, 2], 19) for r in found]
    assert 0.93 < np.mean([low <= 0.1 <= high for low, high in bounds]) < 0.98


def test_a_score_that_runs_the_other_way_gives_the_same_leads(run, documents, learned):
    turned = with_column(documents, "turned", lambda d: f"{-float(d.metadata['expert'])}")
    one, other = (validate(run, turned, learned, column) for column in ("expert", "turned"))
    assert other.items[0].r == pytest.approx(-one.items[0].r)
    leads = [(f.items[1].gap, f.items[1].gap_lower, f.items[1].gap_upper) for f in (one, other)]
    assert leads[0] == pytest.approx(leads[1])
    assert "references were not given" in " ".join(one.notes)


def test_documents_are_compared_where_a_groups_scores_differ(run, documents, learned):
    noisy = with_column(documents, "own", lambda d: f"{d.metadata['expert']}{d.id[-1]}")
    found = validate(run, noisy, learned, "own")
    ours = [result.intervals.position.mean for result in run.documents]
    assert (found.unit, found.items[0].n) == ("documents", 36)
    assert figures(found.items[0]) == scipys(ours, [float(d.metadata["own"]) for d in noisy])
    assert validate(run, noisy, learned, "own", unit="groups").items[0].n == 12


def test_a_speakers_score_counts_once_in_the_interval(run, documents, learned):
    (ours, _) = validate(run, documents, learned, "expert", unit="documents").items
    assert ours.n == 36
    assert ours.lower == pytest.approx(np.tanh(np.arctanh(ours.r) - 1.959964 / np.sqrt(12 - 3)))


def test_missing_and_unreadable_scores_are_left_out_and_counted(run, documents, learned):
    typed = {"Speaker 0": "", "Speaker 1": "NA", "Speaker 2": "about 3"}

    def value(document):
        return typed.get(
            document.metadata["speaker"], document.metadata["expert"].replace(".", ",")
        )

    found = validate(run, with_column(documents, "typed", value), learned, "typed")
    assert [point.score for point in found.points] == [at + 0.5 for at in range(3, 12)]
    assert found.unread == ("about 3",)
    assert "3 of the 12 groups have no score" in found.notes[0]


def test_the_lexicons_own_references_are_no_test(run, documents, learned):
    copied = replace(documents[0], id="copy", metadata={"ideology": "left"})
    found = validate(run, documents, learned, "expert", references=[*texts.references(), copied])
    assert [point.label for point in found.points] == [f"Speaker {at}" for at in range(1, 12)]


def test_a_run_on_the_references_themselves_is_not_set_against_baselines_that_saw_them(learned):
    places = {"left": "0", "center": "1"}
    own = with_column(
        texts.references(), "place", lambda d: places.get(d.metadata["ideology"], "2")
    )
    run = infer(own, learned, RunSettings(by=("ideology",), max_sweeps=400, chains=1))
    found = validate(run, own, learned, "place", references=own)
    assert [(item.method, item.n) for item in found.items] == [("cuelag", 5), ("counts", 5)]
    assert "tested on the texts that they were fitted to" in " ".join(found.notes)


def test_baselines_get_the_same_subset_of_the_references(documents):
    early = with_column(texts.references(4), "year", lambda d: "1970")
    swap = {"left": "right", "right": "left"}
    late = [
        Document(f"{d.id}+{n}", d.text, {"ideology": swap[d.metadata["ideology"]], "year": "1990"})
        for d in texts.references(4, seed=5)
        for n in range(3)
        if d.metadata["ideology"] in swap
    ]
    sided = [d for d in early if d.metadata["ideology"] in swap]
    lexicon = learn([*sided, *late], settings=LearnSettings(where=("year<1980",)))
    run = infer(documents, lexicon, RunSettings(by=("speaker",), max_sweeps=400))
    found = validate(run, documents, lexicon, "expert", references=[*sided, *late])
    assert [item.r > 0.9 for item in found.items] == [True] * 4
    assert "the lexicon's 32 labelled references" in " ".join(found.notes)


def test_a_share_is_set_against_baselines_for_that_share(run, documents, learned):
    found = validate(run, documents, learned, "expert", None, texts.references(), share="Left")
    assert [item.r < -0.85 for item in found.items] == [True] * 4


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        (lambda d: d.metadata["party"], "holds text, such as 'Blue'"),
        (lambda d: "", "No document of the run has a value"),
        (lambda d: "7", "the same score"),
        (lambda d: d.metadata["expert"] * (float(d.metadata["expert"]) < 3), "the run has 3"),
    ],
)
def test_a_score_that_cannot_give_an_r_is_refused(run, documents, learned, value, cause):
    with pytest.raises(InputError, match=cause):
        validate(run, with_column(documents, "odd", value), learned, "odd")


@pytest.mark.parametrize(
    ("typed", "numbers"),
    [
        (["17,21", "5", "−0,345", "1.250,5"], [17.21, 5, -0.345, 1250.5]),
        (["1,250.5", "12,000", "3"], [1250.5, 12000, 3]),
        (["1,250", "2,125"], [1.25, 2.125]),
        (["1.250", "2"], [1.25, 2]),
        (["3.5", "3,25", ".5"], [3.5, 3.25, 0.5]),
        (["12 %", "1\u00a0200,5", "1e-3", "+4"], [12, 1200.5, 0.001, 4]),
        (["1", "2", ".", "n/a", "inf", "1e999"], [1, 2, NAN, NAN, NAN, NAN]),
    ],
)
def test_numbers_as_people_write_them(typed, numbers):
    assert read_scores(typed, "score")[0].tolist() == pytest.approx(numbers, nan_ok=True)


def test_a_comma_that_could_mean_either_is_refused():
    with pytest.raises(InputError, match="decimals or thousands"):
        read_scores(["1,250", "987"], "votes")
