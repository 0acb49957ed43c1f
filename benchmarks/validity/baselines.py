"""What a researcher would use instead. Each gives a score that rises towards the right."""

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.linear_model import LogisticRegression

from benchmarks.corpora import branch
from cuelag import Document, find_cues

# About where each branch's legislators lie on DW-NOMINATE.
PLACES = {"left": -0.35, "center": 0, "right": 0.42}
WINDOW_WORDS = 330


def right_part(lexicon, texts):
    """The right's part of each text's cues of the left and right."""
    sides = lexicon.tree.subtrees[list(lexicon.tree.poles)]
    sides = sides[:, [lexicon.tree.index(cue.ideology) for cue in lexicon.cues]]
    found = find_cues([Document("", text) for text in texts], lexicon)
    left, right = np.transpose([sides[:, sequence.cue].sum(axis=1) for sequence in found])
    return right / (left + right)


class Wordscores:
    """Laver, Benoit and Garry (2003), with each branch's texts as one reference at its place."""

    def __init__(self, training):
        labels = sorted(set(map(branch, training)))
        self.words = CountVectorizer(min_df=5)
        counts = self.words.fit_transform(d.text for d in training)
        member = np.array([[branch(d) == label for d in training] for label in labels])
        rates = member @ counts
        rates = rates / rates.sum(axis=1, keepdims=True)
        self.scores = np.array([PLACES[label] for label in labels]) @ (rates / rates.sum(axis=0))

    def score(self, texts):
        counts = self.words.transform(texts)
        return counts @ self.scores / counts.sum(axis=1).A1


def windows(text):
    words = text.split()
    return [words[at : at + WINDOW_WORDS] for at in range(0, len(words), WINDOW_WORDS)]


class Classifier:
    """Logistic regression on sublinear TF-IDF of words and pairs of words.

    It is trained on what it will be asked about: whole documents, or windows of them.
    """

    def __init__(self, training, on_windows, min_documents=5):
        texts, right = [], []
        for document in (d for d in training if branch(d) != "center"):
            parts = list(map(" ".join, windows(document.text))) if on_windows else [document.text]
            texts += parts
            right += [branch(document) == "right"] * len(parts)
        self.words = TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True, min_df=min_documents)
        self.model = LogisticRegression(C=10, max_iter=500, class_weight="balanced")
        self.model.fit(self.words.fit_transform(texts), right)

    def score(self, texts):
        return self.model.predict_proba(self.words.transform(texts))[:, 1]

    def left_rate(self, texts):
        """The fraction of the words that lie in windows classified as left."""
        parts = [part for text in texts for part in windows(text)]
        return np.average(self.score(map(" ".join, parts)) < 0.5, weights=list(map(len, parts)))

    def error_rates(self, pool):
        """The rates of "left" in truly left and truly right test passages, which flatters it."""
        return [self.left_rate([p.text for p in pool if p.left == left]) for left in (True, False)]
