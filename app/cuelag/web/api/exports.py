"""Exports and archives."""

from typing import Annotated

from fastapi import APIRouter, Form, Response, UploadFile

from cuelag.services.runs import archives, exports
from cuelag.services.runs.exports import MEDIA_TYPES, Export
from cuelag.services.runs.runs import RunDetail
from cuelag.web.common import TheSite, download, source_of

router = APIRouter(tags=["exports"])


@router.get("/runs/{name}/exports/{file}")
def export(site: TheSite, name: str, file: Export, hypotheses: str | None = None) -> Response:
    """A run's results as a file. `hypotheses` names the registered set to judge."""
    content = exports.export(site, name, file, hypotheses)
    return download(content, f"{name}-{file}", MEDIA_TYPES[file.partition(".")[2]])


@router.get("/runs/{name}/archive")
def archive(site: TheSite, name: str, texts: bool = False) -> Response:
    """A zip from which the run can be reproduced. It holds the texts only if asked to."""
    return download(archives.archive_run(site, name, texts), f"{name}.zip", MEDIA_TYPES["zip"])


@router.post("/archives", status_code=201)
def import_archive(
    site: TheSite, file: UploadFile, name: Annotated[str | None, Form()] = None
) -> RunDetail:
    """Store an archive's run, with a corpus and a lexicon of the same name."""
    return archives.import_archive(site, source_of(file), name)
