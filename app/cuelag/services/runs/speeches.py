"""The documents of a run: their shares, and their paths through the states."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any, Self

import numpy as np
from pydantic import Field

from cuelag.analysis.readings import Reading
from cuelag.analysis.stretches import Stretch, clearest_passages, find_stretches
from cuelag.arrays import Floats
from cuelag.exports.disclosure import UNNAMED
from cuelag.inference.shares import SCOPES, remaining
from cuelag.lexicon.leanings import Leanings
from cuelag.lexicon.model import Cue
from cuelag.results import DocumentIntervals, DocumentResult, RunOutline, Scope
from cuelag.services.corpora.corpora import StoredDocument, document_view
from cuelag.services.paging import EVERYTHING, Listing, Window
from cuelag.services.runs.findings import Finding, finding_of
from cuelag.services.site import Site
from cuelag.store import named, runs, speeches
from cuelag.store.speeches import SpeechSummary
from cuelag.store.tables import RunRow
from cuelag.tree import Tree

_UNNAMED_CUE = Cue("", "[…]", {})


class Figures(Finding):
    """A document's mean own `shares`, and the same of the time `remaining` outside the background.

    `intervals` has each share's 95% interval, by scope and ideology. All three are null with no
    estimate, and so are the intervals in a run that version 0.1 made.
    """

    shares: dict[str, float] | None
    remaining: dict[str, float] | None
    intervals: dict[Scope, dict[str, tuple[float, float]]] | None
    _reading: Reading

    @classmethod
    def of(
        cls,
        own: Floats | None,
        bounds: DocumentIntervals | None,
        states: Tree,
        about: Mapping[str, Any],
    ) -> Self:
        """`own` has shape (states,), and `about` has the other fields."""
        reading = Reading.of_document(own, bounds, states)
        figures = {
            "shares": _own_means(own, states),
            "remaining": _own_means(None if own is None else remaining(own), states),
            "intervals": bounds
            and {s: dict(zip(states.names, getattr(bounds, s), strict=True)) for s in SCOPES},
        }
        made = cls.model_validate({**about, **figures, **finding_of(reading)})
        made._reading = reading
        return made

    @property
    def reading(self) -> Reading:
        """The same figures, as pages ask for them."""
        return self._reading


def _own_means(own: Floats | None, states: Tree) -> dict[str, float] | None:
    if own is None:
        return None
    return {name: round(mean, 6) for name, mean in zip(states.names, own.tolist(), strict=True)}


class Speech(Figures):
    """A document of a run. `position` and `group_position` are places in the run's lists."""

    id: str
    position: int
    group: dict[str, str]
    group_position: int
    metadata: dict[str, str]
    word_count: int
    cue_count: int

    @property
    def title(self) -> str:
        """Its name for people."""
        return self.metadata.get("title") or self.id


@dataclass(slots=True)
class PathStep:
    """A cue in a speech. `state` is its ideology on the most probable path.

    `lag` counts the words before it, and `restart` is the chance of a restart there. A `repeated`
    cue was used shortly before, and a learned lexicon counts it for less. `phrase` is the
    lexicon's usual wording of it. Where the text is withheld, so may a cue's `term` be: it is
    then empty.
    """

    term: str
    phrase: str
    lag: int
    start: int
    end: int
    repeated: bool
    restart: float
    state: str
    probabilities: dict[str, float]
    ideology: Annotated[
        str | None, Field(description="What the cue itself is evidence for, if anything.")
    ]
    weight: Annotated[float, Field(description="The log of how much likelier the cue is there.")]


class Path(Figures):
    """A speech as cues and lags, with the posterior over their states.

    `stretches` are the runs of the most probable path, and `passages` their clearest parts.
    """

    id: str
    converged: bool
    items: list[PathStep]
    final_lag: int
    sampled_paths: list[list[str]]
    stretches: list[Stretch]
    passages: list[Stretch]


def _view(states: Tree, summary: SpeechSummary) -> Speech:
    own = np.array(summary.shares) if summary.shares else None
    return Speech.of(own, summary.intervals, states, vars(summary))


def _own_evidence(run: RunOutline, cues: Mapping[int, Cue]) -> dict[int, tuple[str | None, float]]:
    """Each cue's state and its weight there. A cue that only counts against some has neither."""
    leanings, found = Leanings(run.tree, run.folded), dict[int, tuple[str | None, float]]()
    for at, cue in cues.items():
        name, weight = leanings.of(cue.weights) if cue.weights else ("", 0)
        state = run.folded.get(name, name) if weight > 0 else None
        found[at] = state, float(round(max(weight, 0), 4))
    return found


def path_view(
    result: DocumentResult, run: RunOutline, cues: Mapping[int, Cue], converged: bool
) -> Path:
    """A document's result in words. `cues` holds at least the cues that occur in it."""
    found, states, names = result.cues, run.states, run.states.names
    evidence = _own_evidence(run, cues)
    columns = (found.cue, found.lag, found.start, found.end, found.echo > 0, result.best_path)
    chances = (result.restart.astype(float).round(5), result.probabilities.astype(float).round(7))
    steps = [
        PathStep(
            cues[cue].term,
            cues[cue].phrase,
            lag,
            start,
            end,
            repeated,
            restart,
            names[state],
            dict(zip(names, row, strict=True)),
            *evidence[cue],
        )
        for cue, lag, start, end, repeated, state, restart, row in zip(
            *(column.tolist() for column in (*columns, *chances)), strict=True
        )
    ]
    weights = [cues[cue].weights for cue in found.cue.tolist()]
    about = {
        "id": result.id,
        "converged": converged,
        "items": steps,
        "final_lag": found.final_lag,
        "sampled_paths": [[names[at] for at in path] for path in result.sampled_paths.tolist()],
        "stretches": find_stretches(result, states),
        "passages": clearest_passages(result, states, weights),
    }
    return Path.of(result.shares, result.intervals, states, about)


def list_speeches(
    site: Site, run: str, group: int | None = None, window: Window = EVERYTHING, order: str = ""
) -> Listing[Speech]:
    """The documents of a run, or of its group at that position.

    `order` is `date`, `cues`, `position`, `background`, or an ideology with all below it.
    """
    with site.database.reading() as session:
        row = named.get(session, RunRow, run)
        states = runs.outline(session, row).states
        found = speeches.summaries(session, row, states, group, order, window)
    return found.map(lambda summary: _view(states, summary))


def get_speech(site: Site, run: str, key: str | int) -> tuple[Speech, Path, StoredDocument | None]:
    """A document of a run, by its id or position: its summary, its path and, if shown, its text."""
    with site.database.reading() as session:
        row = named.get(session, RunRow, run)
        outline = runs.outline(session, row)
        found = speeches.get(session, row, outline.states, key)
    path = path_view(found.result, outline, {**found.cues, UNNAMED: _UNNAMED_CUE}, found.converged)
    document = document_view(*found.document) if found.document else None
    return _view(outline.states, found.summary), path, document
