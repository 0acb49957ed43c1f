"""A lexicon as arrays, fitted to some of the reference passages."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import sparse

from cuelag.arrays import Flags, Floats, Ints, owners_of
from cuelag.learning.redundancy import bounded, strengths
from cuelag.learning.references import Candidates, References
from cuelag.lexicon.matching import Matches, find_matches
from cuelag.lexicon.model import relative_emissions
from cuelag.lexicon.repeats import echoes, freshness
from cuelag.tree import Tree


@dataclass(frozen=True)
class FittedCues:
    """`terms` index the candidates. `effects` has shape (cues, nodes) and `frequency` (cues,).

    `matches` are the cues in every passage, training or not. `echo` and `fresh` are as in
    `repeats`, with an entry for each match.
    """

    terms: Ints
    effects: Floats
    frequency: Floats
    matches: Matches
    echo: Floats
    fresh: Floats

    @cached_property
    def background(self) -> Floats:
        """Shape (cues,): each cue's probability, whatever the ideology."""
        return self.frequency / self.frequency.sum()

    def emissions(self, tree: Tree) -> Floats:
        """Shape (cues, nodes): ψ over the background."""
        return relative_emissions(tree, self.effects, self.frequency)


def choose_cues(
    candidates: Candidates, effects: Floats, training: Flags, discount: bool
) -> FittedCues:
    """The terms with a positive effect are the cues (paper 2.3)."""
    references = candidates.references
    effects = effects * (np.arange(len(references.tree)) > 0)
    terms = np.flatnonzero((effects > 0).any(axis=1))
    found = find_matches(references.tokens, [candidates.names[t] for t in terms], references.masked)
    echo = echoes(found.first, found.cue, owners_of(found.bounds))
    fresh = freshness(echo, found.cue)
    found = replace(found, bounds=np.searchsorted(found.first, references.passage_bounds))
    passage = owners_of(found.bounds)
    frequency = np.bincount(found.cue, fresh * training[passage], len(terms)) + 0.5
    fitted = FittedCues(terms, effects[terms], frequency, found, echo, fresh)
    used = training & (np.diff(found.bounds) > 0) & (references.passage_node > 0)
    if not (discount and used.any()):
        return fitted
    shape = (len(training), len(terms))
    present = sparse.csr_array((np.ones(len(passage)), (passage, found.cue)), shape)[used].sign()
    tree = references.tree
    branches = tree.subtrees[tree.children(0)]
    contrast = np.log(pooled(fitted.emissions(tree), references, branches))
    factors = strengths(present, branches[:, references.passage_node[used]].T * 1.0, contrast)
    return replace(fitted, effects=bounded(fitted.effects * factors[:, None]))


def pooled(emissions: Floats, references: References, sets: Flags) -> Floats:
    """Shape (cues, sets): the emissions of sets of nodes, each node weighed by its passages."""
    passages = np.bincount(references.passage_node, minlength=len(references.tree))
    weights = sets * (passages + 1e-9) + 1e-30
    result: Floats = emissions @ (weights / weights.sum(axis=1, keepdims=True)).T
    return result
