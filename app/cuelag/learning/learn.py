"""From labelled documents, or from seeds, to a lexicon with its report card (paper 2)."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
from scipy import sparse

from cuelag.arrays import Floats
from cuelag.documents import Document, column_values, first_column, normalise_column
from cuelag.errors import InputError
from cuelag.inference.subjects import with_expected_scale
from cuelag.issues import Issues
from cuelag.learning import calibration, grading, holdout
from cuelag.learning.copies import first_copies
from cuelag.learning.cues import (
    Grown,
    Table,
    as_effects,
    count_cues,
    grow,
    in_background,
    table_of,
    with_dense_seeds,
)
from cuelag.learning.divisions import Division
from cuelag.learning.fits import Fit, Weights
from cuelag.learning.issue_scales import measure_scales
from cuelag.learning.labels import Labels, classes_below, read_labels
from cuelag.learning.memory import hold_out, reference_years
from cuelag.learning.paper_methods import fit_whole_tree
from cuelag.learning.references import Passages, References, prepare
from cuelag.learning.seeding import PASSAGE_WORDS, Seeding, find_seeds
from cuelag.learning.terms import Candidates, find_candidates, paper_candidates
from cuelag.lexicon.model import Cue, Lexicon
from cuelag.lexicon.report import RESTART_RATE, Calibration, ReportCard, frequency_band
from cuelag.lexicon.seeds import Seeds
from cuelag.progress import Progress, portion, silent
from cuelag.settings import LearnSettings
from cuelag.subsets import subset
from cuelag.tree import Tree, normalise_label

_PASSAGES_A_STRETCH = 2
"""References that are labelled by the sentence change side that often, so ρ follows them."""
_UNSEEN_USES = 0.5
"""Added to every cue's frequency, since a typed one may not occur in the references at all."""


def learn(
    documents: Sequence[Document],
    tree: Tree | None = None,
    settings: LearnSettings | None = None,
    language: str = "en",
    progress: Progress = silent,
    seeds: Seeds | None = None,
    issues: Issues | None = None,
) -> Lexicon:
    """Learn the cues of each ideology. With no `tree`, every label goes under the root.

    With `issues`, the lexicon also has the references' two sides on each.
    """
    return Learner(documents, settings, language).learn(tree, seeds, progress, issues)


class Learner:
    """A corpus to learn from. It keeps what it has read and fitted, so other seeds take seconds.

    A text that is given twice counts once. `kept` has the places of its `documents` among those
    that meet the conditions.
    """

    def __init__(
        self,
        documents: Sequence[Document],
        settings: LearnSettings | None = None,
        language: str = "en",
    ) -> None:
        self.settings = settings or LearnSettings()
        chosen = subset(documents, self.settings.where)
        column = first_column(chosen, normalise_column(self.settings.label_column))
        labels = column_values(chosen, column) if column else [""] * len(chosen)
        self.kept = first_copies(chosen, labels)
        self.documents, self.language = [chosen[at] for at in self.kept], language
        self._duplicates = len(chosen) - len(self.kept)
        self._scales: tuple[object, Issues | None] = (None, None)
        self._references: References | None = None
        self._fits: dict[object, Fit] = {}

    def read(self, progress: Progress = silent) -> References:
        """The corpus's words."""
        if not self._references:
            self._references = prepare(self.documents, self.settings, self.language, progress)
        return self._references

    @cached_property
    def _candidates(self) -> Candidates:
        if self.settings.method == "sage":
            return find_candidates(self.read())
        return paper_candidates(self.read(), (2, 3))

    @cached_property
    def short_passages(self) -> Passages:
        """The passages that seeds pick out."""
        return Passages.cut(self.read().tokens, PASSAGE_WORDS)

    @cached_property
    def _short_counts(self) -> sparse.csr_array:
        return self._candidates.counts(self.short_passages)

    def labels(self, tree: Tree | None, seeds: Seeds | None) -> Labels:
        """The tree that would be learned, and each document's place in it."""
        if not self.documents:
            raise InputError("There are no documents to learn from.")
        seeded = {normalise_label(n) for n, some in seeds.phrases.items() if some} if seeds else ()
        if seeds and not seeded:
            raise InputError("There are no seeds. Give at least one phrase for an ideology.")
        if seeds and self.settings.method != "sage":
            raise InputError(f"Seeds need the method sage, not {self.settings.method}.")
        return read_labels(self.documents, tree, self.settings.label_column, seeded)

    def learn(
        self,
        tree: Tree | None = None,
        seeds: Seeds | None = None,
        progress: Progress = silent,
        issues: Issues | None = None,
    ) -> Lexicon:
        """Learn the ideologies that have seeds from those, and the others from their labels."""
        labels = self.labels(tree, seeds)
        if issues:
            issues.check_language(self.language)
        references, tree = self.read(portion(progress, 0, 0.2)), labels.tree
        progress(0.2, "Finding the terms")
        split, fits = self._from_labels(labels, portion(progress, 0.3, 0.8))
        tests = {name: test for fit in fits for name, test in fit.separations.items()}
        grades, grown = grading.labelled_grades(references, labels, tests), Grown()
        finals = [(fit.names, fit.final) for fit in fits]
        learned = table_of(self._candidates, finals, ())
        if seeds:
            progress(0.8, "Growing the seeds")
            found = self.seeding(labels, seeds)
            grown = grow(found, seeds, learned)
            grades |= grading.seeded_grades(found)
        everything = grown.added_to(learned, ())
        cued = {name for weights in everything.values() for name in weights if weights[name] > 0}
        folded = grading.fold(tree, grades, cued, self.settings.fold)
        if not labels.taught:  # A parent then has nothing else to be known by.
            grown = grown.folded(folded)
        if not (table := self._table(finals, grown, folded)):
            raise InputError(
                f"No phrase marks any ideology in these {len(references.tokens.word):,} words. "
                "Add more text for each label, or lower the penalty."
            )

        progress(0.9, "Calibrating on held-out texts")
        frequency, words = count_cues(references, list(table), self._balance(labels))
        if split:
            used = labels.node[references.passages.document] >= 0
            rates = calibration.held_out_rates(self._candidates, split, fits[0], used)
            frequency *= rates[frequency_band(frequency)]
        else:
            frequency = in_background(frequency, table, found)
            table = with_dense_seeds(table, frequency, words, found)
        cues = self._cues(table, frequency + _UNSEEN_USES, grown)
        scale = self._calibration(labels, folded, words)
        lexicon = Lexicon(
            tree, cues, references.text, folded, references.settings, None, scale, seeds
        )
        readings: dict[str, Floats] = {}
        error = measured = held_out = None
        if split:
            reader = self._reader(lexicon, labels, split, fits, grown)
            taught = [name for name in lexicon.states.names if tree.index(name) in labels.taught]
            readings = calibration.read_ideologies(reader, taught)
            poles, error = calibration.find_poles(reader, readings)
            scale = replace(scale, poles=poles, cue_errors=self._cue_errors(fits[0], lexicon))
            held_out = hold_out(reader, lexicon, [name for fit in fits for name in fit.names])
            if issues and lexicon.states.poles:
                progress(0.95, "Placing the references on each issue")
                measured = self._measured(issues, reader, fits, scale.kinds)

        kind = split.kind if split else holdout.whole_unit(references)
        card = grading.completed(grades, lexicon, readings)
        notes = (*labels.notes, *grading.notes(references, lexicon, kind, card, self._duplicates))
        search = (fits[0].penalty, fits[0].tried) if fits else (None, ())
        report = ReportCard(kind, *search, card, error, notes)
        lexicon = replace(lexicon, report=report, calibration=scale, held_out=held_out)
        return replace(
            lexicon, issues=issues and (measured or with_expected_scale(issues, lexicon))
        )

    def _measured(
        self, issues: Issues, reader: calibration.Reader, fits: list[Fit], kinds: tuple[str, ...]
    ) -> Issues | None:
        """The issues with their scales. Those depend on the labels' weights, and not on seeds."""
        key = (issues, [id(fit) for fit in fits], reader.states.poles and reader.tree)
        if self._scales[0] != key or self.settings.method != "sage":
            self._scales = key, measure_scales(reader, issues, kinds)
        return self._scales[1]

    def _table(
        self,
        parts: Iterable[tuple[tuple[str, ...], Weights]],
        grown: Grown,
        folded: Collection[str],
    ) -> Table:
        """The cues. The paper's methods put some of a parent's in its children, so theirs stay."""
        dropped = folded if self.settings.method == "sage" else ()
        return grown.added_to(table_of(self._candidates, parts, dropped), dropped)

    def _calibration(self, labels: Labels, folded: Collection[str], words: float) -> Calibration:
        """All of it that needs no held-out texts."""
        passages = self.read().passages if labels.taught else self.short_passages
        rate = np.clip(1 / (_PASSAGES_A_STRETCH * passages.words.mean()), RESTART_RATE, 0.5)
        seeded = (
            name for node, name in enumerate(labels.tree.names) if node not in {0, *labels.taught}
        )
        kinds = tuple(name for name in seeded if labels.taught and name not in folded)
        return Calibration(
            round(max(words, 1), 1),
            round(float(rate), 4),
            additive=not labels.taught,
            kinds=kinds,
            years=reference_years(self.read(), labels.node >= 0),
        )

    def _reader(
        self, lexicon: Lexicon, labels: Labels, split: holdout.Split, fits: list[Fit], grown: Grown
    ) -> calibration.Reader:
        """Each fold's sides. A cue that the lexicon lacks is rare, so its passages are its uses."""
        scale, references, models = lexicon.calibration, self.read(), []
        assert scale
        counts = self._passage_counts | {cue.term: cue.frequency for cue in lexicon.cues}
        is_side = [name not in scale.kinds for name in lexicon.tree.names]
        for fold in range(holdout.FOLDS):
            table = self._table(
                [(fit.names, fit.folds[fold]) for fit in fits], grown, lexicon.folded
            )
            effects, frequency = as_effects(table, lexicon.tree), [counts[term] for term in table]
            models.append(
                calibration.FoldLexicon(list(table), effects * is_side, np.array(frequency))
            )
        node = labels.node[references.passages.document]
        return calibration.Reader(
            references,
            split,
            node,
            lexicon.tree,
            lexicon.states,
            models,
            scale.words or 1,
            scale.restart_rate,
        )

    def _from_labels(
        self, labels: Labels, progress: Progress
    ) -> tuple[holdout.Split | None, list[Fit]]:
        """The folds, and a fit for each division that labels teach, the root's first."""
        if not labels.taught:
            return None, []
        references, tree, settings = self.read(), labels.tree, self.settings
        node, fits = labels.node[references.passages.document], list[Fit]()
        below = {
            parent: [child for child in tree.children(parent) if child in labels.taught]
            for parent in sorted({tree.parents[child] for child in labels.taught})
        }
        branch = classes_below(tree, 0, below[0], node)
        split = holdout.split(references, branch)
        if settings.method != "sage":
            return split, [fit_whole_tree(self._candidates, labels, split, progress)]
        for parent, children in below.items():
            label = classes_below(tree, parent, children, node)
            names = tuple(tree.names[child] for child in children)
            key = (names, label.tobytes(), branch.tobytes())
            if len(np.unique(label[label >= 0])) < 2:
                continue
            if key not in self._fits:
                # Labels are less sure below the top level, so λ is doubled there.
                penalty = 2 * (fits[0].penalty or 1) if fits else settings.penalty
                division = Division(self._candidates, split, names, label, top=not parent)
                part = portion(progress, len(fits) / len(below), (len(fits) + 1) / len(below))
                self._fits[key] = division.fit(penalty, not (parent and settings.fold), part)
            fits.append(self._fits[key])
        return split, fits

    def seeding(self, labels: Labels, seeds: Seeds) -> Seeding:
        """The seeds' passages in this corpus."""
        uses = find_seeds(self.read(), self.short_passages, labels, seeds.phrases)
        if not uses.counts.any():
            raise InputError(
                f"None of the {len(uses.term):,} seeds occurs in these documents"
                f"{', on its own side' * bool(len(uses.seed))}. Seeds match as written: end one "
                "with * to take in its other forms."
            )
        return Seeding(self._candidates, self.short_passages, self._short_counts, labels, uses)

    def _balance(self, labels: Labels) -> Floats:
        """Each document's weight in the background. The two largest branches count alike."""
        tree = labels.tree
        branches = [top for top in tree.children(0) if top in labels.taught]
        branch = classes_below(tree, 0, branches, labels.node) + 1
        sizes = np.bincount(branch, np.diff(self.read().tokens.bounds) + 1e-9, len(branches) + 2)
        weights = np.minimum(np.sort(sizes[2:])[-2] / sizes[2:], 1) if branches else []
        return np.array([0, 1, *weights])[branch]

    def _cues(self, table: Table, frequency: Floats, grown: Grown) -> tuple[Cue, ...]:
        names = self._candidates.names
        found = [at for at, name in enumerate(names) if name in table and name not in grown.phrases]
        written = self._candidates.phrases(np.array(found, np.int64))
        phrases = dict(zip((names[at] for at in found), written, strict=True)) | {**grown.phrases}
        counts = dict(zip(table, frequency.round(1).tolist(), strict=True))
        return tuple(Cue(term, phrases[term], table[term], counts[term]) for term in sorted(table))

    @cached_property
    def _passage_counts(self) -> dict[str, float]:
        counts = self._candidates.presence.sum(axis=0).tolist()
        return dict(zip(self._candidates.names, counts, strict=True))

    def _cue_errors(self, fit: Fit, lexicon: Lexicon) -> tuple[float, ...]:
        counts = {cue.term: cue.frequency for cue in lexicon.cues}
        names = [self._candidates.names[term] for term in fit.final.terms.tolist()]
        frequency = np.array([counts.get(name, 0.0) for name in names])
        return calibration.cue_errors(fit, frequency) if names else ()
