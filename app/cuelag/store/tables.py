"""The tables. Times are seconds since 1970, on the database's clock.

A job writes its large results in batches. Until its last commit they carry its `job_id`, and have
no name or corpus, so nobody sees them.
"""

from typing import Annotated, Any, ClassVar

from sqlalchemy import (
    JSON,
    BigInteger,
    Double,
    ForeignKey,
    Index,
    LargeBinary,
    MetaData,
    Text,
    false,
    text,
)
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column

from cuelag.store.clock import Now

Key = Annotated[int, mapped_column(primary_key=True)]
Position = Annotated[int, mapped_column(primary_key=True, autoincrement=False)]
Created = Annotated[float, mapped_column(default=Now())]
Blob = Annotated[bytes, mapped_column(LargeBinary)]

# SQLite would hand a deleted row's id to the next, and caches and links go by id.
_LASTING_IDS = {"sqlite_autoincrement": True}


def _part_of(column: str, **options: Any) -> Any:
    return mapped_column(ForeignKey(column, ondelete="CASCADE"), **options)


class Base(DeclarativeBase):
    """Constraints are named, so that migrations can refer to them."""

    metadata = MetaData(
        naming_convention={
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "pk": "pk_%(table_name)s",
        }
    )
    type_annotation_map: ClassVar = {
        str: Text,
        float: Double,
        dict[str, Any]: JSON,
        list[Any]: JSON,
    }


class JobRow(Base):
    """Work in the background. `token` rises with each claim, and fences off earlier workers.

    A job `is_long` once it has outstayed a slot that is kept for short ones.
    """

    __tablename__ = "jobs"
    __table_args__ = (Index(None, "kind", "target"), _LASTING_IDS)
    id: Mapped[Key]
    kind: Mapped[str]
    target: Mapped[str]
    parameters: Mapped[dict[str, Any]]
    foreground: Mapped[bool] = mapped_column(default=False)
    state: Mapped[str] = mapped_column(default="queued", index=True)
    progress: Mapped[float] = mapped_column(default=0.0)
    stage: Mapped[str] = mapped_column(default="Waiting for a worker")
    error: Mapped[str | None]
    outcome: Mapped[dict[str, Any]] = mapped_column(default=dict)
    token: Mapped[int] = mapped_column(default=0)
    attempts: Mapped[int] = mapped_column(default=0)
    lease_until: Mapped[float | None]
    published_at: Mapped[float | None]
    created_at: Mapped[Created]
    started_at: Mapped[float | None]
    finished_at: Mapped[float | None]
    is_long: Mapped[bool] = mapped_column(server_default=false())


class JobInputRow(Base):
    """Something that a run's tasks read, kept until its job ends."""

    __tablename__ = "job_inputs"
    job_id: Mapped[int] = _part_of("jobs.id", primary_key=True)
    key: Mapped[str] = mapped_column(primary_key=True)
    data: Mapped[Blob]


class BundleRow(Base):
    """Some of a run's tasks. It is on offer while `is_open`, and a checkpoint once done."""

    __tablename__ = "job_bundles"
    __table_args__ = (
        Index(None, "job_id", "key", unique=True),
        Index(None, "is_open", "id"),
        _LASTING_IDS,
    )
    id: Mapped[Key]
    job_id: Mapped[int] = _part_of("jobs.id")
    key: Mapped[str]
    release: Mapped[str]
    is_open: Mapped[bool]
    tasks: Mapped[bytes | None] = mapped_column(LargeBinary)
    outcomes: Mapped[bytes | None] = mapped_column(LargeBinary)


class UploadRow(Base):
    """Files that wait to be imported."""

    __tablename__ = "uploads"
    id: Mapped[str] = mapped_column(primary_key=True)
    created_at: Mapped[Created]


class UploadFileRow(Base):
    """A file of documents, or the metadata sheet. It has no `size` until it is whole.

    `fault` says why a file could not be opened, for the import's report.
    """

    __tablename__ = "upload_files"
    __table_args__ = _LASTING_IDS
    id: Mapped[Key]
    upload_id: Mapped[str] = _part_of("uploads.id", index=True)
    name: Mapped[str]
    is_metadata: Mapped[bool]
    size: Mapped[int | None] = mapped_column(BigInteger)
    fault: Mapped[str | None]


class UploadChunkRow(Base):
    """A piece of an uploaded file."""

    __tablename__ = "upload_chunks"
    file_id: Mapped[int] = _part_of("upload_files.id", primary_key=True)
    position: Mapped[Position]
    data: Mapped[Blob]


class ImportEntryRow(Base):
    """What became of one file or row of an import."""

    __tablename__ = "import_entries"
    job_id: Mapped[int] = _part_of("jobs.id", primary_key=True)
    position: Mapped[Position]
    file: Mapped[str]
    row: Mapped[int | None]
    status: Mapped[str]
    reason: Mapped[str]
    key: Mapped[str | None]


class CorpusRow(Base):
    """A named set of documents. The counts and `columns` describe its current revisions."""

    __tablename__ = "corpora"
    __table_args__ = _LASTING_IDS
    id: Mapped[Key]
    name: Mapped[str] = mapped_column(unique=True)
    language: Mapped[str]
    document_count: Mapped[int] = mapped_column(default=0)
    word_count: Mapped[int] = mapped_column(BigInteger, default=0)
    columns: Mapped[list[Any]] = mapped_column(default=list)
    created_at: Mapped[Created]


class TextRow(Base):
    """A text as imported. Revisions that change only metadata share it."""

    __tablename__ = "texts"
    id: Mapped[Key]
    body: Mapped[str]


class DocumentRow(Base):
    """One revision of a document. `key` is its identity, and `position` its place in the corpus."""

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
        _LASTING_IDS,
    )
    id: Mapped[Key]
    corpus_id: Mapped[int | None] = _part_of("corpora.id")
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


class LexiconRow(Base):
    """`header` is all of a lexicon but its cues. `provenance` says where it came from."""

    __tablename__ = "lexicons"
    __table_args__ = _LASTING_IDS
    id: Mapped[Key]
    name: Mapped[str | None] = mapped_column(unique=True)
    job_id: Mapped[int | None] = mapped_column(index=True)
    parent_id: Mapped[int | None] = mapped_column(ForeignKey("lexicons.id", ondelete="SET NULL"))
    header: Mapped[dict[str, Any]]
    provenance: Mapped[str]
    cue_count: Mapped[int]
    created_at: Mapped[Created]


class CueRow(Base):
    """A cue. `ideology` and `weight` are the greatest of its `weights`; `salience` ranks it."""

    __tablename__ = "cues"
    __table_args__ = (Index(None, "lexicon_id", "salience"),)
    lexicon_id: Mapped[int] = _part_of("lexicons.id", primary_key=True)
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
    lexicon_id: Mapped[int] = _part_of("lexicons.id", primary_key=True)
    document_id: Mapped[int] = _part_of("documents.id", primary_key=True, index=True)


class ComparisonRow(Base):
    """The paper's Figure 2, on a lexicon's references."""

    __tablename__ = "comparisons"
    lexicon_id: Mapped[int] = _part_of("lexicons.id", primary_key=True)
    points: Mapped[list[Any]]


class RunRow(Base):
    """A lexicon applied to a corpus."""

    __tablename__ = "runs"
    __table_args__ = _LASTING_IDS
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


class GroupRow(Base):
    """A group's summary, and its draws as an .npz file."""

    __tablename__ = "run_groups"
    run_id: Mapped[int] = _part_of("runs.id", primary_key=True)
    position: Mapped[Position]
    key: Mapped[dict[str, Any]]
    summary: Mapped[dict[str, Any]]
    draws: Mapped[Blob] = mapped_column(deferred=True)


class SpeechRow(Base):
    """A document in a run. `cues` holds a packed record for each cue."""

    __tablename__ = "run_documents"
    __table_args__ = (Index(None, "run_id", "key"), Index(None, "run_id", "group", "position"))
    run_id: Mapped[int] = _part_of("runs.id", primary_key=True)
    position: Mapped[Position]
    group: Mapped[int]
    document_id: Mapped[int] = mapped_column(ForeignKey("documents.id"), index=True)
    key: Mapped[str]
    word_count: Mapped[int]
    cue_count: Mapped[int]
    final_lag: Mapped[int]
    path_count: Mapped[int]
    shares: Mapped[list[Any]]
    cues: Mapped[Blob] = mapped_column(deferred=True)


class HypothesesRow(Base):
    """A file of hypotheses, as it was registered. It never changes."""

    __tablename__ = "hypotheses"
    id: Mapped[Key]
    name: Mapped[str] = mapped_column(unique=True)
    source: Mapped[str]
    created_at: Mapped[Created]


class UserRow(Base):
    """An account. `role` is "editor" or "viewer"."""

    __tablename__ = "users"
    __table_args__ = _LASTING_IDS
    id: Mapped[Key]
    name: Mapped[str] = mapped_column(unique=True)
    role: Mapped[str]
    password_hash: Mapped[str]
    created_at: Mapped[Created]


class CredentialRow(Base):
    """A browser's login, which expires, or an API token. Only the secret's digest is kept."""

    __tablename__ = "credentials"
    __table_args__ = _LASTING_IDS
    id: Mapped[Key]
    user_id: Mapped[int] = _part_of("users.id", index=True)
    digest: Mapped[str] = mapped_column(unique=True)
    label: Mapped[str]
    expires_at: Mapped[float | None]
    created_at: Mapped[Created]


class LoginAttemptRow(Base):
    """A recent try at a password that failed, or is still being checked."""

    __tablename__ = "login_attempts"
    id: Mapped[Key]
    name_digest: Mapped[str] = mapped_column(index=True)
    address: Mapped[str] = mapped_column(index=True)
    created_at: Mapped[Created]


class ShareRow(Base):
    """A read-only link. It goes with its run, so it never opens a later one of the same name."""

    __tablename__ = "shares"
    __table_args__ = _LASTING_IDS
    id: Mapped[Key]
    run_id: Mapped[int] = _part_of("runs.id", index=True)
    digest: Mapped[str] = mapped_column(unique=True)
    label: Mapped[str]
    full_texts: Mapped[bool]
    created_by: Mapped[str | None]
    created_at: Mapped[Created]
