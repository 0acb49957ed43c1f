"""Files on their way in. A large folder arrives in several requests, and is previewed."""

import io
from collections.abc import Iterator, Sequence
from typing import BinaryIO

from pydantic import BaseModel

from cuelag import readers
from cuelag.errors import InputError
from cuelag.readers import ImportSettings, Preview, Source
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
    if not upload_id:
        with site.database.writing() as session:
            upload_id = uploads.create(session)

    def streams(size: int) -> Iterator[tuple[str, BinaryIO, bool]]:
        for source in (*files, *sheet):
            try:
                with opened(source) as stream:
                    size += stream.seek(0, io.SEEK_END)
                    stream.seek(0)
                    if size <= limits.max_import_bytes:
                        yield clean_text(source.name), stream, source is metadata
            except InputError as error:
                unreadable.append((clean_text(source.name), source is metadata, str(error)))
            limits.check("max_import_bytes", size, "The import has")

    unreadable: list[tuple[str, bool, str]] = []
    try:
        uploads.add(site.database, upload_id, streams(held.bytes))
        uploads.add_unreadable(site.database, upload_id, unreadable)
    except BaseException:
        if not held.id:
            discard_upload(site, upload_id)
        raise
    return get_upload(site, upload_id)


def preview_upload(site: Site, upload_id: str, settings: ImportSettings) -> Preview:
    """What an import would store, without storing it."""
    files, sheet = uploads.sources(site.database, upload_id)
    return readers.preview(files, settings, sheet, site.config.limits)


def discard_upload(site: Site, upload_id: str) -> None:
    """Forget files without importing them."""
    with site.database.writing() as session:
        uploads.totals(session, upload_id)
        uploads.remove(session, upload_id)
