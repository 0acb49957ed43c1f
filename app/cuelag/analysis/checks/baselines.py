"""What a researcher would use instead. The benchmarks and `validate` both take them from here.

scikit-learn is slow to import, so it is imported where a model is fitted.
"""

from collections.abc import Collection, Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from cuelag.arrays import Floats, Ints
from cuelag.lexicon.model import Lexicon
from cuelag.results import CueSequence

WINDOW_WORDS = 330
"""About one stretch of the default model."""
MIN_DOCUMENTS = 5
"""A term must occur in this many of the texts that a model is fitted to."""


def cue_counts(lexicon: Lexicon, sequences: Iterable[CueSequence]) -> Ints:
    """Shape (documents, nodes): the uses of the cues of each ideology, with all below it."""
    tree = lexicon.tree
    nodes = {name: node for node, name in enumerate(tree.names)}
    node = np.array([nodes[cue.ideology] for cue in lexicon.cues])
    own = [np.bincount(node[sequence.cue], minlength=len(tree)) for sequence in sequences]
    return np.array(own) @ tree.subtrees.T


def last_pole_part(lexicon: Lexicon, counts: Ints) -> Floats:
    """The last pole's part of the two poles' `cue_counts`. With none of either, it is a half."""
    poles = [lexicon.tree.index(lexicon.states.names[p]) for p in lexicon.states.poles or ()]
    low, high = counts[:, poles].T
    return np.where(low + high > 0, high / np.maximum(low + high, 1), 0.5)


class Wordscores:
    """Laver, Benoit and Garry (2003). The texts that share a place are one reference."""

    def __init__(
        self,
        texts: Sequence[str],
        places: ArrayLike,
        min_documents: int = MIN_DOCUMENTS,
        ignored: Collection[str] = (),
    ) -> None:
        from sklearn.feature_extraction.text import CountVectorizer

        distinct = np.unique(places)
        self._words = CountVectorizer(min_df=min_documents, stop_words=list(ignored))
        rates = (distinct[:, None] == np.asarray(places)) @ self._words.fit_transform(texts)
        rates = rates / np.maximum(rates.sum(axis=1, keepdims=True), 1)
        self._scores = distinct @ (rates / rates.sum(axis=0))

    def score(self, texts: Iterable[str]) -> Floats:
        """The mean score of each text's words. With none that is known, that of all the words."""
        counts = self._words.transform(texts)
        known = np.asarray(counts.sum(axis=1)).ravel()
        scores = counts @ self._scores / np.maximum(known, 1)
        return np.where(known > 0, scores, self._scores.mean())


def windows(text: str) -> list[str]:
    """A text in pieces of `WINDOW_WORDS`, and the rest."""
    words = text.split()
    return [" ".join(words[at : at + WINDOW_WORDS]) for at in range(0, len(words), WINDOW_WORDS)]


class Classifier:
    """Logistic regression on sublinear TF-IDF of words and pairs of words, with balanced classes.

    It is fitted to what it will be asked about: whole texts, or `windows` of them.
    """

    def __init__(
        self,
        texts: Sequence[str],
        positive: Sequence[bool],
        on_windows: bool = False,
        min_documents: int = MIN_DOCUMENTS,
        ignored: Collection[str] = (),
    ) -> None:
        from sklearn.feature_extraction.text import TfidfVectorizer
        from sklearn.linear_model import LogisticRegression

        pieces = [windows(text) if on_windows else [text] for text in texts]
        self._words = TfidfVectorizer(
            ngram_range=(1, 2), sublinear_tf=True, min_df=min_documents, stop_words=list(ignored)
        )
        features = self._words.fit_transform(piece for some in pieces for piece in some)
        self._model: Any = LogisticRegression(C=10, max_iter=500, class_weight="balanced")
        self._model.fit(features, np.repeat(positive, list(map(len, pieces))))

    def score(self, texts: Iterable[str]) -> Floats:
        """The chance that each text, taken whole, is positive."""
        return self._model.predict_proba(self._words.transform(texts))[:, 1]

    def score_windows(self, texts: Iterable[str]) -> tuple[Floats, Ints]:
        """The `score` of every window of these texts, and its number of words."""
        pieces = [piece for text in texts for piece in windows(text)] or [""]
        return self.score(pieces), np.array([piece.count(" ") + 1 for piece in pieces])
