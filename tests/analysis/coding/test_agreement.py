"""The coefficients against NLTK's and scikit-learn's, and the intervals against the truth."""

import numpy as np
import pytest
from nltk.metrics.agreement import AnnotationTask
from sklearn.metrics import accuracy_score, cohen_kappa_score, confusion_matrix

from cuelag import Tree
from cuelag.analysis.coding import wording
from cuelag.analysis.coding.agreement import coder_agreement, differing
from cuelag.analysis.coding.model import Coder, Item, Sample
from cuelag.errors import InputError

TREE = Tree.from_nested({"left": ["green", "labour"], "right": ["market"]})
SIDES = {"green": "left", "labour": "left", "market": "right"}
WEIGHTS = dict(zip(TREE.names, [9, 4, 1, 2, 6, 1], strict=True))


def sample_of(answers, weights=WEIGHTS):
    items = (Item(f"p-{at}", "", x, weights[x]) for at, x in enumerate(answers))
    return Sample("passages", TREE, tuple(items))


def noisy(sample, name, seed, kind="person", done=1.0, unsure=0.0):
    rng = np.random.default_rng(seed)
    labels = {
        item.id: item.answer if rng.random() < 0.6 else str(rng.choice(TREE.names))
        for item in sample.items
        if rng.random() < done
    }
    return Coder(name, kind, labels | {id: "cannot tell" for id in labels if rng.random() < unsure})


def found(result, first, second):
    (match,) = (c for c in result.comparisons if (c.first, c.second) == (first, second))
    return match


def nltk_alpha(coders, level="fine", copies=lambda id: 1):
    counts_as = SIDES if level == "sides" else {}
    rows = [
        (coder.name, f"{id} {copy}", counts_as.get(label, label))
        for coder in coders
        for id, label in coder.labels.items()
        for copy in range(copies(id))
        if label != "cannot tell"
    ]
    return AnnotationTask(rows).alpha()


@pytest.fixture(scope="module")
def sample():
    return sample_of(np.random.default_rng(0).choice(TREE.names, 120).tolist())


@pytest.mark.parametrize("level", ["sides", "fine"])
@pytest.mark.parametrize("weighted", [False, True])
def test_kappa_per_cent_and_the_table_are_scikit_learns(sample, level, weighted):
    coders = [noisy(sample, "coder 1", 1, unsure=0.1), noisy(sample, "coder 2", 2)]
    ours = Coder("cuelag", "model", {item.id: item.answer for item in sample.items})
    result = coder_agreement(sample, coders, level, weighted)
    counts_as = SIDES if level == "sides" else {}
    told = [item for item in sample.items if coders[0].labels[item.id] != "cannot tell"]
    weight = {"sample_weight": [item.weight if weighted else 1 for item in told]}
    for other in (ours, coders[1]):
        pair = [[c.labels[item.id] for item in told] for c in (coders[0], other)]
        pair = [[counts_as.get(label, label) for label in labels] for labels in pair]
        comparison = found(result, "coder 1", other.name)
        assert comparison.passages == len(told) < 120
        assert comparison.kappa.value == pytest.approx(cohen_kappa_score(*pair, **weight), abs=1e-6)
        assert comparison.agreement.value == pytest.approx(
            accuracy_score(*pair, **weight), abs=1e-6
        )
        table = confusion_matrix(*pair, labels=result.labels, normalize="all", **weight)
        np.testing.assert_allclose(comparison.table, table, atol=1e-6)
    assert found(result, "2 people", None).kappa == found(result, "coder 1", "coder 2").kappa


@pytest.mark.parametrize("level", ["sides", "fine"])
@pytest.mark.parametrize("count", [2, 3, 5])
def test_alpha_is_nltks_with_labels_missing(sample, level, count):
    coders = [noisy(sample, f"coder {n}", n, done=0.7, unsure=0.1) for n in range(count)]
    among = found(coder_agreement(sample, coders, level, False), f"{count} people", None)
    assert among.alpha.value == pytest.approx(nltk_alpha(coders, level), abs=1e-6)
    assert among.alpha.lower < among.alpha.value < among.alpha.upper
    assert (among.kappa is None) == (count > 2)


def test_weighted_alpha_is_nltks_on_copies_of_the_passages(sample):
    coders = [noisy(sample, f"coder {n}", n) for n in range(3)]
    copies = {item.id: item.weight for item in sample.items}
    among = found(coder_agreement(sample, coders, "fine"), "3 people", None)
    # The copies are no new evidence, so our correction for size counts the labels really given.
    given, copied = 3 * len(copies), 3 * sum(copies.values())
    disagreement = (1 - nltk_alpha(coders, copies=copies.get)) * (1 - 1 / given) / (1 - 1 / copied)
    assert among.alpha.value == pytest.approx(1 - disagreement, abs=1e-6)


def test_the_panels_agreement_with_cuelag_is_its_coders_mean(sample):
    coders = [noisy(sample, f"coder {n}", n) for n in range(3)]
    result = coder_agreement(sample, coders)
    each = [found(result, coder.name, "cuelag").agreement.value for coder in coders]
    assert found(result, "3 people", "cuelag").agreement.value == pytest.approx(np.mean(each), 1e-5)


def test_a_models_labels_change_no_figure_of_the_peoples(sample):
    people = [noisy(sample, "coder 1", 1), noisy(sample, "coder 2", 2)]
    alone = coder_agreement(sample, people).comparisons
    mixed = coder_agreement(sample, [noisy(sample, "tool", 3, "model"), *people])
    assert tuple(c for c in mixed.comparisons if not c.model_labelled) == alone
    for each in mixed.comparisons:
        assert each.model_labelled == ("model-labelled" in wording.compared(each))
    assert sum(each.model_labelled for each in mixed.comparisons) == 4


def test_a_half_coded_sample_still_stands_for_the_run():
    sample = sample_of(["left"] * 20 + ["right"] * 20, {"left": 9, "right": 1})
    labels = {item.id: "left" for item in sample.items[15:]}
    result = coder_agreement(sample, [Coder("coder 1", "person", labels)])
    assert found(result, "1 person", "cuelag").agreement.value == 0.9
    rights = Coder("coder 1", "person", {item.id: "left" for item in sample.items[20:]})
    partial = coder_agreement(sample, [rights])
    assert "stand for only 10% of the run" in " ".join(wording.agreement_cautions(partial))
    assert "rest on 20 of the passages" in wording.agreement_cautions(partial)[0]
    assert partial.comparisons[0].agreement.lower is None
    assert "the run's" not in wording.agreement_findings(partial)[0]


def test_what_cannot_be_estimated_is_left_empty():
    sample = sample_of(["left"] * 40)

    def against_cuelag(label):
        coder = Coder("coder 1", "person", {item.id: label for item in sample.items})
        return coder_agreement(sample, [coder]).comparisons[0]

    same, unsure = against_cuelag("Left"), against_cuelag("?")
    assert (same.agreement.value, same.agreement.lower, same.kappa, same.alpha) == (1, *[None] * 3)
    assert (unsure.passages, unsure.cannot_tell, unsure.agreement) == (0, 1, None)
    assert coder_agreement(sample, [Coder("coder 1", "person")]).comparisons == ()
    with pytest.raises(InputError, match="'lfet' is not a label"):
        against_cuelag("lfet")


def test_the_passages_where_most_differ_come_first():
    sample = sample_of(["left", "green", "right", "right"])
    given = (["left", "labour", "left", "left"], ["left", "green", "cannot tell", "none"])
    coders = [
        Coder(f"coder {n}", "person", {f"p-{at}": x for at, x in enumerate(labels)})
        for n, labels in enumerate(given)
    ]
    assert [item.id for item in differing(sample, coders)] == ["p-3", "p-2"]
    assert [item.id for item in differing(sample, coders, "fine")] == ["p-3", "p-1", "p-2"]
