"""Jobs, their checkpoints, and the files that wait for them."""

from typing import Any

from sqlalchemy import (
    BigInteger,
    Index,
    LargeBinary,
    false,
)
from sqlalchemy.orm import Mapped, mapped_column

from cuelag.store.tables.base import LASTING_IDS, Base, Blob, Created, Key, Position, part_of


class JobRow(Base):
    """Work in the background. `token` rises with each claim, and fences off earlier workers.

    A job `is_long` once it has outstayed a slot that is kept for short ones.
    """

    __tablename__ = "jobs"
    __table_args__ = (Index(None, "kind", "target"), LASTING_IDS)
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


class FindingsRow(Base):
    """What a try at growing a lexicon found."""

    __tablename__ = "findings"
    job_id: Mapped[int] = part_of("jobs.id", primary_key=True)
    content: Mapped[dict[str, Any]]


class JobInputRow(Base):
    """Something that a run's tasks read, kept until its job ends."""

    __tablename__ = "job_inputs"
    job_id: Mapped[int] = part_of("jobs.id", primary_key=True)
    key: Mapped[str] = mapped_column(primary_key=True)
    data: Mapped[Blob]


class BundleRow(Base):
    """Some of a run's tasks. It is on offer while `is_open`, and a checkpoint once done."""

    __tablename__ = "job_bundles"
    __table_args__ = (
        Index(None, "job_id", "key", unique=True),
        Index(None, "is_open", "id"),
        LASTING_IDS,
    )
    id: Mapped[Key]
    job_id: Mapped[int] = part_of("jobs.id")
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
    __table_args__ = LASTING_IDS
    id: Mapped[Key]
    upload_id: Mapped[str] = part_of("uploads.id", index=True)
    name: Mapped[str]
    is_metadata: Mapped[bool]
    size: Mapped[int | None] = mapped_column(BigInteger)
    fault: Mapped[str | None]


class UploadChunkRow(Base):
    """A piece of an uploaded file."""

    __tablename__ = "upload_chunks"
    file_id: Mapped[int] = part_of("upload_files.id", primary_key=True)
    position: Mapped[Position]
    data: Mapped[Blob]


class ImportEntryRow(Base):
    """What became of one file or row of an import."""

    __tablename__ = "import_entries"
    job_id: Mapped[int] = part_of("jobs.id", primary_key=True)
    position: Mapped[Position]
    file: Mapped[str]
    row: Mapped[int | None]
    status: Mapped[str]
    reason: Mapped[str]
    key: Mapped[str | None]
