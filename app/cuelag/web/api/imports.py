"""Importing files: in one request, or by way of an upload that can be previewed."""

from typing import Annotated, Any

from fastapi import APIRouter, File, Form, Query, UploadFile
from pydantic import BaseModel

from cuelag.readers import ImportSettings, Preview, Status
from cuelag.services.corpora import corpora, imports, uploads
from cuelag.services.corpora.imports import ReportLine
from cuelag.services.corpora.uploads import Upload
from cuelag.services.jobs.jobs import Job
from cuelag.services.requests import parse_json
from cuelag.web.api.paging import Page, Paging
from cuelag.web.common import TheSite, source_of

router = APIRouter(tags=["imports"])

Files = Annotated[list[UploadFile], File(default_factory=list)]


class UploadImport(BaseModel, extra="forbid"):
    """Where an upload goes, and how it is read."""

    corpus: str
    language: str | None = None
    settings: ImportSettings = ImportSettings()


@router.post("/corpora/{name}/imports", status_code=202)
def import_files(
    site: TheSite,
    name: str,
    files: Files,
    metadata: UploadFile | None = None,
    settings: Annotated[str, Form(description="`ImportSettings`, as JSON.")] = "{}",
) -> Job:
    """Start importing files into a corpus. `metadata` is a sheet with a row for each.

    With no files, the sheet describes the documents that the corpus holds.
    """
    corpus, sheet = corpora.get_corpus(site, name), source_of(metadata) if metadata else None
    chosen = parse_json(ImportSettings, settings)
    return imports.import_files(site, corpus.name, list(map(source_of, files)), sheet, chosen)


@router.get("/jobs/{id}/report", response_model=Page[ReportLine])
def get_report(
    site: TheSite, id: int, paging: Paging, status: Annotated[tuple[Status, ...], Query()] = ()
) -> Any:
    """What became of every file and row of an import."""
    return paging.page(imports.import_report(site, id, status, paging.window))


@router.post("/uploads", status_code=201)
def create_upload(site: TheSite) -> Upload:
    """Begin an upload, for files that come in several requests."""
    return uploads.add_files(site, None, [])


@router.post("/uploads/{id}/files")
def add_files(site: TheSite, id: str, files: Files, metadata: UploadFile | None = None) -> Upload:
    """Add files, or the metadata sheet, to an upload."""
    sheet = source_of(metadata) if metadata else None
    return uploads.add_files(site, id, list(map(source_of, files)), sheet)


@router.post("/uploads/{id}/preview")
def preview_upload(site: TheSite, id: str, body: ImportSettings, corpus: str = "") -> Preview:
    """The guessed columns, the first documents, and what would change in `corpus`."""
    return imports.preview_upload(site, id, body, corpus, None if corpus else body.language)


@router.post("/uploads/{id}/import", status_code=202)
def import_upload(site: TheSite, id: str, body: UploadImport) -> Job:
    """Start importing an upload. The corpus is created if need be."""
    return imports.start_import(site, body.corpus, id, body.settings, body.language)


@router.delete("/uploads/{id}", status_code=204)
def discard_upload(site: TheSite, id: str) -> None:
    """Forget an upload."""
    uploads.discard_upload(site, id)
