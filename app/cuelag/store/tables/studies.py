"""Corpora, lexicons, runs and hypotheses."""

from typing import Any

from sqlalchemy import (
    BigInteger,
    ForeignKey,
    Index,
    Text,
    cast,
    text,
)
from sqlalchemy.orm import Mapped, column_property, mapped_column

from cuelag.store.tables.base import LASTING_IDS, Base, Blob, Created, Key, Position, part_of


class CorpusRow(Base):
    """A named set of documents. The counts and `columns` describe its current revisions.

    `next_position` only rises, so that a document's address is never another's.
    """

    __tablename__ = "corpora"
    __table_args__ = LASTING_IDS
    id: Mapped[Key]
    name: Mapped[str] = mapped_column(unique=True)
    language: Mapped[str]
    document_count: Mapped[int] = mapped_column(default=0)
    word_count: Mapped[int] = mapped_column(BigInteger, default=0)
    columns: Mapped[list[Any]] = mapped_column(default=list)
    created_at: Mapped[Created]
    epoch_rule: Mapped[dict[str, Any] | None]
    next_position: Mapped[int] = mapped_column(server_default="0")


class EditRow(Base):
    """A line of a corpus's history. If it changed the rule for epochs, it has the old and new."""

    __tablename__ = "edits"
    __table_args__ = LASTING_IDS
    id: Mapped[Key]
    corpus_id: Mapped[int] = part_of("corpora.id", index=True)
    summary: Mapped[str]
    document_count: Mapped[int]
    epoch_rules: Mapped[list[Any] | None]
    undoes: Mapped[int | None]
    created_at: Mapped[Created]


class TextRow(Base):
    """A text as imported. Revisions that change only metadata share it."""

    __tablename__ = "texts"
    id: Mapped[Key]
    body: Mapped[str]


class DocumentRow(Base):
    """One revision of a document. `key` is its identity, and `position` its place in the corpus.

    `made_by` and `retired_by` are the ids of edits.
    """

    __tablename__ = "documents"
    __table_args__ = (
        Index(
            "uq_documents_current_key",
            "corpus_id",
            "key",
            unique=True,
            sqlite_where=text("is_current = 1"),
            postgresql_where=text("is_current"),
        ),
        Index(None, "corpus_id", "is_current", "position"),
        LASTING_IDS,
    )
    id: Mapped[Key]
    corpus_id: Mapped[int | None] = part_of("corpora.id")
    job_id: Mapped[int | None] = mapped_column(index=True)
    key: Mapped[str]
    position: Mapped[int]
    revision: Mapped[int] = mapped_column(default=1)
    is_current: Mapped[bool] = mapped_column(default=True)
    text_id: Mapped[int] = mapped_column(ForeignKey("texts.id"), index=True)
    digest: Mapped[str]
    word_count: Mapped[int]
    fields: Mapped[dict[str, Any]]
    left_out: Mapped[list[Any]]
    made_by: Mapped[int | None] = mapped_column(index=True)
    retired_by: Mapped[int | None] = mapped_column(index=True)


class LexiconRow(Base):
    """`header` is the lexicon with only its first cue. `provenance` says where it came from.

    The header is large, so it is read as `header_text`, whose parsing can be cached.
    A copy of the shipped lexicon has the release that it was `shipped_with`, and its file's hash.
    """

    __tablename__ = "lexicons"
    __table_args__ = LASTING_IDS
    id: Mapped[Key]
    name: Mapped[str | None] = mapped_column(unique=True)
    job_id: Mapped[int | None] = mapped_column(index=True)
    parent_id: Mapped[int | None] = mapped_column(ForeignKey("lexicons.id", ondelete="SET NULL"))
    header: Mapped[dict[str, Any]] = mapped_column(deferred=True)
    header_text: Mapped[str] = column_property(cast(header, Text))
    provenance: Mapped[str]
    cue_count: Mapped[int]
    created_at: Mapped[Created]
    shipped_with: Mapped[str | None]
    shipped_digest: Mapped[str | None]
    held_out: Mapped[dict[str, Any] | None] = mapped_column(deferred=True)


class CueRow(Base):
    """A cue. `ideology` and `weight` are as `Leanings.of` gives them; `salience` ranks it."""

    __tablename__ = "cues"
    __table_args__ = (Index(None, "lexicon_id", "salience"),)
    lexicon_id: Mapped[int] = part_of("lexicons.id", primary_key=True)
    position: Mapped[Position]
    term: Mapped[str]
    phrase: Mapped[str]
    ideology: Mapped[str]
    weight: Mapped[float]
    frequency: Mapped[float]
    salience: Mapped[float]
    weights: Mapped[dict[str, Any]]


class ReferenceRow(Base):
    """A revision that a lexicon was learned from. The lexicon outlives it."""

    __tablename__ = "lexicon_references"
    lexicon_id: Mapped[int] = part_of("lexicons.id", primary_key=True)
    document_id: Mapped[int] = part_of("documents.id", primary_key=True, index=True)


class ComparisonRow(Base):
    """The paper's Figure 2, on a lexicon's references."""

    __tablename__ = "comparisons"
    lexicon_id: Mapped[int] = part_of("lexicons.id", primary_key=True)
    points: Mapped[list[Any]]


class RunRow(Base):
    """A lexicon applied to a corpus.

    A run from an archive was `made_at` another time than it was stored, perhaps an unknown one.
    It keeps its groups' `speakers`, since its documents may lack their names.
    Its `issues` are large, so they are read as `issues_json`, whose parsing can be cached.
    """

    __tablename__ = "runs"
    __table_args__ = LASTING_IDS
    id: Mapped[Key]
    name: Mapped[str | None] = mapped_column(unique=True)
    job_id: Mapped[int | None] = mapped_column(index=True)
    corpus_id: Mapped[int] = mapped_column(ForeignKey("corpora.id"), index=True)
    lexicon_id: Mapped[int] = mapped_column(ForeignKey("lexicons.id"), index=True)
    settings: Mapped[dict[str, Any]]
    versions: Mapped[dict[str, Any]]
    notes: Mapped[list[Any]]
    converged: Mapped[bool]
    group_count: Mapped[int]
    document_count: Mapped[int]
    created_at: Mapped[Created]
    made_at: Mapped[float | None]
    speakers: Mapped[list[Any] | None]
    issues: Mapped[dict[str, Any] | None] = mapped_column(deferred=True)
    issues_json: Mapped[str | None] = column_property(cast(issues, Text))


class GroupRow(Base):
    """A group's summary, and its draws as an .npz file."""

    __tablename__ = "run_groups"
    run_id: Mapped[int] = part_of("runs.id", primary_key=True)
    position: Mapped[Position]
    key: Mapped[dict[str, Any]]
    summary: Mapped[dict[str, Any]]
    draws: Mapped[Blob] = mapped_column(deferred=True)


class SpeechRow(Base):
    """A document in a run. `cues` has a packed record for each cue, and `folds` a byte.

    `intervals` are read as `intervals_json`, which is parsed only where they are used.
    """

    __tablename__ = "run_documents"
    __table_args__ = (Index(None, "run_id", "key"), Index(None, "run_id", "group", "position"))
    run_id: Mapped[int] = part_of("runs.id", primary_key=True)
    position: Mapped[Position]
    group: Mapped[int]
    document_id: Mapped[int] = mapped_column(ForeignKey("documents.id"), index=True)
    key: Mapped[str]
    word_count: Mapped[int]
    cue_count: Mapped[int]
    final_lag: Mapped[int]
    path_count: Mapped[int]
    shares: Mapped[list[Any]]
    intervals: Mapped[dict[str, Any] | None] = mapped_column(deferred=True)
    intervals_json: Mapped[str | None] = column_property(cast(intervals, Text))
    cues: Mapped[Blob] = mapped_column(deferred=True)
    folds: Mapped[Blob | None]


class HypothesesRow(Base):
    """A file of hypotheses, as it was registered. It never changes."""

    __tablename__ = "hypotheses"
    id: Mapped[Key]
    name: Mapped[str] = mapped_column(unique=True)
    source: Mapped[str]
    created_at: Mapped[Created]
