"""Which terms can become cues."""

from collections import Counter

import numpy as np
import pytest
from scipy import sparse

from cuelag import Document, LearnSettings
from cuelag.learning.copies import COPY_WORDS
from cuelag.learning.references import prepare
from cuelag.learning.terms import find_candidates, paper_candidates
from cuelag.lexicon.matching import find_matches
from cuelag.progress import silent
from support import texts


def read(sentences, language="en", **settings):
    """Twelve authors in six sources. `sentences` gives each author's opening and middle."""
    rng, documents = np.random.default_rng(0), []
    for author in range(12):
        opening, middle = sentences(author)
        parts = [texts.speech(rng, {"left": 1}, 20) for _ in range(2)]
        text = f"{opening} {parts[0]} {middle} {parts[1]}"
        documents.append(Document("", text, {"author": f"a{author}", "source": str(author // 2)}))
    return prepare(documents, LearnSettings(**settings), language, silent)


def terms(middle, **settings):
    return set(find_candidates(read(lambda _: ("", middle), **settings)).names)


def test_a_phrase_may_hold_a_stop_word_and_a_single_word_must_be_political():
    found = terms("the war on terror, deregulation, know.")
    assert {"war_on_terror", "deregul"} <= found
    assert not {"war_on", "on_terror", "know"} & found


def test_names_are_no_cues_unless_they_are_kept():
    text, names = "the Tories, White Plains, Ohio farmers", {"tori", "white_plain", "ohio_farmer"}
    assert not names & terms(text)
    assert "farmer" in terms(text)
    assert names <= terms(text, keep_names=True)


def test_texts_in_capitals_have_no_names():
    documents = [Document("", d.text.upper(), d.metadata) for d in texts.references(2)]
    assert (
        "minimum_wage" in find_candidates(prepare(documents, LearnSettings(), "en", silent)).names
    )


def test_german_nouns_are_not_taken_for_names():
    found = terms("die Vermögensteuer, sagt Scholz, die SPD", language="de")
    assert "vermogensteu" in found
    assert not {"scholz", "spd"} & found


def test_page_furniture_and_one_sources_style_are_no_cues():
    def sentences(author):
        return "click here, subscribers.", "deregulation, " + "syndication" * (author < 2)

    found = set(find_candidates(read(sentences)).names)
    assert "deregul" in found
    assert not {"subscrib", "syndic"} & found


def test_copied_words_are_those_of_a_run_that_came_before():
    rng = np.random.default_rng(0)
    text = " ".join(rng.choice(["tax", "war"], 400))
    references = prepare([Document("", text)], LearnSettings(), "en", silent)
    words, seen, expected = text.split(), set(), np.zeros(400, bool)
    for at in range(400 - COPY_WORDS + 1):
        expected[at : at + COPY_WORDS] |= (run := tuple(words[at : at + COPY_WORDS])) in seen
        seen.add(run)
    assert references.copied.tolist() == expected.tolist()


def test_a_joint_statement_has_one_author():
    assert "deregul" not in terms("We, the undersigned, demand deregulation of every last port.")


def test_the_papers_terms_are_counted_as_by_hand():
    documents = texts.references(2)
    found = paper_candidates(prepare(documents, LearnSettings(), "en", silent), (2, 3))
    uses = Counter(found.phrases(found.term))
    assert uses["tax relief"] == sum(d.text.count("tax relief") for d in documents)
    assert len(uses) == sum(map(len, [texts.NEUTRAL, *texts.PHRASES.values()]))


@pytest.mark.parametrize("seed", range(3))
def test_learning_sees_the_matches_that_a_run_would(seed):
    references = prepare(texts.references(2), LearnSettings(), "en", silent)
    found = find_candidates(references)
    chosen = np.flatnonzero(np.random.default_rng(seed).random(len(found)) < 0.6)
    names = [found.names[term] for term in chosen]
    matches = find_matches(references.tokens, names, references.masked | references.copied)
    starts = np.searchsorted(matches.first, references.passages.bounds)
    expected = sparse.csr_array((np.ones(len(matches.cue)), matches.cue, starts)).toarray() > 0
    assert (found.matched(chosen).toarray()[:, : expected.shape[1]] == expected).all()
