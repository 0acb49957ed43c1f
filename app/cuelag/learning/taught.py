"""What the labels teach, with and without each fold. None of it depends on the seeds."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from cuelag.arrays import Floats, Ints
from cuelag.issues import Issues
from cuelag.learning import holdout
from cuelag.learning.cues import Grown, Table, as_effects, table_of, without
from cuelag.learning.divisions import Division
from cuelag.learning.fits import Fit
from cuelag.learning.held_out import calibration
from cuelag.learning.held_out.issue_scales import measure_scales
from cuelag.learning.labels import Labels, classes_below
from cuelag.learning.paper.methods import fit_whole_tree
from cuelag.learning.terms import Candidates
from cuelag.lexicon.model import Lexicon
from cuelag.lexicon.report import frequency_band
from cuelag.progress import Progress, portion


@dataclass
class Taught:
    """The folds, and a fit for each division that labels teach, the root's first."""

    candidates: Candidates
    labels: Labels
    split: holdout.Split
    fits: list[Fit]
    _tables: dict[int, Table] = field(default_factory=dict)
    _scales: tuple[object, Issues | None] = (None, None)

    @property
    def names(self) -> list[str]:
        """The ideologies that have weights."""
        return [name for fit in self.fits for name in fit.names]

    @property
    def tests(self) -> Mapping[str, holdout.Separation]:
        """How well each ideology's held-out authors are told from their rivals."""
        return {name: test for fit in self.fits for name, test in fit.separations.items()}

    def table(self, grown: Grown, folded: Collection[str], fold: int = -1) -> Table:
        """The cues, or those without a fold.

        The paper's methods put some of a parent's cues in its children, so `folded` ones stay.
        """
        if fold not in self._tables:
            parts = [(fit.names, fit.final if fold < 0 else fit.folds[fold]) for fit in self.fits]
            self._tables[fold] = table_of(self.candidates, parts)
        dropped = folded if self.candidates.references.settings.method == "sage" else ()
        return grown.added_to(without(self._tables[fold], dropped), dropped)

    def in_new_texts(self, frequency: Floats) -> Floats:
        """The cues' frequencies, lowered to what held-out passages have."""
        return frequency * self._held_out_rates[frequency_band(frequency)]

    @cached_property
    def _node(self) -> Ints:
        """Each passage's label."""
        return self.labels.node[self.candidates.references.passages.document]

    @cached_property
    def _held_out_rates(self) -> Floats:
        return calibration.held_out_rates(
            self.candidates, self.split, self.fits[0], self._node >= 0
        )

    def reader(self, lexicon: Lexicon, grown: Grown) -> calibration.Reader:
        """Each fold's sides. A cue that the lexicon lacks is rare, so its passages are its uses."""
        scale, references, models = lexicon.calibration, self.candidates.references, []
        assert scale
        counts = self._passage_counts | {cue.term: cue.frequency for cue in lexicon.cues}
        is_side = [name not in scale.kinds for name in lexicon.tree.names]
        for fold in range(holdout.FOLDS):
            table = self.table(grown, lexicon.folded, fold)
            effects, frequency = as_effects(table, lexicon.tree), [counts[term] for term in table]
            models.append(
                calibration.FoldLexicon(list(table), effects * is_side, np.array(frequency))
            )
        about = (lexicon.tree, lexicon.states, models, scale.words or 1, scale.restart_rate)
        return calibration.Reader(references, self.split, self._node, *about)

    @cached_property
    def _passage_counts(self) -> dict[str, float]:
        counts = self.candidates.presence.sum(axis=0).tolist()
        return dict(zip(self.candidates.names, counts, strict=True))

    def cue_errors(self, lexicon: Lexicon) -> tuple[float, ...]:
        """The errors of the root's children's weights, by the frequency of their cues."""
        counts, fit = {cue.term: cue.frequency for cue in lexicon.cues}, self.fits[0]
        names = [self.candidates.names[term] for term in fit.final.terms.tolist()]
        frequency = np.array([counts.get(name, 0.0) for name in names])
        return calibration.cue_errors(fit, frequency) if names else ()

    def with_scales(self, issues: Issues, lexicon: Lexicon) -> Issues | None:
        """The issues with the references' sides on each, or None if those do not differ."""
        if self._scales[0] != (key := (issues, lexicon.tree, lexicon.folded.keys() & self.names)):
            kinds = lexicon.calibration.kinds if lexicon.calibration else ()
            self._scales = key, measure_scales(self.reader(lexicon, Grown()), issues, kinds)
        return self._scales[1]


def teach(
    candidates: Candidates, labels: Labels, known: dict[object, Fit], progress: Progress
) -> Taught:
    """Fit each division of the tree that has labels on two sides, unless it is `known` already."""
    references, tree = candidates.references, labels.tree
    settings, node = references.settings, labels.node[references.passages.document]
    below = {
        parent: [child for child in tree.children(parent) if child in labels.taught]
        for parent in sorted({tree.parents[child] for child in labels.taught})
    }
    branch = classes_below(tree, 0, below[0], node)
    split, fits = holdout.split(references, branch), list[Fit]()
    if settings.method != "sage":
        return Taught(
            candidates, labels, split, [fit_whole_tree(candidates, labels, split, progress)]
        )
    for parent, children in below.items():
        label = classes_below(tree, parent, children, node)
        names = tuple(tree.names[child] for child in children)
        if len(np.unique(label[label >= 0])) < 2:
            continue
        if (key := (names, label.tobytes(), branch.tobytes())) not in known:
            # Labels are less sure below the top level, so λ is doubled there.
            penalty = 2 * (fits[0].penalty or 1) if fits else settings.penalty
            division = Division(candidates, split, names, label, top=not parent)
            part = portion(progress, len(fits) / len(below), (len(fits) + 1) / len(below))
            known[key] = division.fit(penalty, not (parent and settings.fold), part)
        fits.append(known[key])
    return Taught(candidates, labels, split, fits)
