"""Growing ideologies from seeds, on invented texts whose themes are known."""

from dataclasses import replace

import numpy as np
import pytest

from cuelag import Document, Learner, RunSettings, Seeds, Tree, infer, learn
from cuelag.errors import InputError
from support import texts

TREE = Tree.from_nested({"left": ["green"], "right": ["libertarian", "nonsense"]})
THEMES = {
    "libertarian": (
        ["sound money", "asset forfeiture", "central planning", "victimless crimes"],
        ["voluntary exchange", "spontaneous order", "licensing boards"],
    ),
    "green": (
        ["carbon budget", "wetland loss", "solar farms", "ocean acidity"],
        ["coral reefs", "wind turbines", "soil erosion"],
    ),
}
UNRELATED = ["postal routes", "veterans clinics", "bridge repairs", "farm subsidies"]
SEEDS = Seeds({name: tuple(seeds) for name, (seeds, _) in THEMES.items()})


def passage(rng, side, theme=None, seeded=True):
    """About 200 words of a side, which may be on a theme."""
    extra = [rng.choice(UNRELATED)] * (rng.random() < 0.3)
    if theme:
        seeds, recruits = THEMES[theme]
        extra += [*recruits, *[rng.choice(seeds)] * seeded]
    asides = (f"{' '.join(rng.choice(texts.FILLER, 7))} {phrase}." for phrase in extra)
    return " ".join([texts.speech(rng, {side: 1}, 13), *asides, texts.speech(rng, {side: 1}, 12)])


@pytest.fixture(scope="module")
def references():
    rng, sides = np.random.default_rng(0), {"left": "green", "right": "libertarian"}
    return [
        Document(
            f"{side} {author} {number}",
            passage(rng, side, theme if number < 2 else None),
            {"ideology": side, "author": f"{side} {author}"},
        )
        for side, theme in sides.items()
        for author in range(24)
        for number in range(8)
    ]


@pytest.fixture(scope="module")
def learner(references):
    return Learner(references)


@pytest.fixture(scope="module")
def grown(learner):
    return learner.learn(TREE, Seeds({**SEEDS.phrases, "nonsense": tuple(UNRELATED)}))


def weights(lexicon, ideology):
    return {cue.phrase: cue.weights[ideology] for cue in lexicon.cues if ideology in cue.weights}


def shares(lexicon, side, theme):
    rng = np.random.default_rng(1)
    text = " ".join(passage(rng, side, theme, seeded=False) for _ in range(4))
    run = infer([Document("", text)], lexicon, RunSettings(max_sweeps=400))
    return dict(zip(run.states.names, run.groups[0].own_means, strict=True))


def test_seeds_recruit_their_theme_and_weigh_more_than_it(grown):
    for name, (seeds, recruits) in THEMES.items():
        found = weights(grown, name)
        assert min(found[seed] for seed in seeds) > max(found[phrase] for phrase in recruits)
        assert not set(found) & {*texts.NEUTRAL, *texts.PHRASES["left"], *texts.PHRASES["right"]}


def test_unrelated_seeds_fail_their_test_and_are_folded(grown):
    grades = {grade.ideology: grade for grade in grown.report.grades}
    assert grown.folded == {"nonsense": "right"}
    assert grades["nonsense"].auc < 0.6 < 0.95 < grades["libertarian"].auc
    assert (grades["libertarian"].passages, grades["libertarian"].units) == (48, 24)


def test_a_passage_with_no_seed_is_found_by_the_recruits(grown):
    assert shares(grown, "right", "libertarian")["libertarian"] > 0.7
    assert shares(grown, "right", None)["libertarian"] < 0.1


def test_a_subject_does_not_move_a_speaker_to_the_side_of_its_seeds(learner):
    rng = np.random.default_rng(2)
    both = [
        Document(str(n), passage(rng, "left", "libertarian", False), {"ideology": "left"})
        for n in range(48)
    ]
    found = shares(learn([*learner.documents, *both], TREE, seeds=SEEDS), "left", "libertarian")
    assert found["left"] > 0.7
    assert found["libertarian"] < 0.05


def test_a_seed_picks_passages_only_on_its_parents_side(learner):
    with pytest.raises(InputError, match=r"None of the 1 seeds occurs .* on its own side"):
        learner.learn(TREE, Seeds({"green": ("sound money",)}))


def test_decisions_change_the_cues_and_learning_again_reads_nothing(learner, grown, monkeypatch):
    monkeypatch.setattr("cuelag.learning.learn.prepare", None)
    monkeypatch.setattr("cuelag.learning.divisions.fit_sage", None)
    decided = replace(
        SEEDS, accepted={"green": ("town halls",)}, rejected={"green": ("coral reef",)}
    )
    again = learner.learn(TREE, decided)
    assert "coral reefs" in weights(grown, "green").keys() - weights(again, "green").keys()
    assert "town halls" in weights(again, "green")
    assert again.seeds == decided


def test_what_a_learner_keeps_never_changes_a_lexicon(learner, references):
    fewer = Seeds({name: phrases[1:] for name, phrases in SEEDS.phrases.items()})
    for seeds in (SEEDS, fewer, replace(fewer, rejected={"green": ("coral reef",)})):
        assert learner.learn(TREE, seeds) == learn(references, TREE, seeds=seeds)


def test_seeds_match_as_written_with_wildcards(references):
    def passages(seed):
        return (
            learn(references, Tree.flat("x"), seeds=Seeds({"x": (seed,)})).report.grades[0].passages
        )

    assert passages("solar farm*") == sum("solar farms" in d.text for d in references)
    with pytest.raises(InputError, match="Seeds match as written"):
        passages("solar farm")


def test_one_concept_is_grown_with_no_labels(references):
    unlabelled = [replace(d, metadata={}) for d in references]
    lexicon = learn(unlabelled, seeds=Seeds({"green": SEEDS.phrases["green"]}))
    assert lexicon.tree.names == ("background", "green")
    rng = np.random.default_rng(0)
    speeches = [
        Document(
            str(some),
            " ".join(passage(rng, "left", "green" if n < some else None) for n in range(12)),
        )
        for some in (0, 4, 12)
    ]
    run = infer(speeches, lexicon, RunSettings(by=("id",), max_sweeps=400))
    assert [group.own_means[1] for group in run.groups] == pytest.approx([0, 1 / 3, 1], abs=0.15)


def test_with_no_labels_a_parent_takes_the_cues_of_a_folded_ideology(references):
    unlabelled = [replace(d, metadata={}) for d in references]
    seeds = Seeds({"green": SEEDS.phrases["green"], "nonsense": tuple(UNRELATED)})
    lexicon = learn(unlabelled, TREE, seeds=seeds)
    assert lexicon.folded["nonsense"] == "right"
    assert set(UNRELATED) <= weights(lexicon, "right").keys()


@pytest.mark.parametrize(
    ("phrases", "cause"),
    [
        ({"green": ()}, "no seeds"),
        ({"green": ("*",)}, "can never match"),
        ({"blue": ("solar farms",)}, "not in the tree"),
    ],
)
def test_bad_seeds_are_named(learner, phrases, cause):
    with pytest.raises(InputError, match=cause):
        learner.learn(TREE, Seeds(phrases))
