from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st
from scipy import sparse
from sklearn.naive_bayes import MultinomialNB

from cuelag import Document, LearnSettings, RunSettings, Seeds, Tree, infer, learn
from cuelag.errors import InputError
from cuelag.learning.paper.comparison import compare_selectors, mcnemar, naive_bayes
from support import texts

PAPER = Tree.preset("us-2013")


def sides(authors):
    return [d for d in texts.references(authors) if d.metadata["ideology"] in ("left", "right")]


def ideology_of(lexicon):
    return {cue.phrase: cue.ideology for cue in lexicon.cues}


def test_planted_phrases_become_their_ideologys_cues(learned):
    found = ideology_of(learned)
    for name, phrases in texts.PHRASES.items():
        assert {found[phrase] for phrase in phrases} == {name}
    assert all(
        max(cue.weights.values()) < 0.7 for cue in learned.cues if cue.phrase in texts.NEUTRAL
    )


def test_an_ideology_that_cannot_be_told_from_its_parent_is_folded(learned):
    grades = {grade.ideology: grade for grade in learned.report.grades}
    assert learned.states.names == ("background", "left", "center", "right", "far-right")
    assert learned.folded["populist"] == "right"
    assert grades["far-right"].auc > 0.95 > grades["populist"].auc
    assert learned.report.held_out == "authors"
    assert any("populist" in note for note in learned.report.notes)


def test_without_folding_only_ideologies_with_no_cues_go():
    assert "far-right" in learn(texts.references(3), PAPER, LearnSettings(penalty=1)).folded
    lexicon = learn(texts.references(3), PAPER, LearnSettings(fold=False, penalty=1))
    assert "far-right" in lexicon.states.names
    assert lexicon.folded["libertarian"] == "right"


def test_similar_ideologies_have_similar_vectors(learned):
    left, right, populist = (learned.tree.index(name) - 1 for name in ("left", "right", "populist"))
    assert learned.similarity()[right, populist] > 0.9 > 0.3 > learned.similarity()[right, left]


def test_an_authors_pet_phrase_and_name_are_not_cues():
    documents = [
        replace(
            d,
            text=d.text + " for North Dakota and Senator Lee" * 9,
            metadata=d.metadata | {"author": "Kim Lee"},
        )
        if d.metadata["author"] == "left 0"
        else d
        for d in sides(30)
    ]
    found = ideology_of(learn(documents, settings=LearnSettings(exclude=("Tax Reliefs",))))
    assert not {"North Dakota", "Senator Lee", "tax relief"} & set(found)
    assert found["free market"] == "right"


def test_one_author_a_label_works_and_says_what_was_not_checked():
    rng = np.random.default_rng(0)
    documents = [
        Document(name, texts.speech(rng, {name: 1}, 900), {"ideology": name, "speaker": name})
        for name in ("left", "right")
    ]
    lexicon = learn(documents, PAPER)
    assert ideology_of(lexicon)["minimum wage"] == "left"
    assert lexicon.report.held_out == "passages"
    notes = " ".join(lexicon.report.notes)
    assert "could not be checked" in notes
    assert "little to go on" in notes
    assert "center" not in lexicon.tree.names


@pytest.mark.parametrize("method", ["sage-paper", "pmi", "wapmi"])
def test_the_papers_methods(method):
    found = ideology_of(learn(sides(8), settings=LearnSettings(method=method, size=10)))
    assert {
        phrase: found[phrase] for name in ("left", "right") for phrase in texts.PHRASES[name]
    } == {phrase: name for name in ("left", "right") for phrase in texts.PHRASES[name]}


def test_the_lexicon_does_not_depend_on_the_threads(monkeypatch):
    def with_threads(count):
        monkeypatch.setenv("CUELAG_THREADS", str(count))
        return learn(sides(4))

    assert with_threads(1) == with_threads(3)


def test_bad_references_are_named():
    stray = Document("stray", "Text.", {"ideology": "Green"})
    with pytest.raises(
        InputError, match=r"'stray' has the label 'green', which is not in the tree"
    ):
        learn([*sides(1), stray], PAPER)
    with pytest.raises(InputError, match="two different labels"):
        learn([stray])
    with pytest.raises(InputError, match="No phrase marks any ideology"):
        learn([stray, Document("other", "Words.", {"ideology": "grey"})])
    with pytest.raises(InputError, match="each text is given under two labels"):
        learn([stray, replace(stray, metadata={"ideology": "grey"})])


def test_naive_bayes_agrees_with_scikit_learn():
    rng = np.random.default_rng(0)
    labels, counts = rng.choice([2, 5, 7], 80), sparse.csr_array(rng.poisson(1.0, (120, 30)))
    expected = MultinomialNB().fit(counts[:80], labels).predict(counts[80:])
    assert naive_bayes(counts[:80], labels, counts[80:]).tolist() == expected.tolist()


def test_mcnemar_is_the_exact_binomial_test():
    first, second = np.repeat([[1, 1, 0, 0], [1, 0, 1, 0]], [30, 12, 4, 9], axis=1).astype(bool)
    assert mcnemar(first, second) == pytest.approx(2 * (1 + 16 + 120 + 560 + 1820) / 2**16)
    assert mcnemar(first, first) == 1


def test_figure_2_has_every_curve():
    points = compare_selectors(sides(8))
    assert len({(p.selector, p.terms, p.penalty) for p in points}) == len(points) == 4 * 2 * 4
    assert min(p.accuracy for p in points) > 0.9
    sizes = {
        p.selector: p.features
        for p in points
        if (p.terms, p.penalty) == ("unigrams", points[0].penalty)
    }
    assert sizes["sage"] == sizes["pmi"] == sizes["wapmi"]


@pytest.mark.slow
@given(st.data())
@hypothesis_settings(max_examples=40)
def test_any_small_corpus_gives_a_lexicon_that_runs_or_a_clear_error(data):
    words = st.sampled_from([*texts.FILLER[:3], "tax", "relief", "wage", "Ohio", "union,", "9"])
    metadata = st.fixed_dictionaries(
        {"ideology": st.sampled_from(["left", "right", "center", "populist", "background", ""])},
        optional={name: st.sampled_from(["a", "b", "c", ""]) for name in ("author", "source")},
    )
    document = st.builds(
        Document, st.just(""), st.lists(words, max_size=60).map(" ".join), metadata
    )
    documents = data.draw(st.lists(document, min_size=4, max_size=24))
    phrases = st.dictionaries(st.sampled_from(["left", "center", "populist"]), st.tuples(words))
    seeds = data.draw(st.none() | phrases.map(Seeds))
    chosen = LearnSettings(method=data.draw(st.sampled_from(["sage", "sage", "sage-paper", "pmi"])))
    try:
        lexicon = learn(documents, data.draw(st.sampled_from([None, PAPER])), chosen, seeds=seeds)
        run = infer(documents, lexicon, RunSettings(chains=1, max_sweeps=400))
    except InputError as error:
        assert str(error).endswith(".")  # noqa: PT017
    else:
        assert sum(run.groups[0].own_means) == pytest.approx(1, abs=1e-4)
