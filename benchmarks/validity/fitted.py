"""The product's baselines, fitted to the tests' corpora. Each score rises towards the right."""

import numpy as np

from benchmarks.corpora import branch
from cuelag import Document, find_cues
from cuelag.analysis.checks import baselines

# About where each branch's legislators lie on DW-NOMINATE.
PLACES = {"left": -0.35, "center": 0, "right": 0.42}


def right_part(lexicon, texts):
    """The right's part of each text's cues of the left and right."""
    found = find_cues([Document("", text) for text in texts], lexicon)
    return baselines.last_pole_part(lexicon, baselines.cue_counts(lexicon, found))


def wordscores(training):
    return baselines.Wordscores([d.text for d in training], [PLACES[branch(d)] for d in training])


def classifier(training, on_windows, **options):
    sided = [d for d in training if branch(d) != "center"]
    right = [branch(d) == "right" for d in sided]
    return baselines.Classifier([d.text for d in sided], right, on_windows, **options)


def left_rate(model, texts):
    """The fraction of the words that lie in windows classified as left."""
    scores, words = model.score_windows(texts)
    return np.average(scores < 0.5, weights=words)


def error_rates(model, pool):
    """The rates of "left" in truly left and truly right test passages, which flatters it."""
    return [left_rate(model, [p.text for p in pool if p.left == left]) for left in (True, False)]
