"""Uploading files, checking how they will be read, and starting the import."""

from contextlib import suppress
from dataclasses import asdict

from fastapi import APIRouter, Request, Response
from starlette.datastructures import UploadFile

from cuelag.errors import InputError, NotFoundError
from cuelag.readers import SUFFIXES, ImportSettings, Source
from cuelag.services.corpora import corpora, imports, uploads
from cuelag.services.fields import options_of
from cuelag.services.requests import parse
from cuelag.services.site import Site
from cuelag.text.languages import LANGUAGES
from cuelag.web.common import TheSite, source_of
from cuelag.web.pages.forms import Submitted, Typed, attempt, by_column, read_settings, typed_text
from cuelag.web.problems import status_of
from cuelag.web.rendering import go_to, render, url

router = APIRouter()

_CAST_LISTS = ("speaker_labels", "other_labels", "not_labels")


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
        limits=site.config.limits,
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
        if not (files or sheets or typed_text(form, "upload")):
            raise InputError("Choose some files, or paste a text.")
        held = uploads.add_files(
            site, typed_text(form, "upload") or None, files, sheets[0] if sheets else None
        )
        return go_to("uploads", held.id, corpus=typed_text(form, "corpus").strip())

    return attempt(store, lambda *why: _upload_form(request, site, form, *why))


def _new_names(form: Typed) -> dict[str, str]:
    return {old: new for old, new in by_column(form).items() if new}


def _settings(form: Typed) -> ImportSettings:
    """The form's settings. It has a field for each column, and two for each voice of the cast."""
    typed = {key: typed_text(form, key).strip() for key in form}
    lists: dict[str, list[str]] = {"rename": [f"{a}={b}" for a, b in _new_names(form).items()]}
    settings = read_settings(ImportSettings, form, **lists)
    lists = {name: list(getattr(settings, name)) for name in (*_CAST_LISTS, "speaker_names")}
    for key, value in typed.items():
        kind, _, label = key.partition(":")
        if kind == "voice" and value in _CAST_LISTS:
            lists[value].append(label)
        elif kind == "name" and value:
            lists["speaker_names"].append(f"{label}={value}")
    return parse(ImportSettings, asdict(settings) | lists)


def form_address(site: Site, job_id: int) -> str | None:
    """The preview from which an import was started, filled in as it was."""
    if not (found := imports.form_of(site, job_id)):
        return None
    upload_id, values = found
    renames = (pair.rpartition("=") for pair in values.pop("rename", ()))
    values |= {f"column:{old}": new for old, _, new in renames}
    for name in _CAST_LISTS:
        values |= {f"voice:{label}": name for label in values.pop(name, ())}
    names = (pair.rpartition("=") for pair in values.pop("speaker_names", ()))
    values |= {f"name:{label}": name for label, _, name in names}
    return url(
        "uploads", upload_id, **values | ({"replace": "true"} if "replace" in values else {})
    )


def _preview(
    request: Request, site: Site, upload_id: str, form: Typed, status: int = 200, error: str = ""
) -> Response:
    try:
        settings = _settings(form)
    except InputError as refusal:
        settings, status, error = ImportSettings(), 422, str(refusal)
    corpus, language = typed_text(form, "corpus").strip(), typed_text(form, "language") or "en"
    with suppress(NotFoundError):
        language = corpora.get_corpus(site, corpus).language
    try:
        found = imports.preview_upload(site, upload_id, settings, corpus, language)
    except InputError as refusal:
        return _upload_form(request, site, form, status_of(refusal), str(refusal))
    # A label that was said to be none is no longer in the cast, but its choice must stay.
    chosen = [key[6:] for key in form if key.startswith("voice:") and typed_text(form, key)]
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
        unlisted=[name for name in chosen if name not in {voice.name for voice in found.cast}],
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
