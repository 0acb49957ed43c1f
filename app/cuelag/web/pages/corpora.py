"""Corpora and their documents."""

from typing import cast

from fastapi import APIRouter, Request, Response

from cuelag.exports.excerpts import first_hit
from cuelag.readers.epochs import Period
from cuelag.services.corpora import corpora, editing
from cuelag.services.corpora.corpora import Filter
from cuelag.services.paging import Window
from cuelag.services.site import Site
from cuelag.web.common import TheSite
from cuelag.web.marking import pieces
from cuelag.web.pages.forms import Paged, Submitted, Typed, attempt, by_column, typed_text
from cuelag.web.rendering import go_to, render

router = APIRouter(prefix="/corpora")


@router.get("")
def list_corpora(request: Request, site: TheSite, window: Paged) -> Response:
    return render(
        request, "corpora/list.html", corpora=corpora.list_corpora(site, window), window=window
    )


def _filter(typed: Typed) -> Filter:
    where = list(map(str, typed.getlist("where")))
    if value := typed_text(typed, "equals").strip():
        where.append(f"{typed_text(typed, 'field')}={value}")
    return Filter(typed_text(typed, "search"), tuple(dict.fromkeys(where)))


def _corpus(
    request: Request,
    site: Site,
    name: str,
    window: Window,
    form: Typed,
    status: int = 200,
    error: str = "",
) -> Response:
    wanted = _filter(form)
    found = corpora.list_documents(site, name, wanted, window)
    return render(
        request,
        "corpora/corpus.html",
        status,
        error=error,
        form=form,
        corpus=corpora.get_corpus(site, name),
        documents=found,
        hits=[first_hit(document.text, wanted.search) for document in found.items],
        wanted=wanted,
        window=window,
    )


@router.get("/{name}")
def show(request: Request, site: TheSite, name: str, window: Paged) -> Response:
    return _corpus(request, site, name, window, request.query_params)


@router.post("/{name}")
def edit(request: Request, site: TheSite, name: str, window: Paged, form: Submitted) -> Response:
    """Set a column on the documents shown, or the epochs of them all."""

    def submit() -> Response:
        if "column" in form:
            values = {typed_text(form, "column"): typed_text(form, "value")}
            done = editing.set_metadata(site, name, _filter(form), values)
        elif (by := typed_text(form, "by")) == "ranges":
            done = editing.set_epochs(site, name, None, typed_text(form, "ranges"))
        else:
            done = editing.set_epochs(site, name, cast(Period, by), None)
        return go_to("corpora", name, changed=str(done.changed), empty=done.left_empty)

    return attempt(submit, lambda *why: _corpus(request, site, name, window, form, *why))


@router.post("/{name}/delete")
def delete(site: TheSite, name: str) -> Response:
    corpora.delete_corpus(site, name)
    return go_to("corpora")


def _document(
    request: Request,
    site: Site,
    name: str,
    position: int,
    form: Typed,
    status: int = 200,
    error: str = "",
) -> Response:
    document = corpora.get_document(site, name, position)
    return render(
        request,
        "corpora/document.html",
        status,
        error=error,
        form={f"column:{column}": value for column, value in document.metadata.items()}
        | dict(form),
        corpus=corpora.get_corpus(site, name),
        document=document,
        pieces=pieces(document.text, document.left_out),
    )


@router.get("/{name}/documents/{position}")
def show_document(request: Request, site: TheSite, name: str, position: int) -> Response:
    return _document(request, site, name, position, Typed())


@router.post("/{name}/documents/{position}")
def edit_document(
    request: Request, site: TheSite, name: str, position: int, form: Submitted
) -> Response:
    def submit() -> Response:
        document, values = corpora.get_document(site, name, position), by_column(form)
        if "body" in form:
            editing.set_text(site, name, position, typed_text(form, "body"))
        if column := typed_text(form, "column").strip():
            values[column] = typed_text(form, "value")
        if changed := {k: v for k, v in values.items() if v != document.metadata.get(k, "")}:
            editing.set_metadata(site, name, Filter(where=(f"id={document.id}",)), changed)
        return go_to("corpora", name, "documents", position)

    return attempt(submit, lambda *why: _document(request, site, name, position, form, *why))


@router.post("/{name}/documents/{position}/delete")
def delete_document(site: TheSite, name: str, position: int) -> Response:
    corpora.delete_document(site, name, position)
    return go_to("corpora", name)
