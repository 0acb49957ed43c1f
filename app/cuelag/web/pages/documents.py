"""A document of a corpus. Its address is its position, which no other document ever gets."""

from collections.abc import Mapping

from fastapi import APIRouter, Request, Response

from cuelag.services.corpora import corpora, editing, history
from cuelag.services.paging import Window
from cuelag.services.requests import parse
from cuelag.services.site import Site
from cuelag.web.common import TheSite
from cuelag.web.marking import pieces
from cuelag.web.pages.forms import PAGE_SIZE, Submitted, Typed, attempt, by_column, typed_text
from cuelag.web.problems import status_of
from cuelag.web.rendering import go_to, render

router = APIRouter(prefix="/corpora/{name}/documents/{position}")


def _page(
    request: Request,
    site: Site,
    name: str,
    position: int,
    typed: Mapping[str, object],
    status: int = 200,
    error: str = "",
    edit: int = 0,
) -> Response:
    corpus, document = corpora.get_corpus(site, name), corpora.get_document(site, name, position)
    metadata = dict.fromkeys(corpus.columns, "") | document.metadata
    return render(
        request,
        "corpora/document.html",
        status,
        error=error,
        form={"seen": document.revision_id, **_as_fields(metadata), **typed},
        corpus=corpus,
        document=document,
        pieces=pieces(document.text, document.left_out),
        edit=edit and history.get_edit(site, name, edit),
        history=history.list_edits(site, name, Window(0, PAGE_SIZE), position).items,
    )


def _as_fields(metadata: Mapping[str, str]) -> dict[str, str]:
    return {f"column:{column}": value for column, value in metadata.items()}


def _seen(form: Typed) -> int | None:
    return parse(int, form["seen"]) if "seen" in form else None


@router.get("")
def show(request: Request, site: TheSite, name: str, position: int, edit: int = 0) -> Response:
    return _page(request, site, name, position, {}, edit=edit)


@router.post("")
def edit(request: Request, site: TheSite, name: str, position: int, form: Submitted) -> Response:
    values = by_column(form)
    if column := typed_text(form, "column").strip():
        values[column] = typed_text(form, "value")

    def submit() -> Response:
        try:
            if "body" in form:
                done = editing.set_text(site, name, position, typed_text(form, "body"), _seen(form))
            else:
                done = editing.edit_document(site, name, position, values, _seen(form))
        except editing.StaleError as error:
            # The form now starts from the newer revision, with only its user's own changes.
            own = {"body": form["body"]} if "body" in form else _as_fields(error.values)
            return _page(request, site, name, position, own, status_of(error), str(error))
        return go_to("corpora", name, "documents", position, edit=done.edit)

    return attempt(submit, lambda *why: _page(request, site, name, position, form, *why))


@router.post("/delete")
def remove(site: TheSite, name: str, position: int, form: Submitted) -> Response:
    done = editing.remove_document(site, name, position, _seen(form))
    return go_to("corpora", name, edit=done.edit)
