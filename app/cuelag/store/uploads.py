"""Uploaded files, which wait in SQL so that a worker on any machine can read them."""

import errno
import io
import secrets
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache, partial
from typing import Any, BinaryIO

from sqlalchemy import delete, func, insert, select, update
from sqlalchemy.orm import Session

from cuelag.errors import InputError, NotFoundError
from cuelag.readers import Source
from cuelag.store.clock import Now
from cuelag.store.database import Database, batches
from cuelag.store.jobs import ACTIVE
from cuelag.store.tables import JobRow, UploadChunkRow, UploadFileRow, UploadRow

LIFETIME_SECONDS = 24 * 3600
_CHUNK_BYTES = 1 << 20
# A file is opened several times in a row, and an archive is read at both of its ends.
_CACHED_CHUNKS = 16


def create(session: Session) -> str:
    """An empty upload."""
    session.add(row := UploadRow(id=secrets.token_hex(12)))
    return row.id


def exists(session: Session, upload_id: str) -> bool:
    """Whether an upload is still kept."""
    return upload_id.isalnum() and session.get(UploadRow, upload_id) is not None


def totals(session: Session, upload_id: str) -> tuple[int, int]:
    """How many files and bytes an upload holds."""
    if not exists(session, upload_id):
        raise NotFoundError(
            "These files were already imported, or have expired. Upload them again."
        )
    sums = select(func.count(UploadFileRow.size), func.coalesce(func.sum(UploadFileRow.size), 0))
    count, size = session.execute(sums.where(UploadFileRow.upload_id == upload_id)).one()
    return count, int(size or 0)


def add(database: Database, upload_id: str, files: Iterable[tuple[str, BinaryIO, bool]]) -> None:
    """Store (name, stream, is the metadata sheet) for each file."""
    file_id, adding = 0, insert(UploadFileRow).returning(UploadFileRow.id)
    for batch in batches(_pieces(files), lambda piece: len(piece[3])):
        with database.writing() as session:
            connection, chunks = session.connection(), []
            for name, is_metadata, position, data, size in batch:
                if position == 0:
                    values = {"name": name, "is_metadata": is_metadata, "size": size}
                    file_id = connection.scalars(adding, values | {"upload_id": upload_id}).one()
                elif size is not None:
                    session.execute(update(UploadFileRow).filter_by(id=file_id).values(size=size))
                chunks.append({"file_id": file_id, "position": position, "data": data})
            connection.execute(insert(UploadChunkRow), chunks)


def add_unreadable(database: Database, upload_id: str, files: list[tuple[str, bool, str]]) -> None:
    """Record (name, is the metadata sheet, fault) for each file that could not be opened."""
    with database.writing() as session:
        session.add_all(
            UploadFileRow(
                upload_id=upload_id, name=name, is_metadata=is_metadata, size=0, fault=fault
            )
            for name, is_metadata, fault in files
        )


def _pieces(
    files: Iterable[tuple[str, BinaryIO, bool]],
) -> Iterator[tuple[str, bool, int, bytes, int | None]]:
    """Each file's chunks. The last of them carries the file's size."""
    for name, stream, is_metadata in files:
        data, position = stream.read(_CHUNK_BYTES), 0
        while following := stream.read(_CHUNK_BYTES):
            yield name, is_metadata, position, data, None
            data, position = following, position + 1
        yield name, is_metadata, position, data, position * _CHUNK_BYTES + len(data)


def sources(database: Database, upload_id: str) -> tuple[list[Source], Source | None]:
    """The files of documents, in order of their names, and the latest metadata sheet."""
    with database.reading() as session:
        totals(session, upload_id)
        whole = select(UploadFileRow).filter_by(upload_id=upload_id).where(UploadFileRow.size >= 0)
        rows = session.scalars(whole.order_by(UploadFileRow.id)).all()
    in_order = sorted(rows, key=lambda row: row.name)
    chunk = _Chunks(database, in_order).get

    def source(row: UploadFileRow) -> Source:
        return Source(row.name, partial(_open, chunk, row))

    sheets = [source(row) for row in rows if row.is_metadata]
    return [source(row) for row in in_order if not row.is_metadata], sheets[-1] if sheets else None


class _Chunks:
    """Reads an upload's chunks. Small files come many to a query, in the order given."""

    def __init__(self, database: Database, files: Sequence[UploadFileRow]) -> None:
        self._fetch = lru_cache(_CACHED_CHUNKS)(partial(_chunks_at, database))
        self._beside: dict[int, tuple[int, ...]] = {}
        for some in batches(files, lambda row: min(row.size or 0, _CHUNK_BYTES), _CHUNK_BYTES):
            ids = tuple(row.id for row in some)
            self._beside |= dict.fromkeys(ids, ids)

    def get(self, file_id: int, position: int) -> bytes:
        found = self._fetch((file_id,) if position else self._beside[file_id], position)
        if file_id not in found:
            raise NotFoundError("These files were discarded. Upload them again.")
        return found[file_id]


def _chunks_at(database: Database, file_ids: tuple[int, ...], position: int) -> dict[int, bytes]:
    query = select(UploadChunkRow.file_id, UploadChunkRow.data).filter_by(position=position)
    with database.reading() as session:
        return dict(session.execute(query.where(UploadChunkRow.file_id.in_(file_ids))).all())


def _open(chunk: Callable[[int, int], bytes], row: UploadFileRow) -> BinaryIO:
    if row.fault:
        raise InputError(row.fault)
    return io.BufferedReader(_StoredFile(partial(chunk, row.id), row.size or 0), 1 << 16)


class _StoredFile(io.RawIOBase):
    """Reads a file from its chunks, so that it needs no room in a temporary folder."""

    def __init__(self, chunk: Callable[[int], bytes], size: int) -> None:
        self._chunk, self._size, self._at = chunk, size, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        if (at := offset + (0, self._at, self._size)[whence]) < 0:
            raise OSError(errno.EINVAL, "the file is too short")
        self._at = at
        return at

    def readinto(self, buffer: Any) -> int:
        if self._at >= self._size:
            return 0
        position, start = divmod(self._at, _CHUNK_BYTES)
        data = memoryview(self._chunk(position))[start : start + len(buffer)]
        buffer[: len(data)] = data
        self._at += len(data)
        return len(data)


def remove(session: Session, upload_id: str) -> None:
    """Forget an upload."""
    session.execute(delete(UploadRow).filter_by(id=upload_id))


def awaited(session: Session) -> list[str]:
    """The uploads that jobs have yet to read."""
    waiting = session.scalars(select(JobRow.parameters).where(JobRow.state.in_(ACTIVE)))
    return [parameters["upload"] for parameters in waiting if parameters.get("upload")]


def expire(session: Session) -> None:
    """Forget the old uploads that no job is waiting for."""
    old = UploadRow.created_at < Now() - LIFETIME_SECONDS
    session.execute(delete(UploadRow).where(old, UploadRow.id.not_in(awaited(session))))
