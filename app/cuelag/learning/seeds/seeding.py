"""Cues from seeds. The seeds pick out passages, and SAGE finds what else marks those passages."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import sparse

from cuelag.arrays import Flags, Floats, Ints, ranges
from cuelag.errors import InputError
from cuelag.kernels import in_threads
from cuelag.learning.effects import (
    as_counts,
    by_cell,
    make_cells,
    make_design,
    owner_counts,
    padded,
)
from cuelag.learning.holdout import Separation, compare
from cuelag.learning.labels import Labels
from cuelag.learning.references import Passages, References
from cuelag.learning.sage.solver import FIRST_GOAL, ROUNDS, fit_sage
from cuelag.learning.terms import Candidates, indicator
from cuelag.lexicon.matching import find_matches
from cuelag.lexicon.terms import typed_terms
from cuelag.tree import ROOT

PASSAGE_WORDS = 200
"""A seed speaks for about the two paragraphs around it."""
MIN_EFFECT = 0.5
"""A phrase is recruited if it is about two thirds commoner in an ideology's passages, or more."""
RECRUIT_CEILING = 1.5
_RECRUIT_SCALE, _RECRUIT_DISCOUNT = 0.7, 0.3
"""Recruits come in clusters and were chosen for being extreme, so their effects are shrunk."""
_PENALTY, _TOLERANCE = 2.0, 0.05
_LEAST_USES, _MOST_OWNERS = 3, 5
_PASSAGES_AN_OWNER, _PART_AN_OWNER = 10, 0.05
_FOLDS, _DEALS = 3, 3
_RIVALS = 30_000
_FULL, _QUICK = (ROUNDS, FIRST_GOAL), (1, 1.0)
"""SAGE's rounds and first goal. A quick fit moves an ideology's AUC in the third decimal."""


@dataclass(frozen=True)
class SeedUses:
    """Each seed's `phrase`, `term` and `node`, and their uses in the references' own words.

    `seed`, `first`, `last` and `passage` have shape (uses,). A use `counts` if it lies on the side
    of its ideology's parent.
    """

    phrase: list[str]
    term: list[str]
    node: Ints
    seed: Ints
    first: Ints
    last: Ints
    passage: Ints
    counts: Flags


def find_seeds(
    references: References, passages: Passages, labels: Labels, phrases: Mapping[str, Sequence[str]]
) -> SeedUses:
    """Match the seeds as written. A seed that two ideologies list counts for both."""
    tree = labels.tree
    listed = [(tree.index(name), phrase) for name in phrases for phrase in phrases[name]]
    terms = typed_terms([phrase for _, phrase in listed], references.text)
    for (place, phrase), term in zip(listed, terms, strict=True):
        if not (place and term):
            cause = "can never match: it has no word" if place else f"cannot belong to {ROOT}"
            raise InputError(f"The seed {phrase!r} {cause}.")
    seeds = {(node, term): phrase for (node, phrase), term in zip(listed, terms, strict=True)}
    distinct, which = np.unique([term for _, term in seeds], return_inverse=True)
    found = find_matches(references.tokens, distinct.tolist(), references.masked)
    own = np.flatnonzero(~references.copied[found.first])
    pairs = (indicator(found.cue[own], len(distinct)) @ indicator(which).T).tocoo()
    use, seed, node = own[pairs.row], pairs.col, np.array([node for node, _ in seeds])
    passage = np.searchsorted(passages.bounds, found.first[use], "right") - 1
    counts = sides(labels)[node[seed], labels.node[passages.document[passage]]]
    names = list(seeds.values()), [term for _, term in seeds]
    return SeedUses(*names, node, seed, found.first[use], found.last[use], passage, counts)


def sides(labels: Labels) -> Flags:
    """Shape (nodes, nodes + 1): the labels of the documents that each ideology's seeds may pick.

    Those are its nearest labelled ancestor's, or all. The last column is for no label.
    """
    tree = labels.tree
    above = [max(labels.taught & set(tree.path(node)), default=0) for node in range(len(tree))]
    return np.pad(tree.subtrees[above], ((0, 0), (0, 1)))


@dataclass(frozen=True)
class Seeding:
    """Seeds in a corpus. `everywhere` (passages, terms) counts the candidates in short passages."""

    candidates: Candidates
    passages: Passages
    everywhere: sparse.csr_array
    labels: Labels
    uses: SeedUses

    @cached_property
    def nodes(self) -> list[int]:
        """The ideologies that have seeds."""
        return np.unique(self.uses.node).tolist()

    @cached_property
    def _owner(self) -> Ints:
        return self.candidates.references.owner[self.passages.document]

    @cached_property
    def _side(self) -> Ints:
        """Each passage's nearest labelled ideology, or the root, or -1 where it is not used."""
        tree, taught = self.labels.tree, self.labels.taught
        nearest = [max(taught & set(tree.path(node)), default=0) for node in range(len(tree))]
        return np.array([*nearest, -1])[self.labels.node[self.passages.document]]

    @cached_property
    def _present(self) -> sparse.csr_array:
        """The candidates in each passage, but for uses that overlap a seed: they are the seed."""
        candidates, uses = self.candidates, self.uses
        near = [np.searchsorted(candidates.token, at) for at in (uses.first - 2, uses.last)]
        use, start = ranges(*near), np.repeat(uses.first, near[1] - near[0])
        overlaps = np.zeros(len(candidates.term), np.bool_)
        overlaps[use[candidates.token[use] + candidates.length[candidates.term[use]] > start]] = (
            True
        )
        return (self.everywhere - candidates.counts(self.passages, overlaps)).sign()

    def passage_nodes(self, seeds: Flags | None = None) -> Ints:
        """Each passage's ideology by the most of these `seeds` that it holds, or 0."""
        uses, nodes = self.uses, len(self.labels.tree)
        kept = uses.counts if seeds is None else uses.counts & seeds[uses.seed]
        cell, votes = np.unique(
            uses.passage[kept] * nodes + uses.node[uses.seed[kept]], return_counts=True
        )
        passage, node = np.divmod(cell, nodes)
        # A tie goes to the ideology with fewer passages.
        order = np.lexsort((-np.bincount(node, minlength=nodes)[node], votes))
        found = np.zeros(len(self.passages), np.int64)
        found[passage[order]] = node[order]
        return found

    @cached_property
    def recruits(self) -> Floats:
        """Shape (terms, nodes): each recruited term's weight, where its effect is greatest."""
        return self._recruits(self.passage_nodes(), np.ones(len(self.passages), np.bool_), _FULL)

    def _recruits(self, node: Ints, training: Flags, effort: tuple[int, float]) -> Floats:
        """The recruits of the `training` passages.

        `node` is from `passage_nodes`. The sides and the sources are controls. Topics are not,
        since a seed's subject is what is being learned.
        """
        references, tree = self.candidates.references, self.labels.tree
        nodes, found = len(tree), np.zeros((len(self.candidates), len(tree)))
        common, weight = np.zeros(found.shape, np.bool_), training * 1.0
        for each in self.nodes:
            inside = np.flatnonzero(training & tree.subtrees[each, node])
            owner, present = self._owner[inside], self._present[inside]
            passages = np.bincount(owner)
            # However much an author says, their pet phrases must not become cues.
            most = max(_PASSAGES_AN_OWNER, len(inside) * _PART_AN_OWNER)
            weight[inside] = np.minimum(weight[inside], most / passages[owner])
            least = int(np.clip(np.count_nonzero(passages) // 10, 2, _MOST_OWNERS))
            owners = owner_counts(references, present.T.tocsr(), self.passages.document[inside])
            common[:, each] = owners >= min(least, self.candidates.min_owners)
            common[:, each] &= present.sum(axis=0) >= _LEAST_USES
        if not len(kept := np.flatnonzero(common.any(axis=1))):
            return found
        label = np.where(self._side >= 0, self._side * nodes + node, -1)
        cells = make_cells(self.passages.document, label, references.source)
        side, seeded = np.divmod(cells.label, nodes)
        uses = by_cell(self._present, cells, weight)[kept]
        paths = [[up for up in tree.path(each) if up in self.nodes] for each in range(nodes)]
        slots = np.column_stack([0 * side, np.where(side, nodes + side, -1), padded(paths)[seeded]])
        penalties = np.full(2 * nodes, _PENALTY)
        design = make_design(references, cells.document, slots, penalties, np.inf, False)
        design = replace(design, author=np.full(len(side), -1))
        counts, (rounds, goal) = as_counts(uses, np.ones(len(kept), np.bool_)), effort
        fit = fit_sage(counts, design, _TOLERANCE, rounds=rounds, first_goal=goal)
        effects = fit.effects[:, :nodes] * common[kept]
        terms = np.flatnonzero(effects.max(axis=1) >= MIN_EFFECT)
        best = effects[terms].argmax(axis=1)
        shrunk = _RECRUIT_SCALE * (effects[terms, best] - _RECRUIT_DISCOUNT)
        found[kept[terms], best] = np.minimum(shrunk, RECRUIT_CEILING)
        return found

    @cached_property
    def tests(self) -> dict[int, Separation]:
        """For each seeded ideology, how well the passages of hidden seeds are found.

        In turn a third of the seeds and a third of the authors are hidden. The hidden authors'
        passages with only a hidden seed are scored against their side's that have none of its
        seeds. A list of unrelated phrases finds nothing. Which seeds are hidden together matters
        much, so they are dealt several times.
        """
        uses, tree = self.uses, self.labels.tree
        rng, whole = np.random.default_rng(0), self.passage_nodes()
        sampled = (whole > 0) | (rng.random(len(whole)) < _RIVALS / len(whole))
        order = np.lexsort(
            (np.bincount(uses.seed[uses.counts], minlength=len(uses.node)), uses.node)
        )
        hand, place = np.divmod(np.argsort(order), _FOLDS)
        fold = (rng.permutation(self._owner.max() + 1) % _FOLDS)[self._owner]
        # Dealing the seeds out in order of their uses gives each fold as many passages.
        deals = [
            rng.permuted(np.tile(np.arange(_FOLDS), (hand.max() + 1, 1)), axis=1)[hand, place]
            for _ in range(_DEALS)
        ]

        def read(trial: int) -> tuple[Ints, Floats, Flags, Ints]:
            deal, at = divmod(trial, _FOLDS)
            shown = self.passage_nodes(deals[deal] != at)
            weights = self._recruits(shown, fold != at, _QUICK) @ tree.subtrees
            held = np.flatnonzero((fold == at) & sampled & (self._side >= 0))
            return held, self._present[held] @ weights, shown[held] == 0, np.full(len(held), trial)

        trials = _DEALS * _FOLDS
        held, scores, unseen, trial = map(
            np.concatenate, zip(*in_threads(read, range(trials)), strict=True)
        )
        document = self.passages.document[held]
        # Each trial has its own weights, so scores compare only within one.
        source, tests = self.candidates.references.source[document] * trials + trial, {}
        on_side = sides(self.labels)[:, self.labels.node[document]]
        for node in self.nodes:
            inside = tree.subtrees[node, whole[held]]
            used = on_side[node] & (unseen | ~inside)
            columns = (scores[:, node], inside, source, self._owner[held])
            tests[node] = compare(*(column[used] for column in columns))
        return tests
