"""From the weights that labels and seeds gave to a lexicon's cues."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import compress

import numpy as np

from cuelag.arrays import Floats, owners_of
from cuelag.learning.fits import Weights
from cuelag.learning.references import References
from cuelag.learning.seeds.seeding import RECRUIT_CEILING, Seeding
from cuelag.learning.terms import Candidates
from cuelag.lexicon.masking import phrase_terms
from cuelag.lexicon.matching import find_matches, lags_of
from cuelag.lexicon.seeds import Seeds
from cuelag.tree import Tree

SEED_WEIGHT = 3.0
"""A seed is at least twenty times likelier in a stretch of its ideology than in its parent's."""
_SEEDS_A_WORD, _HEAVIEST_SEED = 0.01, 6.0
"""A stretch of a seeded ideology has a seed in every hundred words. With fewer, a speech that only
touches on it would be wholly of it, and the recruits alone could give it to one that has none."""
_WITHOUT_LABELS = 0.5
"""Without labels the recruits alone decide what is background, and so they count for less."""

Table = dict[str, dict[str, float]]
"""Weights by term, and then by ideology."""


def table_of(candidates: Candidates, parts: Iterable[tuple[tuple[str, ...], Weights]]) -> Table:
    """Several fits' weights, with the names of their columns."""
    table: Table = {}
    for names, (terms, values) in parts:
        for column, name in enumerate(names):
            used = np.flatnonzero(np.abs(values[:, column]) >= 1e-3)
            for term, weight in zip(
                terms[used].tolist(), values[used, column].round(4).tolist(), strict=True
            ):
                table.setdefault(candidates.names[term], {})[name] = weight
    return {term: weights for term, weights in table.items() if max(weights.values()) > 0}


def without(table: Table, dropped: Collection[str]) -> Table:
    """The table without some ideologies' weights, or the cues that then favour none."""
    if not dropped:
        return table
    kept = {t: {n: w for n, w in each.items() if n not in dropped} for t, each in table.items()}
    return {term: weights for term, weights in kept.items() if max(weights.values(), default=0) > 0}


@dataclass(frozen=True)
class Grown:
    """The cues that seeds gave. `phrases` spells those that were typed.

    `stems` gives each seed's term as stems: the learned cue that the seed hides, if there is one.
    """

    table: Table = field(default_factory=dict)
    phrases: Mapping[str, str] = field(default_factory=dict)
    stems: Mapping[str, str] = field(default_factory=dict)

    def folded(self, into: Mapping[str, str]) -> "Grown":
        """With each folded ideology's cues given to its parent."""
        table = {
            term: {into.get(name, name): weight for name, weight in weights.items()}
            for term, weights in self.table.items()
        }
        return replace(self, table=table)

    def added_to(self, learned: Table, dropped: Collection[str]) -> Table:
        """Both kinds of weights, but for the ideologies `dropped`."""
        table = dict(learned)
        for term, weights in self.table.items():
            before = learned.get(self.stems.get(term, term), {})
            if added := {n: before.get(n, 0) + w for n, w in weights.items() if n not in dropped}:
                table[term] = before | added
        return table


def grow(found: Seeding, seeds: Seeds, learned: Table) -> Grown:
    """The seeds, their recruits, and the decisions on those.

    A phrase that the `learned` weights give to another side is not recruited. It marks the
    subject that both sides argue over, and would give that side's passages to this ideology.
    """
    candidates, tree, text = found.candidates, found.labels.tree, found.candidates.references.text
    effects = found.recruits
    table: Table = {}
    scale = 1.0 if found.labels.taught else _WITHOUT_LABELS
    for term, node in zip(*np.nonzero(effects), strict=True):
        name = candidates.names[term]
        if sum(learned.get(name, {}).get(tree.names[up], 0) for up in tree.path(node)) >= 0:
            table[name] = {tree.names[node]: round(float(scale * effects[term, node]), 4)}
    phrases = {}
    for label, written in seeds.rejected.items():
        for term in phrase_terms(written, text):
            if tree.names[tree.index(label)] in table.get(term, {}):
                del table[term]
    for label, written in seeds.accepted.items():
        for term, phrase in zip(phrase_terms(written, text), written, strict=True):
            if term:
                table[term], phrases[term] = (
                    {tree.names[tree.index(label)]: RECRUIT_CEILING},
                    phrase,
                )
    uses = found.uses
    for term, phrase, node in zip(uses.term, uses.phrase, uses.node.tolist(), strict=True):
        table.setdefault(term, {})[tree.names[node]], phrases[term] = SEED_WEIGHT, phrase
    return Grown(table, phrases, dict(zip(uses.term, phrase_terms(uses.phrase, text), strict=True)))


def as_effects(table: Table, tree: Tree) -> Floats:
    """Shape (cues, nodes)."""
    effects, nodes = np.zeros((len(table), len(tree))), {n: at for at, n in enumerate(tree.names)}
    for row, weights in enumerate(table.values()):
        for name, weight in weights.items():
            effects[row, nodes[name]] = weight
    return effects


def count_cues(references: References, terms: list[str], weight: Floats) -> tuple[Floats, float]:
    """Each term's uses as a run would count them, and the time, by the documents' `weight`."""
    tokens = references.tokens
    found = find_matches(tokens, terms, references.masked)
    document = owners_of(found.bounds)
    lag, final = lags_of(found, tokens.bounds)
    uses = np.bincount(found.cue, weight[document], len(terms)).astype(np.float64)
    return uses, float(lag @ weight[document] + final @ weight)


def in_background(frequency: Floats, table: Table, found: Seeding) -> Floats:
    """The cues' frequencies if the seeds' passages, which have more, were background too."""
    tree, node = found.labels.tree, found.passage_nodes()
    time = np.bincount(node, found.passages.words, len(tree)) / found.passages.words.sum()
    result: Floats = frequency / (np.exp(as_effects(table, tree) @ tree.subtrees) @ time)
    return result


def with_dense_seeds(table: Table, frequency: Floats, words: float, found: Seeding) -> Table:
    """The table with rare seeds made heavier, but for those of the ideologies that labels teach."""
    uses, rate = found.uses, dict(zip(table, frequency / max(words, 1), strict=True))
    table = dict(table)
    for node in sorted(set(found.nodes) - found.labels.taught):
        name = found.labels.tree.names[node]
        seeds = [
            term for term in compress(uses.term, uses.node == node) if name in table.get(term, {})
        ]
        wanted = np.log(_SEEDS_A_WORD / (sum(rate[term] for term in seeds) + 1e-12))
        weight = round(float(np.clip(wanted, SEED_WEIGHT, _HEAVIEST_SEED)), 4)
        table |= {term: table[term] | {name: weight} for term in seeds}
    return table
