"""What routes of both kinds need."""

from collections.abc import Iterable
from typing import Annotated
from urllib.parse import quote

from fastapi import Depends, Path, Query, Request
from fastapi.responses import StreamingResponse
from starlette.datastructures import UploadFile

from cuelag.analysis.contrasts import Time
from cuelag.readers import Source
from cuelag.services.site import Site
from cuelag.web.access.audience import audience_of


async def _site(request: Request) -> Site:
    """Routes get a site that withholds the documents, unless their audience may see them."""
    site: Site = request.app.state.site
    return site if audience_of(request).full_texts else site.withholding


Position = Annotated[int, Path(ge=0, lt=2**31, description="A place in the run, from 0.")]
OfTime = Annotated[
    Time, Query(description="Shares of `all` the time, or of that `remaining` outside background.")
]
PooledBy = Annotated[
    list[str] | None, Query(description="Pool the groups that agree in these of their columns.")
]
TheSite = Annotated[Site, Depends(_site)]
Offset = Annotated[int, Query(ge=0, lt=2**31, description="How many items to pass over.")]


def source_of(upload: UploadFile) -> Source:
    """An uploaded file, which can be read once."""
    return Source(upload.filename or "upload.txt", lambda: upload.file, size=upload.size)


def small_source(upload: UploadFile) -> Source:
    """An uploaded file in memory, which can be read again and again."""
    return Source.of(source_of(upload).name, upload.file.read())


def download(content: Iterable[str] | Iterable[bytes], name: str, kind: str) -> StreamingResponse:
    """A streamed file. Its name is the user's text, and is encoded as such."""
    disposition = f"attachment; filename*=UTF-8''{quote(name, safe='')}"
    return StreamingResponse(content, headers={"Content-Disposition": disposition}, media_type=kind)
