"""Importing an archive, and the API's reference."""

from fastapi import APIRouter, Request, Response
from starlette.datastructures import UploadFile

from cuelag.errors import InputError
from cuelag.services.runs import archives
from cuelag.web.common import TheSite, source_of
from cuelag.web.pages.forms import Submitted, Typed, attempt, typed_text
from cuelag.web.rendering import go_to, render

router = APIRouter()


def _form(request: Request, form: Typed, status: int = 200, error: str = "") -> Response:
    return render(request, "exports/import.html", status, error=error, form=form)


@router.get("/import-archive")
def archive_form(request: Request) -> Response:
    return _form(request, request.query_params)


@router.post("/import-archive")
def import_archive(request: Request, site: TheSite, form: Submitted) -> Response:
    def submit() -> Response:
        if not (isinstance(file := form.get("file"), UploadFile) and file.filename):
            raise InputError("Choose an archive.")
        return go_to(
            "runs",
            archives.import_archive(site, source_of(file), typed_text(form, "name").strip()).name,
        )

    return attempt(submit, lambda *why: _form(request, form, *why))


@router.get("/docs")
def api_reference(request: Request) -> Response:
    """Rendered on the server, since the usual viewers need a CDN or inline scripts."""
    return render(request, "exports/api.html", api=request.app.openapi())
