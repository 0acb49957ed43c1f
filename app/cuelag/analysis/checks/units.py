"""The groups or documents that a validation compares, each with its outside score."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from cuelag.analysis.checks.correlations import FEWEST
from cuelag.analysis.checks.results import Point, Unit
from cuelag.analysis.checks.scores import read_scores
from cuelag.analysis.contrasts import (
    POSITION,
    UntestableError,
    coefficients,
    is_position,
    why_no_position,
)
from cuelag.analysis.readings import Reading
from cuelag.arrays import Floats
from cuelag.documents import Document, column_values, speaker_of, spelling_key
from cuelag.errors import InputError
from cuelag.inference.groups import group_label
from cuelag.results import GroupedRun, Run, members_of


@dataclass(frozen=True)
class Units:
    """`members` has the positions of each point's documents.

    Points with one number in `clusters` are a speaker's, and share that speaker's score.
    If they are `among_references`, no baseline may be fitted to those.
    """

    unit: Unit
    points: list[Point]
    members: list[list[int]]
    clusters: list[int]
    notes: list[str]
    unread: list[str]
    among_references: bool


def documents_of(run: Run, documents: Sequence[Document]) -> list[Document]:
    """The run's documents in its order, from among those that it was given."""
    if [document.id for document in documents] == [result.id for result in run.documents]:
        return list(documents)
    by_id = {document.id: document for document in documents}
    if absent := [result.id for result in run.documents if result.id not in by_id]:
        raise InputError(f"The run's document {absent[0]!r} is not among those given.")
    return [by_id[result.id] for result in run.documents]


def measure_of(run: GroupedRun, share: str | None) -> str:
    """`position` or an ideology's name. By default the position, or else the one concept."""
    share = share or (POSITION if run.states.poles else run.states.names[1])
    if not is_position(run, share):
        name = run.tree.names[run.tree.index(share)]
        coefficients(run, name)  # This refuses an ideology that was folded.
        if name == run.tree.names[0]:
            raise InputError(f"Validate the position or an ideology's share, and not the {name}.")
        return name
    if reason := why_no_position(run, next(group for group in run.groups if group.estimated)):
        raise UntestableError(reason)
    return POSITION


def make_units(
    run: Run,
    documents: Sequence[Document],
    against: str,
    within: str | None,
    share: str,
    unit: Unit | None,
    seen: Collection[int] = (),
) -> Units:
    """The units that have both a score and an estimate. `seen` are among the references."""
    scores, unread = read_scores(column_values(documents, against), against)
    values = column_values(documents, within) if within else [""] * len(documents)
    spelled = {spelling_key(value): value for value, _ in Counter(values).most_common()[::-1]}
    groups = members_of(run)
    # NaNs count as one value here, so a group is wholly scored alike, or not scored at all.
    constant = all(len(np.unique(scores[group])) == 1 for group in groups)
    unit = unit or ("groups" if constant else "documents")
    everyone = groups if unit == "groups" else [[at] for at in range(len(documents))]
    points, members, tally = [], [], Counter[str]()
    rated = [some for some in everyone if not np.isnan(scores[some]).all()]
    familiar = _familiar(run, rated, seen)
    for place, some in enumerate(everyone):
        reading, label = _reading(run, unit, place)
        found = reading.position if is_position(run, share) else reading.share(share)
        scored = [at for at in some if not np.isnan(scores[at])]
        if not scored:
            tally["have no score"] += 1
        elif any(at in seen for at in some) and not familiar:
            tally["hold text that the lexicon was learned from"] += 1
        elif not found or found.mean is None:
            tally["have no cue, and so no estimate"] += 1
        else:
            words = [run.documents[at].cues.word_count + 1e-9 for at in scored]
            score = _mean(scores[scored], words)
            keys = {spelling_key(values[at]) for at in some} - {""}
            value = spelled[keys.pop()] if len(keys) == 1 else ""
            points.append(Point(label, place, score, found.mean, found.lower, found.upper, value))
            members.append(some)
            tally[""] += reading.cannot_tell
    faint = tally.pop("", 0)
    notes = [f"{n:,} of the {len(everyone):,} {unit} {why}." for why, n in tally.items()]
    _check_enough(points, unit, against, notes)
    notes = [f"Left out: {note}" for note in notes]
    if unread:
        notes.append(f"{len(unread):,} documents' scores are not numbers, and count as missing.")
    if faint:
        notes.append(f"{faint:,} of the {unit} have too little signal to tell a side. They count.")
    if unit == "groups" and not constant:
        notes.append("A group's score is the mean of its documents', weighed by their words.")
    if unit == "documents" and 1 < len(groups) < len(documents):
        notes.append(
            "Each document's estimate leans a little on its group's, which the baselines are not "
            "told of. For a level comparison, run by id."
        )
    if familiar:
        notes.append(
            f"{familiar:,} of the {unit} hold text that the lexicon was learned from. cuelag read "
            "it with weights that were learned without it, but counting cues is flattered."
        )
    clusters = _clusters(documents, points, members)
    if len(set(clusters)) < len(points):
        notes.append(
            f"The score is the same for all of a speaker's {unit}, so the intervals count the "
            f"{len(set(clusters)):,} speakers, and not the {len(points):,} {unit}."
        )
    return Units(
        unit, points, members, clusters, notes, list(dict.fromkeys(unread)), bool(familiar)
    )


def _familiar(run: Run, rated: Sequence[Sequence[int]], seen: Collection[int]) -> int:
    """How many units stay in though they hold references: none, unless they are most of the units.

    The run must then have read every such text with held-out weights.
    """
    holding = [some for some in rated if any(at in seen for at in some)]
    read = (run.documents[at].cues for some in holding for at in some if at in seen)
    held_out = all(cues.fold is not None or not len(cues.cue) for cues in read)
    fair = held_out and run.settings.emissions == "anchored"
    return len(holding) if fair and 2 * len(holding) > len(rated) else 0


def _mean(scores: Floats, words: Sequence[float]) -> float:
    """Equal scores keep their value exactly, so that ties stay ties."""
    return float(np.average(scores, weights=words) if np.ptp(scores) else scores[0])


def _reading(run: Run, unit: Unit, place: int) -> tuple[Reading, str]:
    if unit == "groups":
        return Reading.of_group(run.groups[place], run.states), group_label(run.groups[place].key)
    result = run.documents[place]
    return Reading.of_document(result.shares, result.intervals, run.states), result.id


def _check_enough(points: Sequence[Point], unit: Unit, against: str, notes: list[str]) -> None:
    if len(points) < FEWEST:
        opening = (
            f"A correlation needs {FEWEST} {unit} or more that have a score in {against!r} and an "
            f"estimate, and the run has {len(points)}."
        )
        raise InputError(" ".join([opening, *notes]))
    if len({point.score for point in points}) == 1:
        raise InputError(f"All the {unit} have the same score in {against!r}, so there is no r.")


def _clusters(
    documents: Sequence[Document], points: Sequence[Point], members: Sequence[Sequence[int]]
) -> list[int]:
    """A number for each point: its speaker's, if no speaker has two scores, and else its own."""
    voices = [{speaker_of(documents[at].metadata) for at in some} for some in members]
    owners = [(len(v) == 1 and min(v)) or at for at, v in enumerate(voices)]
    scored = {(owner, point.score) for owner, point in zip(owners, points, strict=True)}
    if len(scored) > len(set(owners)):
        return list(range(len(points)))
    numbers: dict[object, int] = {}
    return [numbers.setdefault(owner, len(numbers)) for owner in owners]
