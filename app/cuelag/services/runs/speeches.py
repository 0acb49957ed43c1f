"""The documents of a run: their shares, and their paths through the states."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import reduce
from itertools import compress
from operator import add
from typing import Any

import numpy as np
from pydantic import BaseModel
from sqlalchemy import func, select

from cuelag.errors import InputError, NotFoundError
from cuelag.lexicon.model import Cue
from cuelag.results import DocumentResult
from cuelag.services.corpora.corpora import StoredDocument, document_view
from cuelag.services.paging import EVERYTHING, Listing, Window, listing
from cuelag.services.site import Site
from cuelag.store import lexicons, named, runs
from cuelag.store.tables import DocumentRow, GroupRow, RunRow, SpeechRow, TextRow
from cuelag.tree import Tree

_LISTED = [
    getattr(SpeechRow, name)
    for name in ("key", "position", "group", "word_count", "cue_count", "shares")
]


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
    lexicon's usual wording of it.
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


def alias(position: int) -> str:
    """What a document is called where its id, which is often its title, must not be shown."""
    return f"Speech {position + 1}"


def _view(states: Tree, row: Any, key: dict[str, str], metadata: dict[str, str] | None) -> Speech:
    return Speech(
        id=alias(row.position) if metadata is None else row.key,
        position=row.position,
        group=key,
        group_position=row.group,
        metadata=metadata or {},
        word_count=row.word_count,
        cue_count=row.cue_count,
        shares=_by_name(states, row.shares),
    )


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


def _sort_key(states: Tree, order: str) -> Any:
    if order == "date":
        return func.nullif(DocumentRow.fields["date"].as_string(), "").asc()
    if order == "cues":
        return SpeechRow.cue_count.desc()
    if order not in states.names[1:]:
        choices = ", ".join(["date", "cues", *states.names[1:]])
        raise InputError(f"Speeches cannot be sorted by {order!r}. Choose one of {choices}.")
    below = np.flatnonzero(states.subtrees[states.index(order)]).tolist()
    return reduce(add, (SpeechRow.shares[node].as_float() for node in below)).desc()


def list_speeches(
    site: Site,
    run: str,
    group: int | None = None,
    window: Window = EVERYTHING,
    order: str = "",
    full_texts: bool = True,
) -> Listing[Speech]:
    """The documents of a run, or of its group at that position.

    `order` is `date`, `cues`, or an ideology with all below it. Without `full_texts` they have
    no metadata and only an alias for an id, and their order does not give away their dates.
    """
    with site.database.reading() as session:
        row = named.get(session, RunRow, run)
        states = runs.outline(session, row).states
        query = select(*_LISTED, GroupRow.key.label("group_key"), DocumentRow.fields)
        query = query.select_from(SpeechRow).where(SpeechRow.run_id == row.id)
        if group is not None:
            query = query.where(SpeechRow.group == group)
        if order and (full_texts or order != "date"):
            query = query.order_by(_sort_key(states, order).nulls_last())
        in_group = (GroupRow.run_id == SpeechRow.run_id) & (GroupRow.position == SpeechRow.group)
        query = query.join(GroupRow, in_group).order_by(SpeechRow.position)
        query = query.join(DocumentRow, DocumentRow.id == SpeechRow.document_id)
        return listing(
            session,
            query,
            window,
            lambda r: _view(states, r, r.group_key, r.fields if full_texts else None),
        )


def get_speech(
    site: Site, run: str, key: str | int, full_texts: bool = True
) -> tuple[Speech, Path, StoredDocument | None]:
    """A document of a run, by its id or its position: its summary, its path and its text.

    Without `full_texts` there is no text, and its alias serves as its id.
    """
    if not full_texts and (number := re.fullmatch(r"Speech ([0-9]{1,9})", str(key))):
        key = int(number[1]) - 1
    with site.database.reading() as session:
        owner = named.get(session, RunRow, run)
        column = SpeechRow.position if isinstance(key, int) else SpeechRow.key
        possible = abs(key) < 2**31 if isinstance(key, int) else "\0" not in key
        query = select(SpeechRow).where(SpeechRow.run_id == owner.id, column == key)
        if not (possible and (row := session.scalar(query))):
            raise NotFoundError(f"The run {run!r} has no document {key!r}.")
        states = runs.outline(session, owner).states
        group = session.get_one(GroupRow, (owner.id, row.group))
        document = None
        if full_texts:
            stored = session.get_one(DocumentRow, row.document_id)
            document = document_view(stored, session.get_one(TextRow, stored.text_id).body)
        speech = _view(states, row, group.key, document.metadata if document else None)
        result = replace(runs.speech_of(row, len(states)), id=speech.id)
        cues = lexicons.cues_at(session, owner.lexicon_id, result.cues.cue.tolist())
        return speech, path_view(result, states, cues, group.summary["converged"]), document
