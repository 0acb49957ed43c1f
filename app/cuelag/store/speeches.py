"""A run's documents, as far as the session's reader may see them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from operator import add
from typing import Any

import numpy as np
from sqlalchemy import exists, func, literal, select, union_all
from sqlalchemy.orm import Session, undefer

from cuelag.documents import Document
from cuelag.errors import InputError, NotFoundError
from cuelag.exports.disclosure import UNNAMED, Disclosure
from cuelag.exports.excerpts import Excerpt, Span, excerpt
from cuelag.lexicon.model import Cue
from cuelag.results import DocumentIntervals, DocumentResult
from cuelag.store import Query, lexicons, runs
from cuelag.store.documents import NO_TEXT, can_exist, text_of
from cuelag.store.paging import Listing, Window, listing
from cuelag.store.tables import DocumentRow, GroupRow, RunRow, SpeechRow, TextRow
from cuelag.store.withholding import reading_documents
from cuelag.tree import Tree


@dataclass(frozen=True)
class SpeechSummary:
    """A document in a run. `shares` has an entry for each state, or none without cues."""

    id: str
    position: int
    group: dict[str, str]
    group_position: int
    metadata: dict[str, str]
    word_count: int
    cue_count: int
    shares: list[float]
    intervals_json: str | None

    @property
    def intervals(self) -> DocumentIntervals | None:
        """Parsed at each use. Keeping thousands of them costs more than parsing them does."""
        return runs.intervals_of(self.intervals_json)


@dataclass(frozen=True)
class StoredSpeech:
    """A document with its result, and the cues that the result names.

    `document` is its revision and text, unless they are withheld.
    """

    summary: SpeechSummary
    result: DocumentResult
    cues: dict[int, Cue]
    converged: bool
    document: tuple[DocumentRow, str] | None


@dataclass(frozen=True)
class Quotation:
    """An excerpt, with the id and the metadata of its document."""

    excerpt: Excerpt
    id: str
    metadata: dict[str, str]


def summaries(
    session: Session, run: RunRow, states: Tree, group: int | None, order: str, window: Window
) -> Listing[SpeechSummary]:
    """The documents of a run or of one group. `order` is as in `_sort_key`, or empty."""
    with reading_documents(session) as disclosure:
        query, key = _summaries(run.id), None
        if group is not None:
            query = query.where(SpeechRow.group == group)
        # An order by date would give the dates away.
        if order and (order != "date" or disclosure.shows_documents):
            query = query.order_by(_sort_key(states, order).nulls_last())
            key = SpeechRow.position
        query = query.order_by(SpeechRow.position)
        return listing(session, query, window, lambda row: _summary(row, disclosure), key)


def get(session: Session, run: RunRow, states: Tree, key: str | int) -> StoredSpeech:
    """The document with this id or, given a number, at this position."""
    with reading_documents(session) as disclosure:
        wanted = disclosure.resolve(key)
        column = SpeechRow.position if isinstance(wanted, int) else SpeechRow.key
        query = _summaries(run.id).add_columns(SpeechRow, GroupRow.summary).where(column == wanted)
        possible = wanted is not None and can_exist(wanted)
        if not (possible and (found := session.execute(query).first())):
            raise NotFoundError(f"The run {run.name!r} has no document {key!r}.")
        document = None
        if disclosure.shows_documents:
            revision = session.get_one(DocumentRow, found.SpeechRow.document_id)
            document = revision, text_of(session, revision)
        result = runs.speech_of(found.SpeechRow, len(states))
        cues = lexicons.cues_at(session, run.lexicon_id, result.cues.cue.tolist())
        result = disclosure.result(found.position, result, cues)
        named = {cue: cues[cue] for cue in result.cues.cue.tolist() if cue != UNNAMED}
        converged = found.summary["converged"]
        return StoredSpeech(_summary(found, disclosure), result, named, converged, document)


def quotations(
    session: Session, run: RunRow, wanted: Sequence[tuple[int, Sequence[Span]]]
) -> list[Quotation | None]:
    """An excerpt for each document's position and cues' spans, or None where it is withheld.

    Only those stretches of the texts are fetched.
    """
    if not wanted:
        return []
    with reading_documents(session) as disclosure:
        positions, context = [position for position, _ in wanted], disclosure.context
        spans = [disclosure.cues_to_quote(each) for _, each in wanted]
        starts = [max(each[0][0] - context, 0) for each in spans]
        revisions = session.execute(
            select(SpeechRow.position, DocumentRow)
            .join(DocumentRow, DocumentRow.id == SpeechRow.document_id)
            .where(SpeechRow.run_id == run.id, SpeechRow.position.in_(positions))
        )
        documents = dict(revisions.all())
        stretches = union_all(
            *(
                select(
                    literal(at, literal_execute=True),
                    func.substr(TextRow.body, start + 1, spans[at][-1][1] + context + 1 - start),
                ).where(TextRow.id == documents[positions[at]].text_id)
                for at, start in enumerate(starts)
            )
        )
        texts = dict(map(tuple, session.execute(stretches)))
    found: list[Quotation | None] = []
    words_quoted: Counter[int] = Counter()
    for at, position in enumerate(positions):
        row = documents[position]
        cut = excerpt(texts[at], spans[at], row.left_out, context, starts[at])
        words_quoted[position] += len(cut.text.split())
        allowed = disclosure.may_quote(cut, words_quoted[position], row.word_count)
        label = disclosure.label(position, row.key, row.fields)
        found.append(Quotation(cut, *label) if allowed else None)
    return found


def _summaries(run_id: int) -> Query:
    names = ("key", "position", "group", "word_count", "cue_count", "shares", "intervals_json")
    listed = [getattr(SpeechRow, name) for name in names]
    in_group = (GroupRow.run_id == SpeechRow.run_id) & (GroupRow.position == SpeechRow.group)
    return (
        select(*listed, GroupRow.key.label("group_key"), DocumentRow.fields)
        .select_from(SpeechRow)
        .join(GroupRow, in_group)
        .join(DocumentRow, DocumentRow.id == SpeechRow.document_id)
        .where(SpeechRow.run_id == run_id)
    )


def _summary(row: Any, disclosure: Disclosure) -> SpeechSummary:
    key, position, group, *figures, group_key, fields = row[:9]
    id, metadata = disclosure.label(position, key, fields)
    shown = disclosure.group_key(group_key, position)
    return SpeechSummary(id, position, shown, group, metadata, *figures)


def _sort_key(states: Tree, order: str) -> Any:
    """The earliest `date` first, or the greatest `cues`, `position`, `background` or ideology."""
    if order == "date":
        return func.nullif(DocumentRow.fields["date"].as_string(), "").asc()
    if order == "cues":
        return SpeechRow.cue_count.desc()
    if order == states.names[0]:
        return SpeechRow.shares[0].as_float().desc()
    if order not in states.names:
        if order == "position":
            return SpeechRow.intervals["position", "mean"].as_float().desc()
        choices = ", ".join(["date", "cues", "position", *states.names])
        raise InputError(f"Speeches cannot be sorted by {order!r}. Choose one of {choices}.")
    below = np.flatnonzero(states.subtrees[states.index(order)]).tolist()
    return reduce(add, (SpeechRow.shares[node].as_float() for node in below)).desc()


def with_results(
    session: Session, run: RunRow, states: Tree, positions: range, texts: bool
) -> list[tuple[Document, DocumentResult]]:
    """Documents with their results, for exports. A session that withholds refuses this."""
    query = runs.speech_rows(run.id).options(undefer(SpeechRow.cues))
    query = query.where(SpeechRow.position.between(positions.start, positions.stop - 1))
    query = query.add_columns(DocumentRow.fields, DocumentRow.left_out)
    query = query.join_from(SpeechRow, DocumentRow)
    if texts:
        query = query.add_columns(TextRow.body).join_from(DocumentRow, TextRow)
    return [
        (
            Document(row.key, "".join(text), metadata, tuple(map(tuple, left_out))),
            runs.speech_of(row, len(states)),
        )
        for row, metadata, left_out, *text in session.execute(query)
    ]


def columns(session: Session, run: RunRow) -> list[str]:
    """The documents' metadata columns. A session that withholds refuses this."""
    query = select(DocumentRow.fields).join(SpeechRow).filter_by(run_id=run.id)
    found = session.scalars(query.order_by(SpeechRow.position))
    return list(dict.fromkeys(name for fields in found for name in fields))


def lack_texts(session: Session, run: RunRow) -> bool:
    """Whether a run came from an archive without its texts."""
    query = select(DocumentRow).filter_by(digest=NO_TEXT).join(SpeechRow).filter_by(run_id=run.id)
    return bool(session.scalar(select(exists(query))))
