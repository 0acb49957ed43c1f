"""Passages, their hidden names, and a sample that stands for its run."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score

from cuelag import Coder, Document, RunSettings, SampleSettings, Tree, infer, sample_passages
from cuelag.analysis.coding import sampling
from cuelag.analysis.coding.agreement import coder_agreement
from cuelag.analysis.coding.blinding import Blinder, names_in
from cuelag.analysis.coding.model import Item, Sample
from cuelag.analysis.coding.passages import cut_passages, own_text
from cuelag.errors import InputError
from support import coding, texts


def cut(text, words, *left_out):
    spans = tuple((text.index(part), text.index(part) + len(part)) for part in left_out)
    document = Document("", text, left_out=spans)
    return [" ".join(own_text(document)[a:b].split()) for a, b in cut_passages(document, words)]


def test_a_passage_is_whole_sentences():
    first = "We met Dr. Ash of the U.S. Navy,\nwho said “No. 5 is ours.”"
    second = "Is it 3.5 per cent, e.g. in May? It is. Good!"
    assert cut(f"{first} {second}", 5) == [
        " ".join(first.split()),
        "Is it 3.5 per cent, e.g. in May?",
        "It is. Good!",
    ]
    assert cut("One two three four five six. Bye.", 5) == ["One two three four five six. Bye."]


def test_a_passage_drops_applause_and_stops_at_anothers_turn():
    question = "Q: And what do you say to your many critics?"
    text = f"We will (Applause.) win. {question} They are wrong. {question.lower()} No."
    assert cut(text, 8, "(Applause.)", question, question.lower()) == [
        "We will win.",
        "They are wrong.",
    ]


def test_text_with_no_punctuation_is_cut_by_its_words():
    assert [len(each.split()) for each in cut("and so on " * 35, 20)] == [20, 20, 20, 20, 25]


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("I am Zeph Quillon, and Quillon's plan works.", "I am [name], and [name]'s plan works."),
        ("Vote QUILLON. The Quillons agree.", "Vote [name]. The [name] agree."),
        ("And Gov. Quillon met Yara Quillon-Toth.", "And [name] met [name]."),
        ("Zeph T. Quillon spoke, as Orla did.", "[name] spoke, as [name] did."),
        ("Senator White left the White House.", "[name] left the White House."),
        ("Orla White saw Quillón.", "[name] saw [name]."),
        ("The Greens, and a green field.", "The [name], and a green field."),
        ("Agree with SENATOR QUILLON NOW, NOT ORLA.", "Agree with [name] NOW, NOT [name]."),
        ("WE BACK QUILLON AND NOT ORLA WHITE TODAY", "WE BACK [name] AND NOT [name] TODAY"),
        ("I am zeph quillon and senator white is not", "I am [name] and [name] is not"),
        ("Unity  Front members are UNIONISTS.", "[name] members are [name]."),
    ],
)
def test_names_are_hidden_with_their_titles(text, shown):
    own = names_in({"speaker": "Quillon, Zeph (IL)", "party": "Green"})
    everyone = own | names_in({"author": "Senator Orla White"})
    ordinary = "and the white house, a vote in a green field"
    assert (
        Blinder(everyone, [Document("", ordinary)], ["unity front", "unionis*"])(text, own) == shown
    )


def test_a_party_is_hidden_under_the_name_that_its_code_abbreviates():
    said = {
        "Agr": "We Agrarians act. Agree. " * 5 + "The Agreement helps agrarian life, so vote.",
        "NP": "The Northern Path will act.",
        "R": "Roads and Rails.",
    }
    blind = Blinder(set(), [Document(code, text, {"party": code}) for code, text in said.items()])
    assert blind("Agree with us.", set()) == "Agree with us."
    text = "Vote Agrarian, not Northern Path, for agrarian Roads and the Northern Agreement."
    assert (
        blind(text, set())
        == "Vote [name], not [name], for agrarian Roads and the Northern Agreement."
    )


@pytest.fixture(scope="module")
def study():
    documents = coding.speeches()
    return infer(documents, texts.word_list(), RunSettings(by=("speaker", "epoch"))), documents


def test_a_sample_has_every_answer_with_its_weight(study):
    whole = sample_passages(*study, SampleSettings(size=2000, words=40))
    assert "all of them were taken" in whole.notes[-1]
    assert {item.weight for item in whole.items} == {1}
    sizes = Counter(item.answer for item in whole.items)
    sample = sample_passages(*study, SampleSettings(size=30, words=40))
    assert len({item.id for item in sample.items}) == 30
    for answer in ("background", "left", "right", "far-right"):
        weights = [item.weight for item in sample.items if item.answer == answer]
        assert len(weights) >= 2
        assert sum(weights) == pytest.approx(sizes[answer])
    documents = {document.id: document.text for document in study[1]}
    for item in sample.items:
        assert documents[item.origin.document][item.origin.start : item.origin.end].strip() == (
            item.origin.words
        )
        assert item.text.startswith("Ask [name] ")
        assert item.text.endswith(".")
    assert len({item.origin.group for item in sample.items}) == 3
    assert [item.answer for item in sample.items] != sorted(
        (item.answer for item in sample.items), key=sample.tree.index
    )


def test_the_answer_is_the_likeliest_side_by_the_text_nearest_each_cue():
    filler = " and" * 25
    sentences = {
        # One cue of the left is nearest to more of the text than two of the right.
        f"Tax relief, free market, minimum wage{filler}.": ("left", "left"),
        f"Minimum wage, gold standard{filler}.": ("far-right", "right"),
        # The left is the likeliest single state here, but the right is the likeliest side.
        f"School choice{filler}.": ("right", "right"),
        f"Good morning{filler}.": ("background", "background"),
    }
    documents = [Document("one", " ".join(sentences))]
    run = infer(documents, texts.word_list())
    chances = np.vstack([np.eye(4)[[2, 2, 1, 1, 3]], [0, 0.4, 0.35, 0.25]])
    run = replace(run, documents=(replace(run.documents[0], probabilities=chances),))
    for at, level in enumerate(("fine", "sides")):
        sample = sample_passages(run, documents, SampleSettings(words=20, level=level))
        found = {item.text: item.answer for item in sample.items}
        assert found == {text: answers[at] for text, answers in sentences.items()}
        assert "25% of the run's passages have no cue" in sample.notes[0]
    assert sample.choices == ("background", "left", "right")


def test_the_seed_decides_the_sample(study):
    one, again, other = (sample_passages(*study, SampleSettings(20, seed=n)) for n in (1, 1, 2))
    assert one == again
    assert {item.origin for item in one.items} != {item.origin for item in other.items}
    assert (
        sample_passages(study[0], [Document("not run", "No."), *study[1]], SampleSettings(20))
        == one
    )
    with pytest.raises(InputError, match="documents that the run was made from"):
        sample_passages(study[0], study[1][::-1])


def test_rare_answers_get_more_than_their_share():
    assert sampling.allocate(np.array([10_000, 0, 100, 1]), 56).tolist() == [50, 0, 5, 1]
    with pytest.raises(InputError, match="at least 12 passages"):
        sampling.allocate(np.full(6, 9), 10)


def frame(sizes):
    passages = np.zeros(sum(sizes), sampling._PASSAGE)
    passages["answer"] = np.repeat(np.arange(len(sizes)), sizes)
    passages["start"] = np.arange(len(passages))
    return passages


def test_each_passage_is_drawn_as_often_as_its_weight_says_and_groups_get_their_part():
    passages, rng = frame([40, 7]), np.random.default_rng(0)
    passages["group"] = np.arange(47) % 2
    total = np.zeros(47)
    for _ in range(3000):
        places, weights = sampling.choose(passages, 14, rng)
        total[places] += weights
        assert np.count_nonzero(passages["group"][places[places < 40]]) == 5
    np.testing.assert_allclose(total / 3000, 1, atol=0.12)


@pytest.mark.slow
def test_weighted_figures_are_the_whole_runs_and_their_intervals_hold_them():
    """The coder agrees far less on the rare answers, of which a sample has too many."""
    tree, rng = Tree.flat("abcdef"), np.random.default_rng(0)
    passages = frame([9000, 6000, 300, 200, 200, 100, 100])
    ours = passages["answer"]
    agrees = rng.random(len(ours)) < np.where(ours < 2, 0.7, 0.1)
    theirs = np.where(agrees, ours, rng.choice(ours, len(ours)))
    truth, found = cohen_kappa_score(ours, theirs), []
    for _ in range(200):
        passages["start"] = rng.permutation(len(ours))
        places, weights = sampling.choose(passages, 100, rng)
        items = (
            Item(str(p), "", tree.names[ours[p]], w) for p, w in zip(places, weights, strict=True)
        )
        coder = Coder("coder 1", "person", {str(p): tree.names[theirs[p]] for p in places})
        sample = Sample("passages", tree, tuple(items))
        whole, drawn = (
            coder_agreement(sample, [coder], weighted=weighted).comparisons[0].kappa
            for weighted in (True, False)
        )
        found.append([whole.value, drawn.value, whole.lower <= truth <= whole.upper])
    whole, drawn, held = np.mean(found, axis=0)
    assert whole == pytest.approx(truth, abs=0.015)
    assert drawn < truth - 0.1
    assert 0.92 <= held <= 0.99
