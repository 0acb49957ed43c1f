"""Lists of cues, and their score against every possible shuffle."""

from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest

from cuelag import Lexicon, Seeds, TextSettings, Tree
from cuelag.analysis.coding.matching import cue_lists, score_matches
from cuelag.analysis.coding.model import Coder, Item, Sample
from cuelag.analysis.coding.settings import ListSettings
from cuelag.analysis.coding.wording import matching_cautions
from cuelag.errors import InputError
from cuelag.lexicon.model import Cue
from cuelag.lexicon.terms import typed_terms
from support import texts

TREE = Tree.from_nested({"left": ["green", "labour"], "right": ["market", "nation"]})
NAMES = TREE.names[1:]
SIDE = dict(zip(NAMES, ["left"] * 3 + ["right"] * 3, strict=True))
LISTS = Sample("cues", TREE, tuple(Item(name, "", name) for name in NAMES))


def judge(name, *answers, kind="person"):
    return Coder(name, kind, dict(zip(NAMES, answers, strict=False)))


def test_a_list_has_its_ideologys_strongest_learned_cues():
    weights = {
        "left": {"civil rights": 1, "leftists": 9, "fair pay": 9, "unions": 3, "equality": 2},
        "right": {"taxes": 1, "far right": 9, "borders": 3, "duty": 2, "thrift": 4},
        "libertarian": {"libertarians": 9, "liberty": 2, "property": 1, "choice": 1},
        "center": {"deal": 1},
    }
    cues = tuple(
        Cue(typed_terms([phrase], TextSettings())[0], phrase, {name: weight})
        for name, phrases in weights.items()
        for phrase, weight in phrases.items()
    )
    lexicon = Lexicon(Tree.flat(weights), cues, seeds=Seeds({"left": ("fair pay",)}))
    sample = cue_lists(lexicon, ListSettings(cues=3))
    assert {item.answer: item.text.splitlines() for item in sample.items} == {
        "left": ["civil rights", "equality", "unions"],
        "right": ["borders", "duty", "thrift"],
        "libertarian": ["choice", "liberty", "property"],
    }
    assert "center" not in sample.choices
    assert "no list for center" in sample.notes[-1]
    with pytest.raises(InputError, match="two ideologies"):
        cue_lists(replace(lexicon, cues=cues[:5]))


def test_the_order_of_the_lists_does_not_follow_the_tree():
    firsts = {cue_lists(texts.word_list(), ListSettings(seed=n)).items[0].answer for n in range(20)}
    assert firsts == {"left", "right", "far-right"}


def test_chance_and_p_are_those_of_all_the_shuffles():
    judges = [
        judge("judge 1", "left", "labour", "green", "right", "market", "left"),
        judge("judge 2", "green", "green", "cannot tell", "right"),
    ]
    pooled = score_matches(LISTS, judges)[0]
    answers = [(NAMES.index(id), x) for each in judges for id, x in each.labels.items()]
    shuffles = list(permutations(NAMES))
    within = [s for s in shuffles if [SIDE[x] for x in s] == list(SIDE.values())]
    for score, orders, counts_as in (
        (pooled.exact, shuffles, {}),
        (pooled.side, shuffles, SIDE),
        (pooled.within_sides, within, {}),
    ):
        shares = np.array(
            [
                np.mean([counts_as.get(s[at], s[at]) == counts_as.get(x, x) for at, x in answers])
                for s in orders
            ]
        )
        assert (score.share, score.chance) == pytest.approx((shares[0], shares.mean()), abs=1e-6)
        assert score.p == pytest.approx((shares >= shares[0] - 1e-9).mean(), abs=0.01)
    assert (pooled.exact.share, pooled.answers, pooled.cannot_tell) == (0.5, 10, 1)
    assert pooled.opposite == 1


def test_an_unfinished_judge_is_pointed_out():
    for answers, cautions in ((NAMES, 0), (NAMES[:2], 1)):
        scores = score_matches(LISTS, [judge("judge 1", *answers)])
        assert len(matching_cautions(LISTS, scores)) == cautions


def test_a_model_is_scored_apart():
    scores = score_matches(LISTS, [judge("tool", *NAMES, kind="model"), judge("judge 1", "green")])
    assert [(each.judges, each.exact.share) for each in scores] == [
        ("1 person", 0),
        ("1 model (model-labelled)", 1),
        ("tool (model-labelled)", 1),
        ("judge 1", 0),
    ]
