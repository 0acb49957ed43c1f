"""A run against an outside score, beside what simpler methods make of the same references."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from cuelag.analysis.checks.correlations import FEWEST, fisher_interval, gap_interval, pearson
from cuelag.analysis.checks.results import (
    METHOD_NAMES,
    Correlation,
    Method,
    Stratum,
    Unit,
    Validation,
)
from cuelag.analysis.checks.rivals import score_rivals
from cuelag.analysis.checks.units import Units, documents_of, make_units, measure_of
from cuelag.analysis.contrasts import is_position
from cuelag.analysis.wording import named, signed
from cuelag.arrays import Floats, Ints
from cuelag.documents import Document, normalise_column
from cuelag.errors import InputError
from cuelag.lexicon.model import Lexicon
from cuelag.progress import Progress, silent
from cuelag.results import Run
from cuelag.subsets import subset

_MOST_STRATA = 24
_FEW_UNITS = 10
_MOST_SEEN = 0.1
"""A new text may have this part of its cues in passages of the references, as quotations are."""
_UNREAD_SHOWN = 3


def validate(
    run: Run,
    documents: Sequence[Document],
    lexicon: Lexicon,
    against: str,
    within: str | None = None,
    references: Sequence[Document] = (),
    share: str | None = None,
    unit: Unit | None = None,
    progress: Progress = silent,
    stored: bool = False,
) -> Validation:
    """Correlate a run's position, or an ideology's `share`, with the column `against`.

    The `unit` is the run's groups if each has one score, and else its documents. Wordscores and a
    classifier are fitted to `references`, the documents that the lexicon was learned from. Its
    own `where` chooses among them, unless they are those that were `stored` with it.
    """
    against, within = normalise_column(against), normalise_column(within or "") or None
    if within == against:
        raise InputError(f"The score does not vary within a value of its own column, {within!r}.")
    documents, share = documents_of(run, documents), measure_of(run, share)
    if references and lexicon.learned_with and not stored:
        references = subset(references, lexicon.learned_with.where)
    seen = _seen(run, documents, references)
    units = make_units(run, documents, against, within, share, unit, seen)
    absent = f"the lexicon's references {'are not stored here' if stored else 'were not given'}"
    if units.among_references:
        references, absent = (), "they would be tested on the texts that they were fitted to"
    rivals = score_rivals(
        run, documents, units.members, lexicon, share, references, absent, progress
    )
    score = np.array([point.score for point in units.points])
    measures: dict[Method, Floats] = {"cuelag": np.array([point.mean for point in units.points])}
    # The score may run either way. All the methods together say which, so that none is favoured.
    firsts = [measures["cuelag"], *(next(iter(each.values())) for each in rivals.forms.values())]
    direction = 1 if sum(pearson(each, score) or 0 for each in firsts) >= 0 else -1
    best = {}
    for method, forms in rivals.forms.items():
        strengths = {form: direction * (pearson(forms[form], score) or 0) for form in forms}
        best[method] = max(strengths, key=strengths.__getitem__)
        measures[method] = forms[best[method]]
    clusters = np.array(units.clusters)
    items = _correlations(measures, score, _independent(clusters), direction)
    items = tuple(replace(item, form=best.get(item.method, "")) for item in items)
    strata, more = _strata(units, measures, score, direction) if within else ((), [])
    notes = [*units.notes, *more, *rivals.notes]
    if len(set(units.clusters)) < _FEW_UNITS:
        notes.append(f"With so few {units.unit}, one of them can make or break r. See the chart.")
    if not run.converged:
        notes.append("The run did not converge, so another seed may give another r.")
    subject = "The position" if is_position(run, share) else f"The share of {named(share)}"
    finding = _finding(subject, items, units.unit)
    unread = tuple(value[:40] for value in units.unread[:_UNREAD_SHOWN])
    results = items, strata, tuple(units.points), tuple(notes), unread
    return Validation(against, within, share, units.unit, finding, *results)


def _seen(run: Run, documents: Sequence[Document], references: Sequence[Document]) -> set[int]:
    """The positions of the documents that are among the references, wholly or in part."""
    known = {hash(tuple(reference.text.split())) for reference in references}
    return {
        at
        for at, (document, result) in enumerate(zip(documents, run.documents, strict=True))
        if np.count_nonzero(result.cues.folds) > _MOST_SEEN * len(result.cues.cue)
        or (known and hash(tuple(document.text.split())) in known)
    }


def _independent(clusters: Ints) -> float:
    """Kish's effective number of units, where those of a cluster may be all alike."""
    sizes = np.bincount(clusters)
    return float(sizes.sum() ** 2 / (sizes**2).sum())


def _correlations(
    measures: Mapping[Method, Floats], score: Floats, count: float, direction: int
) -> tuple[Correlation, ...]:
    ours, items = pearson(measures["cuelag"], score), []
    for method, values in measures.items():
        if (r := pearson(values, score)) is None:
            items.append(Correlation(method, None, None, None, len(score)))
            continue
        item = Correlation(method, r, *fisher_interval(r, count), len(score))
        if method != "cuelag" and ours is not None:
            between = pearson(measures["cuelag"], values) or 0
            lower, upper = gap_interval(direction * ours, direction * r, between, count)
            item = replace(item, gap=direction * (ours - r), gap_lower=lower, gap_upper=upper)
        items.append(item)
    return tuple(items)


def _strata(
    units: Units, measures: Mapping[Method, Floats], score: Floats, direction: int
) -> tuple[tuple[Stratum, ...], list[str]]:
    """All the values together, each less its mean; then each that has enough units. And notes."""
    values, clusters = np.array([p.value for p in units.points], object), np.array(units.clusters)
    sizes, strata, notes = Counter(filter(None, values)), [], []
    shared = [value for value, size in sizes.items() if size > 1]
    kept = np.flatnonzero([sizes[value] > 1 for value in values])
    if len(kept) - len(shared) + 1 >= FEWEST:
        level = np.unique(values[kept], return_inverse=True)[1]

        def centred(each: Floats) -> Floats:
            return each[kept] - (np.bincount(level, each[kept]) / np.bincount(level))[level]

        count = _independent(clusters[kept]) - len(shared) + 1
        within = {method: centred(each) for method, each in measures.items()}
        strata.append(Stratum(None, _correlations(within, centred(score), count, direction)))
    large = [value for value, size in sizes.most_common(_MOST_STRATA) if size >= FEWEST]
    for value in sorted(large):
        own = values == value
        some = {method: each[own] for method, each in measures.items()}
        found = _correlations(some, score[own], _independent(clusters[own]), direction)
        strata.append(Stratum(value, found))
    if unplaced := int((values == "").sum()):
        notes.append(
            f"{unplaced:,} of the {units.unit} have no single value to be compared within, and "
            "count only overall."
        )
    if len(large) < len(sizes):
        notes.append(
            f"Of the {len(sizes):,} values to compare within, {len(large)} have their own r. That "
            f"takes {FEWEST} {units.unit}, and is given for at most {_MOST_STRATA} values."
        )
    return tuple(strata), notes


def _finding(subject: str, items: Sequence[Correlation], unit: Unit) -> str:
    ours, *rivals = items
    if ours.r is None or ours.lower is None or ours.upper is None:
        return f"{subject} is the same in all {ours.n:,} {unit}, so it has no correlation."
    sentence = (
        f"{subject} correlates with the outside score at r = {signed(ours.r)} "
        f"({signed(ours.lower)} to {signed(ours.upper)}) over {ours.n:,} {unit}"
        f"{', which could be chance' * (ours.lower <= 0 <= ours.upper)}."
    )
    if not (compared := [rival for rival in rivals if rival.gap is not None]):
        return sentence
    best = min(compared, key=lambda rival: rival.gap or 0)
    verdict = "the difference could be chance"
    if not (best.gap_lower or 0) <= 0 <= (best.gap_upper or 0):
        verdict = f"cuelag's is clearly {'stronger' if (best.gap or 0) > 0 else 'weaker'}"
    which = "The best baseline" if len(compared) > 1 else "The only baseline"
    return f"{sentence} {which} ({METHOD_NAMES[best.method]}) has {signed(best.r or 0)}: {verdict}."
