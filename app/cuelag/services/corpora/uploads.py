"""Files on their way in. A large folder arrives in several requests, and is previewed."""

import io
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import BinaryIO

from pydantic import BaseModel

from cuelag.errors import InputError
from cuelag.readers import Source
from cuelag.readers.sources import clean_text, opened
from cuelag.services.site import Site
from cuelag.store import uploads


class Upload(BaseModel):
    """Files that wait to be imported. They are forgotten after a day."""

    id: str
    files: int
    bytes: int


def get_upload(site: Site, upload_id: str) -> Upload:
    """How much an upload holds."""
    with site.database.reading() as session:
        files, size = uploads.totals(session, upload_id)
    return Upload(id=upload_id, files=files, bytes=size)


def add_files(
    site: Site, upload_id: str | None, files: Sequence[Source], metadata: Source | None = None
) -> Upload:
    """Add files, and perhaps the metadata sheet, to an upload or to a new one."""
    held = get_upload(site, upload_id) if upload_id else Upload(id="", files=0, bytes=0)
    limits, sheet = site.config.limits, [metadata] if metadata else []
    limits.check("max_import_files", held.files + len(files), "The import has")
    size = held.bytes + sum(map(_size, (*files, *sheet)))
    limits.check("max_import_bytes", size, "The import has")
    if not upload_id:
        with site.database.writing() as session:
            upload_id = uploads.create(session)

    def streams() -> Iterator[tuple[str, BinaryIO, bool]]:
        for source in (*files, *sheet):
            try:
                with opened(source) as stream:
                    yield clean_text(source.name), stream, source is metadata
            except InputError as error:
                unreadable.append((clean_text(source.name), source is metadata, str(error)))

    unreadable: list[tuple[str, bool, str]] = []
    try:
        uploads.add(site.database, upload_id, streams())
        uploads.add_unreadable(site.database, upload_id, unreadable)
    except BaseException:
        if not held.id:
            discard_upload(site, upload_id)
        raise
    return get_upload(site, upload_id)


def _size(source: Source) -> int:
    if source.size is not None:
        return source.size
    with suppress(InputError), opened(source) as stream:
        return stream.seek(0, io.SEEK_END)
    return 0


def discard_upload(site: Site, upload_id: str) -> None:
    """Forget files without importing them."""
    with site.database.writing() as session:
        uploads.totals(session, upload_id)
        uploads.remove(session, upload_id)
