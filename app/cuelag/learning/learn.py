"""From labelled documents to a lexicon with its report card (paper 2)."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from cuelag.arrays import Flags, Floats
from cuelag.documents import Document
from cuelag.errors import InputError
from cuelag.kernels import in_threads
from cuelag.learning import holdout
from cuelag.learning.calibration import calibrate
from cuelag.learning.effects import ranked_effects, sage_design
from cuelag.learning.fitted_cues import FittedCues, choose_cues
from cuelag.learning.references import Candidates, References, find_candidates, labelled, prepare
from cuelag.learning.sage.solver import fit_sage
from cuelag.learning.terms import Counts
from cuelag.lexicon.model import Cue, Lexicon
from cuelag.lexicon.report import Grade, ReportCard
from cuelag.progress import Progress, portion, silent
from cuelag.settings import LearnSettings, TextSettings
from cuelag.tree import Tree

PENALTIES = {"sage": (4.0, 2.0, 1.0, 0.5), "sage-paper": (30.0, 10.0, 3.0, 1.0)}
PROMISING_GAIN = 0.008
_FEW_WORDS = 100_000


@dataclass
class _Fitter:
    """Fits cues to one set of passages, starting each from the last."""

    candidates: Candidates
    settings: LearnSettings
    training: Flags
    counts: Counts = field(init=False)
    start: Floats | None = None

    def __post_init__(self) -> None:
        self.counts = self.candidates.counts(self.training, self.settings.method != "sage")

    def fit(self, penalty: float, rough: bool = True, progress: Progress = silent) -> FittedCues:
        references, method = self.candidates.references, self.settings.method
        if not len(self.counts.uses):
            effects: Floats = np.zeros((len(self.candidates.uses), len(references.tree)))
        elif method in PENALTIES:
            design = sage_design(references, self.counts, penalty, method == "sage-paper")
            tolerance = 0.05 if rough else 1e-3
            self.start = fit_sage(
                self.counts, design, tolerance, self.start, progress, rough
            ).effects
            effects = self.start[:, : len(references.tree)]
        else:
            effects = ranked_effects(references, self.counts, method == "wapmi", self.settings.size)
        return choose_cues(self.candidates, effects, self.training, method == "sage")


def learn(
    documents: Sequence[Document],
    tree: Tree | None = None,
    settings: LearnSettings | None = None,
    language: str = "en",
    progress: Progress = silent,
) -> Lexicon:
    """Learn the cues of each ideology. With no `tree`, every label goes under the root."""
    settings = settings or LearnSettings()
    text = TextSettings(language, settings.stop_words)
    documents, tree, notes = labelled(documents, tree, settings.label_column)
    references, settings = prepare(documents, tree, settings, text, portion(progress, 0, 0.1))
    candidates = find_candidates(references, (2, 3), settings.method == "sage-paper")
    folds = holdout.split(references)
    penalty, tried, fits = _cross_validate(candidates, folds, settings, portion(progress, 0.1, 0.6))
    everything = _Fitter(candidates, settings, np.ones(len(folds.fold), np.bool_))
    final = everything.fit(penalty, False, portion(progress, 0.6, 0.75))
    if not len(final.terms):
        raise InputError(
            f"No phrase marks any ideology in these {len(references.tokens.word):,} words. "
            "Add more text for each label, or lower the penalty."
        )
    found = holdout.separations(references, folds, fits)
    folded = _fold(references, found, settings.fold)
    states = tree.without(folded)
    calibration, readings, error = calibrate(
        references, folds, fits, states, portion(progress, 0.75, 1)
    )
    grades = _grades(references, final, found, states, readings)
    notes += _notes(references, folds, grades, folded, len(final.terms))
    chosen = penalty if settings.method in PENALTIES else None
    report = ReportCard(folds.kind, chosen, tried if chosen else (), grades, error, tuple(notes))
    cues = _cues(documents, candidates, final)
    return Lexicon(tree, cues, text, folded, settings, report, calibration)


def _cross_validate(
    candidates: Candidates, folds: holdout.Split, settings: LearnSettings, progress: Progress
) -> tuple[float, tuple[tuple[float, float], ...], list[FittedCues]]:
    """Lower λ while held-out passages gain. Returns λ, the trials, and each fold's cues."""
    references = candidates.references
    penalties = (settings.penalty,) if settings.penalty else PENALTIES.get(settings.method, (1.0,))
    trainings = [folds.fold != fold for fold in range(holdout.FOLDS)]
    fitters = list(in_threads(partial(_Fitter, candidates, settings), trainings))
    tried: list[tuple[float, float]] = []
    best: tuple[float, float, list[FittedCues]] = (0.0, -np.inf, [])
    for index, penalty in enumerate(penalties):
        fits = []
        for fitted in in_threads(partial(_Fitter.fit, penalty=penalty), fitters):
            fits.append(fitted)
            done = (index + len(fits) / holdout.FOLDS) / len(penalties)
            progress(done, f"Testing on held-out {folds.kind}")
        auc = holdout.passage_auc(references, folds, fits)
        tried.append((penalty, round(auc, 4)))
        # With few cues the AUC is mostly chance, and a lighter penalty is still worth trying.
        scarce = not best[2] or len(best[2][0].matches.cue) < 5 * len(folds.fold)
        gain = auc - best[1]
        if gain > 0 or scarce:
            best = (penalty, auc, fits)
        if gain < PROMISING_GAIN and not scarce:
            break
    return best[0], tuple(tried), best[2]


def _fold(references: References, found: list[holdout.Separation], wanted: bool) -> dict[str, str]:
    """Each unsupported ideology, and all below it, goes to the nearest ancestor that stays."""
    tree, folded = references.tree, dict[str, str]()
    for node, (name, parent) in enumerate(zip(tree.names, tree.parents, strict=True)):
        if parent > 0:
            weak = not found[node].units or (wanted and not found[node].supported)
            if weak or tree.names[parent] in folded:
                folded[name] = folded.get(tree.names[parent], tree.names[parent])
    return folded


def _grades(
    references: References,
    fitted: FittedCues,
    found: list[holdout.Separation],
    states: Tree,
    readings: Floats,
) -> tuple[Grade, ...]:
    tree, words, grades = references.tree, np.diff(references.tokens.bounds), []
    for node, name in list(enumerate(tree.names))[1:]:
        inside, test, recovered = tree.subtrees[node, references.node], found[node], np.nan
        if name in states.names:
            recovered = readings[states.index(name) - 1] @ states.subtrees[states.index(name), 1:]
        sizes = (
            int(inside.sum()),
            int(words[inside].sum()),
            int((fitted.effects[:, node] > 0).sum()),
        )
        share = None if np.isnan(recovered) else round(float(recovered), 4)
        grades.append(
            Grade(name, *sizes, test.units, test.auc, test.p_value, share, test.supported)
        )
    return tuple(grades)


def _notes(
    references: References,
    folds: holdout.Split,
    grades: tuple[Grade, ...],
    folded: dict[str, str],
    cues: int,
) -> list[str]:
    notes, words = [], len(references.tokens.word)
    if words < _FEW_WORDS:
        notes.append(
            f"The lexicon has little to go on: {cues:,} cues, from {words:,} words in "
            f"{len(references.node):,} documents."
        )
    if folds.kind == "passages":
        notes.append(
            "There are too few authors to hold any out, so the lexicon was checked on other "
            "passages by the same authors. Whether its cues mark an ideology, or only a person "
            "or a subject, could not be checked."
        )
    elif folds.kind == "documents":
        notes.append("No authors are known, so documents were held out. That flatters a lexicon.")
    for parent in dict.fromkeys(folded.values()):
        names = ", ".join(name for name, into in folded.items() if into == parent)
        notes.append(f"Folded into {parent}, for want of held-out support: {names}.")
    for grade in grades:
        if grade.ideology not in folded and grade.auc is None:
            notes.append(f"{grade.ideology} has too few {folds.kind} to be checked.")
        elif grade.ideology not in folded and not grade.supported:
            notes.append(
                f"{grade.ideology} is poorly told from its siblings (AUC {grade.auc:.2f}), so its "
                "share says little."
            )
    return notes


def _cues(
    documents: Sequence[Document], candidates: Candidates, fitted: FittedCues
) -> tuple[Cue, ...]:
    """The fitted cues, each with the commonest of a few of its spellings."""
    references, uses = candidates.references, candidates.uses
    tokens, names = references.tokens, references.tree.names
    samples = np.linspace(uses.bounds[fitted.terms], uses.bounds[fitted.terms + 1] - 1, 5).T
    first = uses.token[samples.astype(np.int64)]
    last = first + uses.length[fitted.terms, None] - 1
    owner = np.searchsorted(tokens.bounds, first, "right") - 1
    spans = np.stack([owner, tokens.start[first], tokens.end[last]], axis=2).tolist()
    cues = []
    for term, places, effects, frequency in zip(
        fitted.terms,
        spans,
        fitted.effects.tolist(),
        fitted.frequency.round(1).tolist(),
        strict=True,
    ):
        spellings = Counter(" ".join(documents[d].text[a:b].split()) for d, a, b in places)
        weights = {name: float(f"{w:.6g}") for name, w in zip(names, effects, strict=True) if w}
        cues.append(Cue(candidates.names[term], spellings.most_common(1)[0][0], weights, frequency))
    return tuple(sorted(cues, key=lambda cue: cue.term))
