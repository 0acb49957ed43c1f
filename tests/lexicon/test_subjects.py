from itertools import pairwise, product

import numpy as np
import pytest

from cuelag import Document, TextSettings, load_issues
from cuelag.errors import InputError
from cuelag.lexicon import subjects
from cuelag.lexicon.formats.issues import read_issues
from cuelag.readers import Source
from cuelag.text.sentences import sentence_runs
from cuelag.text.tokens import tokenise
from support import texts

PLAIN = "We met on a fine day and spoke of many things that none of us had thought about at all. "


def passages(issues, *bodies):
    documents = [Document(str(at), text) for at, text in enumerate(bodies)]
    tokens = tokenise(documents, TextSettings())
    found = subjects.find_subjects(documents, tokens, issues)
    return list(zip([issues.labels[at] for at in found.issue], np.diff(found.bounds), strict=True))


def test_the_path_is_the_best_of_all_paths():
    rng = np.random.default_rng(0)
    for _ in range(40):
        runs = np.cumsum([0, *rng.integers(5, 80, 6)])
        uses = np.cumsum([0, *rng.integers(0, 3, 6)])
        term, weights = rng.integers(0, 4, uses[-1]), rng.random((4, 2)) * 2
        gains = [weights[term[a:b]].sum(axis=0) for a, b in pairwise(uses)]
        gains = np.pad(gains - subjects._COST_A_WORD * np.diff(runs)[:, None], ((0, 0), (0, 1)))

        def score(path, gains=gains):
            taken_up = sum(b != 2 and a != b for a, b in pairwise([2, *path]))
            return gains[range(6), list(path)].sum() - 2 * subjects._COST_OF_A_CHANGE * taken_up

        opens = np.array([True, *[False] * 5, True])
        found = subjects._best_path(runs, opens, uses, term, weights)
        assert score(found) == pytest.approx(max(map(score, product(range(3), repeat=6))))


def test_the_shipped_issues_find_a_subject_whatever_is_said_of_it():
    for_it = "Dreamers deserve a path to citizenship.\n\n"
    against = "Secure the border, and end the amnesty.\n\n"
    found = passages(load_issues("us"), for_it + PLAIN * 10, "", against + "Repeal the death tax.")
    assert found == [("immigration", 6), ("(other)", 200), ("immigration", 7), ("taxes", 4)]


def test_a_passage_goes_on_across_a_short_gap_and_never_into_the_next_text():
    issues, marked = load_issues("us"), "Our schools need teachers.\n\n"
    assert passages(issues, marked + PLAIN + "\n\n" + marked) == [("education", 28)]
    assert passages(issues, marked, PLAIN, marked) == [
        ("education", 4),
        ("(other)", 20),
        ("education", 4),
    ]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("One two. Three four! “Five six.” Seven", [2, 2, 2, 1]),
        ("Mr. Doe of the U.S. Senate spoke.Then he left.", [7, 3]),
        ("word " * 25, [10, 10, 5]),
    ],
)
def test_sentences(text, words):
    documents = [Document("", text)]
    runs = sentence_runs(documents, tokenise(documents, TextSettings()), 1, 10)
    assert np.diff(runs).tolist() == words


def test_a_dictionary_means_the_same_in_any_units_and_any_format():
    files = {
        "a.yml": "Farms: [harvest]\nArmy: [soldiers]",
        "b.csv": "term,ideology,weight\nharvest,Farms,0.1\nsoldiers,Army,40\nrifle,Farms,-1",
    }
    one, other = (read_issues(Source.of(*file), "en")[0] for file in files.items())
    assert one.terms == other.terms
    assert list(load_issues(texts.word_list()).terms) == ["left", "right", "far-right"]
    with pytest.raises(InputError, match="No issue may be called"):
        read_issues(Source.of("c.yml", "(other): [thing]"), "en")
    with pytest.raises(InputError, match="no issues file"):
        load_issues("uk")
