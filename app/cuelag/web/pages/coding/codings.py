"""A coding's results, its coders and its sheets."""

from contextlib import suppress
from typing import Any

from fastapi import APIRouter, Request, Response
from starlette.datastructures import UploadFile

from cuelag.analysis.coding.model import CoderKind, Level
from cuelag.errors import InputError, NotFoundError
from cuelag.services.coding import coders, codings, labelling, results, sheets
from cuelag.services.coding.coders import CoderRequest
from cuelag.services.site import Site
from cuelag.web.access import cookies
from cuelag.web.access.coders import link_address
from cuelag.web.common import Offset, TheSite, small_source
from cuelag.web.pages.forms import Paged, Submitted, Typed, attempt, typed_text
from cuelag.web.rendering import go_to, render

router = APIRouter(prefix="/codings")


@router.get("")
def list_codings(request: Request, site: TheSite, window: Paged) -> Response:
    found = codings.list_codings(site, window)
    return render(request, "coding/list.html", codings=found, window=window)


@router.get("/{name}")
def show(
    request: Request,
    site: TheSite,
    name: str,
    level: Level = "sides",
    weighted: bool = True,
    table: Offset = 0,
) -> Response:
    found = results.coding_results(site, name, weighted)
    values: dict[str, Any] = {
        "level": level,
        "weighted": weighted,
        "table": table,
        "results": found,
    }
    return render(request, "coding/results.html", coding=codings.get_coding(site, name), **values)


@router.get("/{name}/items")
def list_items(
    request: Request, site: TheSite, name: str, window: Paged, differ: Level | None = None
) -> Response:
    coding, items = codings.get_coding(site, name), results.list_items(site, name, differ, window)
    values: dict[str, Any] = {"coding": coding, "items": items, "differ": differ, "window": window}
    return render(request, "coding/items.html", **values)


def _coders_page(
    request: Request,
    site: Site,
    name: str,
    form: Typed,
    status: int = 200,
    error: str = "",
    **more: Any,
) -> Response:
    values = {"coding": codings.get_coding(site, name), "coders": coders.list_coders(site, name)}
    values |= {"form": form, "error": error, "made": None, "imported": None, **more}
    return render(request, "coding/coders.html", status, **values)


@router.get("/{name}/coders")
def list_coders(request: Request, site: TheSite, name: str) -> Response:
    def page(secret: str) -> Response:
        made = None
        with suppress(NotFoundError):
            whose = labelling.get_work(site, labelling.coder_with_link(site, secret)).coder
            made = whose, link_address(request, secret)
        return _coders_page(request, site, name, request.query_params, made=made)

    return cookies.shown_once(request, page)


def _kind(form: Typed, field: str) -> CoderKind | None:
    kinds: dict[str, CoderKind] = {"person": "person", "model": "model"}
    return kinds.get(typed_text(form, field))


@router.post("/{name}/coders")
def add_coder(request: Request, site: TheSite, name: str, form: Submitted) -> Response:
    def submit() -> Response:
        wanted = CoderRequest(
            name=typed_text(form, "name").strip(), kind=_kind(form, "kind") or "person"
        )
        _, secret = coders.add_coder(site, name, wanted)
        return cookies.hand_over(request, go_to("codings", name, "coders"), secret)

    return attempt(submit, lambda *why: _coders_page(request, site, name, form, *why))


@router.post("/{name}/coders/{coder}/link")
def replace_link(request: Request, site: TheSite, name: str, coder: str) -> Response:
    _, secret = coders.replace_link(site, name, coder)
    return cookies.hand_over(request, go_to("codings", name, "coders"), secret)


@router.post("/{name}/coders/{coder}/revoke")
def revoke_link(site: TheSite, name: str, coder: str) -> Response:
    coders.revoke_link(site, name, coder)
    return go_to("codings", name, "coders")


@router.post("/{name}/coders/{coder}/delete")
def remove_coder(site: TheSite, name: str, coder: str, with_labels: bool = False) -> Response:
    coders.remove_coder(site, name, coder, with_labels)
    return go_to("codings", name, "coders")


@router.post("/{name}/labels")
def import_labels(request: Request, site: TheSite, name: str, form: Submitted) -> Response:
    def submit() -> Response:
        if not (isinstance(file := form.get("file"), UploadFile) and file.filename):
            raise InputError("Choose a sheet of labels.")
        whose = typed_text(form, "coder"), _kind(form, "by")
        replace = typed_text(form, "replace") == "true"
        imported = sheets.import_labels(site, name, small_source(file), *whose, replace)
        return _coders_page(request, site, name, request.query_params, imported=imported)

    return attempt(submit, lambda *why: _coders_page(request, site, name, form, *why))


@router.post("/{name}/references")
def start_references(request: Request, site: TheSite, name: str, form: Submitted) -> Response:
    def submit() -> Response:
        corpus, by = typed_text(form, "corpus").strip(), _kind(form, "from") or "person"
        return go_to("jobs", sheets.start_references(site, name, corpus, by).id)

    return attempt(submit, lambda *why: _coders_page(request, site, name, form, *why))


@router.post("/{name}/delete")
def delete(site: TheSite, name: str, with_labels: bool = False) -> Response:
    codings.delete_coding(site, name, with_labels)
    return go_to("codings")
