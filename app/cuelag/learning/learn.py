"""From labelled documents, or from seeds, to a lexicon with its report card (paper 2)."""

from collections.abc import Collection, Sequence
from copy import deepcopy
from dataclasses import replace
from functools import cached_property

import numpy as np
from scipy import sparse

from cuelag.arrays import Floats
from cuelag.documents import Document, column_values, first_column, normalise_column
from cuelag.errors import InputError
from cuelag.inference.subjects import with_expected_scale
from cuelag.issues import Issues
from cuelag.learning import holdout
from cuelag.learning.copies import distinct_texts
from cuelag.learning.cues import (
    Grown,
    Table,
    count_cues,
    grow,
    in_background,
    with_dense_seeds,
)
from cuelag.learning.fits import Fit
from cuelag.learning.held_out import calibration, grading
from cuelag.learning.held_out.memory import hold_out, reference_years
from cuelag.learning.labels import Labels, classes_below, read_labels
from cuelag.learning.references import Passages, References, prepare
from cuelag.learning.seeds.seeding import PASSAGE_WORDS, Seeding, find_seeds
from cuelag.learning.taught import Taught, teach
from cuelag.learning.terms import Candidates, find_candidates, paper_candidates
from cuelag.lexicon.model import Cue, Lexicon
from cuelag.lexicon.report import RESTART_RATE, Calibration, ReportCard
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
        self._distinct = distinct_texts(chosen, labels)
        self.kept = self._distinct.kept
        self.documents, self.language = [chosen[at] for at in self.kept], language
        self._references: References | None = None
        self._fits: dict[object, Fit] = {}
        self._labels: dict[object, Labels] = {}
        self._seeded: tuple[object, Seeding] | None = None
        self._last: tuple[object, Taught | None] = (None, None)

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
            cause = ": each text is given under two labels" * bool(self._distinct.disputed)
            raise InputError(f"There are no documents to learn from{cause}.")
        seeded = {normalise_label(n) for n, some in seeds.phrases.items() if some} if seeds else ()
        if seeds and not seeded:
            raise InputError("There are no seeds. Give at least one phrase for an ideology.")
        if seeds and self.settings.method != "sage":
            raise InputError(f"Seeds need the method sage, not {self.settings.method}.")
        if (key := (tree, frozenset(seeded))) not in self._labels:
            column = self.settings.label_column
            self._labels[key] = read_labels(self.documents, tree, column, seeded)
        return self._labels[key]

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
        taught = self._taught(labels, portion(progress, 0.3, 0.8))
        grades = grading.labelled_grades(references, labels, taught.tests if taught else {})
        grown, found = Grown(), None
        learned = taught.table(grown, ()) if taught else {}
        if seeds:
            progress(0.8, "Growing the seeds")
            found = self.seeding(labels, seeds)
            grown = grow(found, seeds, learned)
            grades |= grading.seeded_grades(found)
        everything = grown.added_to(learned, ())
        cued = {name for weights in everything.values() for name in weights if weights[name] > 0}
        folded = grading.fold(tree, grades, cued, self.settings.fold)
        # With no labels, a parent has nothing but its folded ideologies' cues to be known by.
        grown = grown if taught else grown.folded(folded)
        if not (table := taught.table(grown, folded) if taught else grown.added_to({}, folded)):
            raise InputError(
                f"No phrase marks any ideology in these {len(references.tokens.word):,} words. "
                "Add more text for each label, or lower the penalty."
            )

        progress(0.9, "Calibrating on held-out texts")
        frequency, words = count_cues(references, list(table), self._balance(labels))
        if taught:
            frequency = taught.in_new_texts(frequency)
        elif found:
            frequency = in_background(frequency, table, found)
        if found:
            table = with_dense_seeds(table, frequency, words, found)
        cues = self._cues(table, frequency + _UNSEEN_USES, grown)
        scale = self._calibration(labels, folded, words)
        lexicon = Lexicon(
            tree, cues, references.text, folded, references.settings, None, scale, seeds
        )
        readings: dict[str, Floats] = {}
        error = measured = held_out = None
        if taught:
            reader = taught.reader(lexicon, grown)
            named = [name for name in lexicon.states.names if tree.index(name) in labels.taught]
            readings = calibration.read_ideologies(reader, named)
            poles, error = calibration.find_poles(reader, readings)
            scale = replace(scale, poles=poles, cue_errors=taught.cue_errors(lexicon))
            held_out = hold_out(reader, lexicon, taught.names)
            if issues and lexicon.states.poles:
                progress(0.95, "Placing the references on each issue")
                measured = taught.with_scales(issues, lexicon)

        kind = taught.split.kind if taught else holdout.whole_unit(references)
        card = grading.completed(grades, lexicon, readings)
        notes = (*labels.notes, *grading.notes(references, lexicon, kind, card, self._distinct))
        search = (taught.fits[0].penalty, taught.fits[0].tried) if taught else (None, ())
        report = ReportCard(kind, *search, card, error, notes)
        if issues and not measured:
            measured = with_expected_scale(issues, replace(lexicon, calibration=scale))
        return replace(
            lexicon, report=report, calibration=scale, issues=measured, held_out=held_out
        )

    def _taught(self, labels: Labels, progress: Progress) -> Taught | None:
        """What the labels teach, if anything."""
        if self._last[0] != (key := (labels.tree, labels.taught, labels.node.tobytes())):
            taught = (
                teach(self._candidates, labels, self._fits, progress) if labels.taught else None
            )
            self._last = key, taught
        return self._last[1]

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

    def seeding(self, labels: Labels, seeds: Seeds) -> Seeding:
        """The seeds' passages in this corpus. The last are kept, for showing their recruits."""
        if self._seeded and self._seeded[0] == seeds.phrases and self._seeded[1].labels is labels:
            return self._seeded[1]
        uses = find_seeds(self.read(), self.short_passages, labels, seeds.phrases)
        if not uses.counts.any():
            raise InputError(
                f"None of the {len(uses.term):,} seeds occurs in these documents"
                f"{', on its own side' * bool(len(uses.seed))}. Seeds match as written: end one "
                "with * to take in its other forms."
            )
        found = Seeding(self._candidates, self.short_passages, self._short_counts, labels, uses)
        self._seeded = deepcopy(seeds.phrases), found
        return found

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
