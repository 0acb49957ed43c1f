"""The documents of a run: their shares, and their paths through the states."""

from collections.abc import Mapping
from itertools import compress

from pydantic import BaseModel

from cuelag.exports.disclosure import UNNAMED
from cuelag.lexicon.model import Cue
from cuelag.results import DocumentResult
from cuelag.services.corpora.corpora import StoredDocument, document_view
from cuelag.services.paging import EVERYTHING, Listing, Window
from cuelag.services.site import Site
from cuelag.store import named, runs, speeches
from cuelag.store.speeches import SpeechSummary
from cuelag.store.tables import RunRow
from cuelag.tree import Tree

_UNNAMED_CUE = Cue("", "[…]", {})


class Speech(BaseModel):
    """A document's mean own shares. They are null where it has no cues."""

    id: str
    position: int
    group: dict[str, str]
    group_position: int
    metadata: dict[str, str]
    word_count: int
    cue_count: int
    shares: dict[str, float] | None

    @property
    def title(self) -> str:
        """Its name for people."""
        return self.metadata.get("title") or self.id

    def share(self, states: Tree, ideology: str) -> float | None:
        """The share of an ideology with all below it."""
        below = states.subtrees[states.names.index(ideology)].tolist()
        return sum(compress(self.shares.values(), below)) if self.shares else None


class PathStep(BaseModel):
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


class Path(BaseModel):
    """A speech as cues and lags, with the posterior over their states."""

    id: str
    converged: bool
    shares: dict[str, float] | None
    items: list[PathStep]
    final_lag: int
    sampled_paths: list[list[str]]


def _by_name(states: Tree, shares: list[float]) -> dict[str, float] | None:
    return (
        {name: round(s, 6) for name, s in zip(states.names, shares, strict=True)}
        if shares
        else None
    )


def _view(states: Tree, summary: SpeechSummary) -> Speech:
    return Speech.model_validate(vars(summary) | {"shares": _by_name(states, summary.shares)})


def path_view(
    result: DocumentResult, states: Tree, cues: Mapping[int, Cue], converged: bool
) -> Path:
    """A document's result in words. `cues` holds at least the cues that occur in it."""
    found, names = result.cues, states.names
    columns = (found.cue, found.lag, found.start, found.end, found.echo > 0, result.best_path)
    chances = (result.restart.astype(float).round(5), result.probabilities.astype(float).round(7))
    steps = [
        PathStep(
            term=cues[cue].term,
            phrase=cues[cue].phrase,
            lag=lag,
            start=start,
            end=end,
            repeated=repeated,
            restart=restart,
            state=names[state],
            probabilities=dict(zip(names, row, strict=True)),
        )
        for cue, lag, start, end, repeated, state, restart, row in zip(
            *(column.tolist() for column in (*columns, *chances)), strict=True
        )
    ]
    return Path(
        id=result.id,
        converged=converged,
        shares=_by_name(states, [] if result.shares is None else result.shares.tolist()),
        items=steps,
        final_lag=found.final_lag,
        sampled_paths=[[names[state] for state in path] for path in result.sampled_paths.tolist()],
    )


def list_speeches(
    site: Site, run: str, group: int | None = None, window: Window = EVERYTHING, order: str = ""
) -> Listing[Speech]:
    """The documents of a run, or of its group at that position.

    `order` is `date`, `cues`, or an ideology with all below it.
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
        states = runs.outline(session, row).states
        found = speeches.get(session, row, states, key)
    path = path_view(found.result, states, {**found.cues, UNNAMED: _UNNAMED_CUE}, found.converged)
    document = document_view(*found.document) if found.document else None
    return _view(states, found.summary), path, document
