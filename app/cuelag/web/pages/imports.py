"""Uploading files, checking how they will be read, and starting the import."""

from contextlib import suppress

from fastapi import APIRouter, Request, Response
from starlette.datastructures import UploadFile

from cuelag.errors import InputError, NotFoundError
from cuelag.readers import SUFFIXES, ImportSettings, Source
from cuelag.services.corpora import corpora, imports, uploads
from cuelag.services.fields import options_of
from cuelag.services.site import Site
from cuelag.text.languages import LANGUAGES
from cuelag.web.common import TheSite, source_of
from cuelag.web.pages.forms import Submitted, Typed, attempt, by_column, read_settings, typed_text
from cuelag.web.rendering import go_to, render

router = APIRouter()


def _upload_form(
    request: Request, site: Site, form: Typed, status: int = 200, error: str = ""
) -> Response:
    return render(
        request,
        "imports/upload.html",
        status,
        error=error,
        form=form,
        corpora=corpora.list_corpora(site).items,
        suffixes=sorted(SUFFIXES),
    )


@router.get("/upload")
def upload_form(request: Request, site: TheSite) -> Response:
    return _upload_form(request, site, request.query_params)


@router.post("/upload")
def upload(request: Request, site: TheSite, form: Submitted) -> Response:
    """With scripts on, the files have already gone to the `upload` that the form names."""

    def sources(name: str) -> list[Source]:
        return [
            source_of(f) for f in form.getlist(name) if isinstance(f, UploadFile) and f.filename
        ]

    def store() -> Response:
        files, sheets = sources("files"), sources("metadata")
        if text := typed_text(form, "text").strip():
            files.append(
                Source.of(" ".join(text.replace("/", " ").split()[:6])[:60] + ".txt", text)
            )
        if not files and not typed_text(form, "upload"):
            raise InputError("Choose some files, or paste a text.")
        held = uploads.add_files(
            site, typed_text(form, "upload") or None, files, sheets[0] if sheets else None
        )
        return go_to("uploads", held.id, corpus=typed_text(form, "corpus").strip())

    return attempt(store, lambda *why: _upload_form(request, site, form, *why))


def _new_names(form: Typed) -> dict[str, str]:
    return {old: new for old, new in by_column(form).items() if new}


def _settings(form: Typed) -> ImportSettings:
    renames = [f"{old}={new}" for old, new in _new_names(form).items()]
    return read_settings(ImportSettings, form, rename=renames)


def _preview(
    request: Request, site: Site, upload_id: str, form: Typed, status: int = 200, error: str = ""
) -> Response:
    try:
        settings = _settings(form)
    except InputError as refusal:
        settings, status, error = ImportSettings(), 422, str(refusal)
    language = "en"
    with suppress(NotFoundError):
        language = corpora.get_corpus(site, typed_text(form, "corpus")).language
    language = typed_text(form, "language") or language
    found = uploads.preview_upload(site, upload_id, settings.in_language(language))
    shown = [column for table in found.tables for column in table.columns]
    old_names = {settings.renamed(old): old for old in _new_names(form)}
    return render(
        request,
        "imports/preview.html",
        status,
        error=error,
        form=form,
        upload=uploads.get_upload(site, upload_id),
        preview=found,
        original_columns=dict.fromkeys(old_names.get(c, c) for c in (*shown, *found.sheet_columns)),
        settings=settings,
        options={option.name: option for option in options_of(ImportSettings)},
        languages=LANGUAGES,
        language=language,
    )


@router.get("/uploads/{upload_id}")
def preview(request: Request, site: TheSite, upload_id: str) -> Response:
    return _preview(request, site, upload_id, request.query_params)


@router.post("/uploads/{upload_id}")
def start(request: Request, site: TheSite, upload_id: str, form: Submitted) -> Response:
    def submit() -> Response:
        corpus, language = typed_text(form, "corpus").strip(), typed_text(form, "language") or None
        return go_to(
            "jobs", imports.start_import(site, corpus, upload_id, _settings(form), language).id
        )

    return attempt(submit, lambda *why: _preview(request, site, upload_id, form, *why))


@router.post("/uploads/{upload_id}/delete")
def discard(site: TheSite, upload_id: str) -> Response:
    uploads.discard_upload(site, upload_id)
    return go_to("upload")
