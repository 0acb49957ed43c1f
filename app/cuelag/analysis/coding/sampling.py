"""A stratified random sample of a run's passages."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from cuelag.analysis.coding.blinding import Blinder, names_in
from cuelag.analysis.coding.model import Item, Origin, Sample, item_id
from cuelag.analysis.coding.passages import Span, cut_passages, own_text
from cuelag.analysis.coding.settings import SampleSettings
from cuelag.analysis.readings import has_background
from cuelag.arrays import Floats, Ints
from cuelag.documents import Document, speaker_of
from cuelag.errors import InputError
from cuelag.inference.groups import group_label
from cuelag.inference.summary import likeliest_states
from cuelag.results import DocumentResult, GroupedRun, Run
from cuelag.tree import Tree

_FEWEST_IN_A_STRATUM = 2  # One passage says nothing of a stratum's variance.
_PASSAGE = np.dtype([(name, np.int32) for name in ("group", "document", "start", "end", "answer")])
# A loss of more than this part of the words to short turns is worth a note.
_NOTABLE_LOSS = 0.02


@dataclass(frozen=True)
class Frame:
    """Every passage of a run, as `_PASSAGE` records, and the words of its speakers' names."""

    passages: np.ndarray
    names: set[str]
    notes: tuple[str, ...]


def sample_passages(
    run: Run, documents: Sequence[Document], settings: SampleSettings | None = None
) -> Sample:
    """Draw passages for coders to label. `documents` are those that the run was made from."""
    ids = [result.id for result in run.documents]
    read = set(ids)  # Conditions may have chosen among the documents.
    documents = [document for document in documents if document.id in read]
    if [document.id for document in documents] != ids:
        raise InputError("Give the documents that the run was made from, in the same order.")
    settings = settings or SampleSettings()
    frame = frame_of(run, zip(documents, run.documents, strict=True), settings)
    return draw(run, frame, settings, lambda positions: {at: documents[at] for at in positions})


def frame_of(
    run: GroupedRun, speeches: Iterable[tuple[Document, DocumentResult]], settings: SampleSettings
) -> Frame:
    """Cut each document into passages, and find the run's answer for each. No text is kept."""
    states, tree = run.states, _tree_at(run.states, settings)
    kept = np.array([states.names[node] in tree.names for node in range(len(states))])
    # Where coders are asked for sides only, each state counts as its branch.
    nodes = [node if kept[node] else states.path(node)[0] for node in range(len(states))]
    asked = np.array([tree.names.index(states.names[node]) for node in nodes])
    parts, names, words, covered, cueless = [], set[str](), 0, 0, 0
    for position, (document, result) in enumerate(speeches):
        spans, text = cut_passages(document, settings.words), own_text(document)
        chances = _chances(result, spans, len(states))
        part = np.zeros(len(spans), _PASSAGE)
        part["group"], part["document"] = result.group, position
        part["start"], part["end"] = np.reshape(spans, (-1, 2)).T
        part["answer"] = asked[likeliest_states(states, chances)]
        parts.append(part)
        names |= names_in(document.metadata)
        words += len(text.split())
        covered += sum(len(text[start:end].split()) for start, end in spans)
        cueless += int(np.count_nonzero(~chances.any(axis=1)))
    passages, notes = np.concatenate(parts), []
    if not len(passages):
        raise InputError(
            f"No document has a passage of anywhere near {settings.words} words. Ask for fewer."
        )
    if covered < (1 - _NOTABLE_LOSS) * words:
        notes.append(
            f"{1 - covered / words:.0%} of the run's words are in turns or documents that are too "
            "short to judge, and the figures leave them out."
        )
    if cueless > _NOTABLE_LOSS * len(passages):
        notes.append(
            f"{cueless / len(passages):.0%} of the run's passages have no cue, and cuelag's answer "
            "for those is taken to be no ideology."
        )
    if not has_background(run.settings):
        notes.append("This run has no background, so it gives an ideology to every cue.")
    return Frame(passages, names, tuple(notes))


def _tree_at(states: Tree, settings: SampleSettings) -> Tree:
    if settings.level == "fine":
        return states
    return states.without([n for n, up in zip(states.names, states.parents, strict=True) if up > 0])


def _chances(result: DocumentResult, spans: Sequence[Span], states: int) -> Floats:
    """Shape (passages, states): the mean posterior of each passage's cues, or zeros with no cue.

    A cue counts for the part of the passage that is nearer to it than to any other (paper 3.3.3).
    """
    chances, places = np.zeros((len(spans), states)), result.cues.start
    for at, (start, end) in enumerate(spans):
        first, last = np.searchsorted(places, (start, end))
        if last > first:
            inside = places[first:last]
            time = np.diff([start, *(inside[1:] + inside[:-1]) / 2, end])
            chances[at] = time @ result.probabilities[first:last] / time.sum()
    return chances


def allocate(sizes: Ints, total: int) -> Ints:
    """How many to draw from each stratum: two each, and the rest by the square root of its size.

    Rare answers then get enough passages to be judged, and no weight grows so large that a few
    passages decide the figures for the whole run.
    """
    counts = np.minimum(sizes, _FEWEST_IN_A_STRATUM)
    if counts.sum() > total:
        raise InputError(
            f"The run gives {np.count_nonzero(sizes)} different answers, so a sample needs "
            f"at least {counts.sum()} passages. Raise the size, or ask coders for sides only."
        )
    for _ in range(min(total, sizes.sum()) - counts.sum()):
        counts[np.argmax(np.where(counts < sizes, np.sqrt(sizes) / (counts + 0.5), 0))] += 1
    return counts


def choose(passages: np.ndarray, size: int, rng: np.random.Generator) -> tuple[Ints, Floats]:
    """The places of the passages drawn, in a random order, and their weights.

    Each stratum is sorted by group and document, and sampled at even steps from a random start.
    Its passages are all as likely to be drawn, and every group has its part of them.
    """
    order = np.lexsort((passages["start"], passages["document"], passages["group"]))
    sizes = np.bincount(passages["answer"])
    counts, chosen = allocate(sizes, size), []
    for stratum in np.flatnonzero(counts):
        members, count = order[passages["answer"][order] == stratum], counts[stratum]
        steps = (rng.integers(len(members)) + len(members) * np.arange(count)) // count
        chosen.append(members[steps])
    places = rng.permutation(np.concatenate(chosen))
    strata = passages["answer"][places]
    return places, sizes[strata] / counts[strata]


def draw(
    run: GroupedRun,
    frame: Frame,
    settings: SampleSettings,
    fetch: Callable[[Sequence[int]], Mapping[int, Document]],
) -> Sample:
    """Sample a frame. `fetch` gives the documents at some positions in the run."""
    places, weights = choose(frame.passages, settings.size, np.random.default_rng(settings.seed))
    chosen, tree = frame.passages[places], _tree_at(run.states, settings)
    documents = fetch(np.unique(chosen["document"]).tolist())
    texts = {position: own_text(document) for position, document in documents.items()}
    blind, items = Blinder(frame.names, documents.values(), settings.hide), list[Item]()
    for (group, position, start, end, answer), weight in zip(chosen.tolist(), weights, strict=True):
        document, words = documents[position], _tidied(texts[position][start:end])
        whose = group_label(run.groups[group].key), speaker_of(document.metadata)
        shown, origin = (
            blind(words, names_in(document.metadata)),
            (document.id, position, start, end, *whose),
        )
        id = item_id(settings.seed, len(items), shown)
        items.append(Item(id, shown, tree.names[answer], float(weight), Origin(*origin, words)))
    whole = [f"The run has only {len(items):,} passages, so all of them were taken."]
    return Sample(
        "passages", tree, tuple(items), (*frame.notes, *whole * (len(items) < settings.size))
    )


def _tidied(text: str) -> str:
    """One paragraph with single spaces, since a source's layout could tell whose text it is."""
    return re.sub(r"\s+", " ", text).strip()
