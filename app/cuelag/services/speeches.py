"""The documents of a run: their shares, and their paths through the states."""

from collections.abc import Mapping

from pydantic import BaseModel
from sqlalchemy import select

from cuelag.errors import NotFoundError
from cuelag.lexicon.model import Cue
from cuelag.results import DocumentResult
from cuelag.services.corpora import StoredDocument, document_view
from cuelag.services.listing import EVERYTHING, Listing, Window, listing
from cuelag.services.site import Site
from cuelag.store import lexicons, named, runs
from cuelag.store.tables import CueRow, DocumentRow, GroupRow, RunRow, SpeechRow, TextRow
from cuelag.tree import Tree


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


class PathStep(BaseModel):
    """A cue in a speech. `state` is its ideology on the most probable path.

    `lag` counts the words before it, and `restart` is the chance of a restart there. A `repeated`
    cue was used shortly before, and a learned lexicon counts it for less.
    """

    term: str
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


def _view(states: Tree, row: SpeechRow, key: dict[str, str], metadata: dict[str, str]) -> Speech:
    return Speech(
        id=row.key,
        position=row.position,
        group=key,
        group_position=row.group,
        metadata=metadata,
        word_count=row.word_count,
        cue_count=row.cue_count,
        shares=_by_name(states, row.shares),
    )


def path_view(
    result: DocumentResult, states: Tree, cues: Mapping[int, Cue | CueRow], converged: bool
) -> Path:
    """A document's result in words. `cues` holds at least the cues that occur in it."""
    found, names = result.cues, states.names
    columns = (found.cue, found.lag, found.start, found.end, found.echo > 0, result.best_path)
    chances = (result.restart.astype(float).round(5), result.probabilities.astype(float).round(7))
    steps = [
        PathStep(
            term=cues[cue].term,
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
    site: Site, run: str, group: int | None = None, window: Window = EVERYTHING
) -> Listing[Speech]:
    """The documents of a run, or of its group at that position."""
    with site.database.reading() as session:
        row = named.get(session, RunRow, run)
        states, query = runs.outline(session, row).states, runs.speech_rows(row.id)
        if group is not None:
            query = query.filter_by(group=group)
        in_group = (GroupRow.run_id == SpeechRow.run_id) & (GroupRow.position == SpeechRow.group)
        query = query.add_columns(GroupRow.key, DocumentRow.fields).join(GroupRow, in_group)
        query = query.join(DocumentRow, DocumentRow.id == SpeechRow.document_id)
        return listing(session, query, window, lambda found: _view(states, *found))


def get_speech(site: Site, run: str, key: str | int) -> tuple[Speech, Path, StoredDocument]:
    """A document of a run, by its id or its position: its summary, its path and its text."""
    with site.database.reading() as session:
        owner = named.get(session, RunRow, run)
        column = SpeechRow.position if isinstance(key, int) else SpeechRow.key
        possible = abs(key) < 2**31 if isinstance(key, int) else "\0" not in key
        query = select(SpeechRow).where(SpeechRow.run_id == owner.id, column == key)
        if not (possible and (row := session.scalar(query))):
            raise NotFoundError(f"The run {run!r} has no document {key!r}.")
        states = runs.outline(session, owner).states
        group = session.get_one(GroupRow, (owner.id, row.group))
        document = session.get_one(DocumentRow, row.document_id)
        result = runs.speech_of(row, len(states))
        cues = lexicons.cues_at(session, owner.lexicon_id, result.cues.cue.tolist())
        return (
            _view(states, row, group.key, document.fields),
            path_view(result, states, cues, group.summary["converged"]),
            document_view(document, session.get_one(TextRow, document.text_id).body),
        )
