"""Jobs, and the files that wait for them."""

from typing import Any

from sqlalchemy import (
    BigInteger,
    Index,
)
from sqlalchemy.orm import Mapped, mapped_column

from cuelag.store.tables.base import LASTING_IDS, Base, Blob, Created, Key, Position, part_of


class JobRow(Base):
    """Work in the background. `token` rises with each claim, and fences off earlier workers.

    A batch of a run has the run's job as its parent, and a `weight`, which is its part of the work.
    The parent runs with no lease while it waits for its batches.
    """

    __tablename__ = "jobs"
    __table_args__ = (Index(None, "kind", "target"), Index(None, "parent_id", "state"), LASTING_IDS)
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
    parent_id: Mapped[int | None]
    weight: Mapped[float | None]


class FindingsRow(Base):
    """What a try at growing a lexicon found."""

    __tablename__ = "findings"
    job_id: Mapped[int] = part_of("jobs.id", primary_key=True)
    content: Mapped[dict[str, Any]]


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
