import numpy as np
import pytest

from cuelag import Document, find_cues
from cuelag.analysis.checks import baselines
from cuelag.analysis.checks.rivals import own_words
from support import texts

# Table 1 of Laver, Benoit and Garry (2003): each text has these counts of 17 neighbouring words.
COUNTS = [2, 3, 10, 22, 45, 78, 115, 146, 158, 146, 115, 78, 45, 22, 10, 3, 2]


def bell(first_word):
    return " ".join(f"w{first_word + at} " * count for at, count in enumerate(COUNTS))


def test_wordscores_gives_the_published_example():
    references = [bell(5 * at) for at in range(5)]
    model = baselines.Wordscores(references, [-1.5, -0.75, 0, 0.75, 1.5], min_documents=1)
    virgin, first_word, unknown = model.score([bell(7), "w0", "nothing known"])
    assert virgin == pytest.approx(-0.45, abs=0.005)
    assert (first_word, unknown) == pytest.approx((-1.5, 0))


def test_wordscores_pools_a_places_texts_and_ignores_what_it_is_told_to():
    references = ["aa aa bb", "aa tory tory", "bb bb cc tory"]
    model = baselines.Wordscores(references, [-1, -1, 1], 1, ignored=["tory"])
    # On the left, bb is 1 word in 4, and on the right 2 in 3.
    assert model.score(["bb tory"]) == pytest.approx([(2 / 3 - 1 / 4) / (2 / 3 + 1 / 4)])


def test_the_classifier_reads_a_mixed_text_window_by_window():
    rng = np.random.default_rng(0)
    sides = ["left", "right"] * 10
    model = baselines.Classifier(
        [texts.speech(rng, {side: 1}, 120) for side in sides], [s == "right" for s in sides], True
    )
    parts = [baselines.windows(texts.speech(rng, {s: 1}, 80))[0] for s in ("left", "right", "left")]
    scores, words = model.score_windows([" ".join([*parts, "tax relief"])])
    assert (scores > 0.5).tolist() == [False, True, False, True]
    assert words.tolist() == [330, 330, 330, 2]


def test_counting_cues():
    said = ["tax relief, gold standard, free market and civil rights", "civil rights", "nothing"]
    found = find_cues([Document("", text) for text in said], lexicon := texts.word_list())
    counts = baselines.cue_counts(lexicon, found)
    assert baselines.last_pole_part(lexicon, counts).tolist() == [0.75, 0, 0.5]


def test_baselines_read_only_the_speakers_words():
    document = Document("", "one (APPLAUSE) two Q: why? three", left_out=((19, 26), (4, 14)))
    assert own_words(document).split() == ["one", "two", "three"]
