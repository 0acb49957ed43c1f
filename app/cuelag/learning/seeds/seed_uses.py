"""Where seeds and their recruits occur in the references, for someone who is choosing them."""

from dataclasses import dataclass, replace

import numpy as np

from cuelag.arrays import Ints
from cuelag.learning.cues import grow
from cuelag.learning.labels import Labels
from cuelag.learning.learn import Learner
from cuelag.learning.seeds import seeding
from cuelag.lexicon.masking import phrase_terms
from cuelag.lexicon.model import Lexicon
from cuelag.lexicon.seeds import Seeds
from cuelag.settings import TextSettings

SEED_EXAMPLES, RECRUIT_EXAMPLES = 20, 6
"""Enough passages to judge a phrase by. Each is by another author, while there are any."""


@dataclass(frozen=True)
class Example:
    """A use of a phrase: the index of its document, and its characters there."""

    document: int
    start: int
    end: int
    on_side: bool


@dataclass(frozen=True)
class PhraseUses:
    """How often a phrase is used, and by how many `authors`. Copied text is not counted.

    `own_side` counts the uses in documents of the ideology's nearest labelled ancestor, or is None
    if it has none. A recruit has a `weight`: the log of how much likelier it makes its ideology.
    """

    ideology: str
    phrase: str
    uses: int
    authors: int
    own_side: int | None
    examples: tuple[Example, ...]
    weight: float | None = None


def seed_uses(learner: Learner, labels: Labels, seeds: Seeds) -> list[PhraseUses]:
    """Each seed's uses, in the order of the seeds. `labels` are from `Learner.labels`."""
    found = seeding.find_seeds(learner.read(), learner.short_passages, labels, seeds.phrases)
    tally = _Tally(learner, labels, found.seed, found.first, found.last)
    return [
        tally.of(seed, node, phrase, SEED_EXAMPLES)
        for seed, (node, phrase) in enumerate(zip(found.node.tolist(), found.phrase, strict=True))
    ]


def recruit_uses(
    learner: Learner, labels: Labels, seeds: Seeds, lexicon: Lexicon
) -> list[PhraseUses]:
    """What the seeds of a `lexicon` recruit, the strong and common first.

    That is before any decision on them, and before any ideology is folded.
    """
    found = learner.seeding(labels, seeds)
    candidates = found.candidates
    grown = grow(found, Seeds(seeds.phrases), {cue.term: dict(cue.weights) for cue in lexicon.cues})
    typed = {*grown.phrases, *grown.stems.values()}
    wanted = np.array([name in grown.table and name not in typed for name in candidates.names])
    if not wanted.any():
        return []
    terms, used = np.flatnonzero(wanted), wanted[candidates.term]
    term, first = candidates.term[used], candidates.token[used]
    tally = _Tally(learner, labels, term, first, first + candidates.length[term])
    names = [candidates.names[each] for each in terms]
    phrases = _naming(names, candidates.phrases(terms), lexicon.text)
    recruits = [
        replace(tally.of(at, labels.tree.index(ideology), phrase, RECRUIT_EXAMPLES), weight=weight)
        for at, name, phrase in zip(terms.tolist(), names, phrases, strict=True)
        for ideology, weight in grown.table[name].items()
    ]
    return sorted(recruits, key=lambda each: -(each.weight or 0) * each.authors**0.5)


def _naming(terms: list[str], phrases: list[str], text: TextSettings) -> list[str]:
    """For each term, a phrase that a decision reads back as that term."""

    def with_placeholders(term: str, phrase: str) -> str:
        parts, words = term.split("_"), phrase.split()
        if len(parts) != len(words):
            words = parts
        return " ".join(p if p[0] == "<" else w for p, w in zip(parts, words, strict=True))

    return [
        phrase if read == term else with_placeholders(term, phrase)
        for term, phrase, read in zip(terms, phrases, phrase_terms(phrases, text), strict=True)
    ]


class _Tally:
    """The uses of several phrases. `key`, `first` and `last` have shape (uses,)."""

    def __init__(
        self, learner: Learner, labels: Labels, key: Ints, first: Ints, last: Ints
    ) -> None:
        self._references, self._labels = learner.read(), labels
        self._sides = seeding.sides(labels)
        document = np.searchsorted(self._references.tokens.bounds, first, "right") - 1
        # Shuffled, so that the examples are a fair sample, and not the corpus's first.
        order = np.random.default_rng(0).permutation(np.flatnonzero(labels.node[document] >= 0))
        order = order[np.argsort(key[order], kind="stable")]
        self._key, self._first, self._last = key[order], first[order], last[order]
        self._document = document[order]

    def of(self, key: int, node: int, phrase: str, examples: int) -> PhraseUses:
        """The uses with this key, as those of a phrase of the ideology `node`."""
        start, end = np.searchsorted(self._key, np.array([key, key + 1], self._key.dtype))
        document, tokens = self._document[start:end], self._references.tokens
        on_side = self._sides[node, self._labels.node[document]]
        firsts = np.sort(np.unique(self._references.owner[document], return_index=True)[1])
        chosen = [*dict.fromkeys([*firsts[:examples].tolist(), *range(end - start)[:examples]])]
        shown = tuple(
            Example(
                int(document[at]),
                int(tokens.start[self._first[start + at]]),
                int(tokens.end[self._last[start + at] - 1]),
                bool(on_side[at]),
            )
            for at in chosen[:examples]
        )
        own_side = None if self._sides[node, 0] else int(on_side.sum())
        name = self._labels.tree.names[node]
        return PhraseUses(name, phrase, len(document), len(firsts), own_side, shown)
