"""The baselines' scores for the units of a validation, in each form that is tried."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import compress, product

import numpy as np

from cuelag.analysis.checks import baselines
from cuelag.analysis.checks.results import Method
from cuelag.analysis.contrasts import is_position
from cuelag.arrays import Floats
from cuelag.documents import Document, column_values
from cuelag.learning import vocabulary
from cuelag.learning.references import prepare
from cuelag.lexicon.model import Lexicon
from cuelag.progress import Progress, silent
from cuelag.results import Run
from cuelag.settings import LearnSettings
from cuelag.tree import normalise_label

_NOT_FITTED = "Wordscores and the TF-IDF classifier were not fitted: {}."
_TEXTS_A_USE = 10
"""With few references, a term needs to be in only one of every ten."""


@dataclass
class Rivals:
    """`forms` has, for each method that could be fitted, the units' scores in each of its forms."""

    forms: dict[Method, dict[str, Floats]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def score_rivals(
    run: Run,
    documents: Sequence[Document],
    members: Sequence[Sequence[int]],
    lexicon: Lexicon,
    share: str,
    references: Sequence[Document],
    why_not: str,
    progress: Progress,
) -> Rivals:
    """Each score rises with `share`. `why_not` is the reason to give for having no `references`."""
    found = Rivals()
    labelled = lexicon.learned_with and not (lexicon.calibration and lexicon.calibration.additive)
    places = _places(run, lexicon, share, references) if labelled and references else np.zeros(0)
    if not labelled:
        found.notes.append(_NOT_FITTED.format("the lexicon was not learned from labelled texts"))
    elif not references:
        found.notes.append(_NOT_FITTED.format(why_not))
    elif not {-1, 1} <= set(places):
        found.notes.append(_NOT_FITTED.format("the references have no labels for this measure"))
    else:
        used = list(compress(references, ~np.isnan(places)))
        units = [" ".join(own_words(documents[at]) for at in some) for some in members]
        fits = _fits(used, places[~np.isnan(places)], units, lexicon.text.language, progress)
        for method, form, scores in fits:
            found.forms.setdefault(method, {})[form] = scores
        found.notes.append(
            f"Wordscores and the TF-IDF classifier were fitted to the lexicon's {len(used):,} "
            "labelled references. Each is shown in the form that agrees best with this score, "
            "which favours them."
            if found.forms
            else _NOT_FITTED.format("the references share too few words")
        )
    found.forms["counts"] = {"": _counted(run, members, lexicon, share)}
    return found


def own_words(document: Document) -> str:
    """A text without what is not the speaker's."""
    parts, done = [], 0
    for start, end in sorted(document.left_out):
        parts.append(document.text[done:start])
        done = max(done, end)
    return " ".join([*parts, document.text[done:]])


def _counted(run: Run, members: Sequence[Sequence[int]], lexicon: Lexicon, share: str) -> Floats:
    """For a position, the last pole's part of the poles' cues. For a share, its cues a word."""
    sequences = [result.cues for result in run.documents]
    by_document = baselines.cue_counts(lexicon, sequences)
    counts = np.array([by_document[list(some)].sum(axis=0) for some in members])
    if is_position(run, share):
        return baselines.last_pole_part(lexicon, counts)
    words = [sum(sequences[at].word_count for at in some) for some in members]
    return counts[:, lexicon.tree.index(share)] / np.maximum(words, 1)


def _places(run: Run, lexicon: Lexicon, share: str, references: Sequence[Document]) -> Floats:
    """+1 or −1 for each reference, 0 for one between the poles, and NaN for one with no label."""
    assert lexicon.learned_with
    tree = lexicon.tree
    if is_position(run, share):
        low, high = (tree.subtrees[tree.index(run.states.names[p])] for p in run.states.poles or ())
        by_node = high * 1.0 - low
    else:
        by_node = 2.0 * tree.subtrees[tree.index(share)] - 1
    by_label = dict(zip(tree.names, by_node, strict=True))
    labels = column_values(references, lexicon.learned_with.label_column)
    return np.array([by_label.get(normalise_label(label), np.nan) for label in labels])


def _names(references: Sequence[Document], language: str) -> list[str]:
    """The words that learning takes for names, as scikit-learn would read them."""
    prepared = prepare(references, LearnSettings(), language, silent)
    known = prepared.tokens.vocabulary
    stems = known.stem[prepared.tokens.word]
    is_name = vocabulary.name_stems(prepared, stems, vocabulary.capitals(prepared))[known.stem]
    words = (known.words[at] for at in np.flatnonzero(is_name))
    return [word for word in words if re.fullmatch(r"\w\w+", word) and word == word.lower()]


def _fits(
    references: Sequence[Document],
    places: Floats,
    units: Sequence[str],
    language: str,
    progress: Progress,
) -> Iterator[tuple[Method, str, Floats]]:
    """With names and without; and the classifier on whole texts and on passages."""
    progress(0, "Reading the references")
    texts = list(map(own_words, references))
    sided, positive = [texts[at] for at in np.flatnonzero(places)], list(places[places != 0] > 0)
    ignored = {"with names": [], "without names": _names(references, language)}

    def floor(count: int) -> int:
        return int(np.clip(count // _TEXTS_A_USE, 1, baselines.MIN_DOCUMENTS))

    def fit(kind: str, words: list[str]) -> Floats:
        if not kind:
            return baselines.Wordscores(texts, places, floor(len(texts)), words).score(units)
        if kind == "whole texts":
            return baselines.Classifier(sided, positive, False, floor(len(sided)), words).score(
                units
            )
        count = sum(len(baselines.windows(text)) for text in sided)
        model = baselines.Classifier(sided, positive, True, floor(count), words)
        scored = (model.score_windows([text]) for text in units)
        return np.array([np.average(scores, weights=sizes) for scores, sizes in scored])

    forms = list(product(("", "whole texts", "passages"), ignored))
    for done, (kind, names) in enumerate(forms):
        progress(done / len(forms), f"Fitting {'the TF-IDF classifier' if kind else 'Wordscores'}")
        try:
            scores = fit(kind, ignored[names])
        except ValueError:  # scikit-learn's answer to references that leave it no term.
            continue
        yield "tfidf" if kind else "wordscores", ", ".join(filter(None, (kind, names))), scores
