"""Which issue each passage of a text is on."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cuelag.arrays import Flags, Floats, Ints
from cuelag.documents import Document
from cuelag.issues import Issues
from cuelag.kernels import kernel
from cuelag.lexicon.matching import find_matches
from cuelag.text.sentences import sentence_runs
from cuelag.text.tokens import Tokens

_LEAST_WORDS, _MOST_WORDS = 25, 80
_COST_A_WORD = 0.02
"""A passage on an issue is expected to have one of its terms in every fifty words."""
_COST_OF_A_CHANGE = 0.7
"""Of taking an issue up, and of leaving it. One term of a word list just pays for both in a
sentence or two, and a passage goes on across about seventy words that have none."""


@dataclass(frozen=True)
class Subjects:
    """Texts cut where their issue changes. `bounds` has shape (passages + 1,), among the tokens.

    `issue` (passages,) indexes `Issues.labels`, whose last is for the passages on none.
    """

    bounds: Ints
    issue: Ints


def find_subjects(documents: Sequence[Document], tokens: Tokens, issues: Issues) -> Subjects:
    """The likeliest issue of each few sentences, given their terms and their neighbours."""
    terms, weights = issues.table
    found = find_matches(tokens, terms)
    runs = sentence_runs(documents, tokens, _LEAST_WORDS, _MOST_WORDS)
    opens = np.zeros(len(tokens.word) + 1, np.bool_)
    opens[tokens.bounds] = True
    opens = opens[runs]
    issue = _best_path(runs, opens, np.searchsorted(found.first, runs), found.cue, weights)
    changes = np.flatnonzero(opens[:-1] | (np.diff(issue, prepend=-1) != 0))
    return Subjects(np.append(runs[changes], runs[-1]), issue[changes])


@kernel
def _best_path(runs: Ints, opens: Flags, uses: Ints, term: Ints, weights: Floats) -> Ints:
    """Viterbi's algorithm. A run's `uses` index `term`, which indexes `weights` (terms, issues)."""
    count, none = len(runs) - 1, weights.shape[1]
    path, leader = np.empty((2, count), np.int16)
    stayed, score = np.empty((count, none + 1), np.bool_), np.zeros(none + 1)
    for run in range(count):
        if opens[run]:
            score[:none], score[none] = -np.inf, 0
        # An issue's score is kept as it would be after paying to leave it.
        leader[run] = best = score.argmax()
        top, cost = score[best], _COST_A_WORD * (runs[run + 1] - runs[run])
        for issue in range(none):
            stayed[run, issue] = score[issue] >= top - 2 * _COST_OF_A_CHANGE
            score[issue] = max(score[issue], top - 2 * _COST_OF_A_CHANGE) - cost
        stayed[run, none], score[none] = best == none, top
        for use in range(uses[run], uses[run + 1]):
            for issue in range(none):
                score[issue] += weights[term[use], issue]
        if opens[run + 1]:
            state, back = score.argmax(), run
            while True:
                path[back] = state
                if opens[back]:
                    break
                state, back = state if stayed[back, state] else leader[back], back - 1
    return path
