"""Edits of many documents. Each shows what it would change, and waits to be confirmed."""

from collections.abc import Callable
from typing import Any, cast

from fastapi import APIRouter, Request, Response

from cuelag.errors import InputError
from cuelag.readers import ImportSettings
from cuelag.readers.epochs import Period
from cuelag.services.accounts.digests import digest_of
from cuelag.services.corpora import columns, corpora, editing, epochs, history
from cuelag.services.corpora.revising import Edited
from cuelag.services.paging import Window
from cuelag.services.requests import parse_json
from cuelag.services.site import Site
from cuelag.web.common import TheSite
from cuelag.web.pages.corpora import filter_in
from cuelag.web.pages.forms import (
    PAGE_SIZE,
    Paged,
    Submitted,
    Typed,
    attempt,
    read_settings,
    typed_text,
)
from cuelag.web.rendering import go_to, render

router = APIRouter(prefix="/corpora/{name}")


def _page(
    request: Request,
    site: Site,
    name: str,
    page: str,
    form: Typed,
    status: int = 200,
    error: str = "",
    **values: Any,
) -> Response:
    values |= {"corpus": corpora.get_corpus(site, name), "form": form, "error": error}
    return render(request, f"corpora/{page}.html", status, **values)


def _once_confirmed(
    request: Request,
    site: Site,
    name: str,
    form: Typed,
    edit: Callable[[bool], Edited],
    again: Callable[..., Response],
) -> Response:
    """Make an edit only if its user has seen just what it would change, and else show that.

    `edit` takes whether to preview, and `again` shows the form that it came from.
    """

    def submit() -> Response:
        if "revise" in form:
            return again(request, site, name, form)
        planned = edit(True)
        if (digest := digest_of(planned.model_dump_json())) == form.get("confirmed"):
            return go_to("corpora", name, edit=edit(False).edit)
        return _page(request, site, name, "confirm", form, planned=planned, digest=digest)

    return attempt(submit, lambda *why: again(request, site, name, form, *why))


def _values_page(request: Request, site: Site, name: str, form: Typed, *why: Any) -> Response:
    wanted = filter_in(form)
    count = corpora.count_documents(site, name, wanted)
    return _page(request, site, name, "values", form, *why, wanted=wanted, count=count)


@router.get("/edit")
def values_form(request: Request, site: TheSite, name: str) -> Response:
    return _values_page(request, site, name, request.query_params)


@router.post("/edit")
def set_values(request: Request, site: TheSite, name: str, form: Submitted) -> Response:
    def edit(preview: bool) -> Edited:
        values = {typed_text(form, "column"): typed_text(form, "value")}
        return editing.set_metadata(site, name, filter_in(form), values, preview)

    return _once_confirmed(request, site, name, form, edit, _values_page)


def _epochs_page(request: Request, site: Site, name: str, form: Typed, *why: Any) -> Response:
    return _page(request, site, name, "epochs", form, *why, rule=epochs.get_epoch_rule(site, name))


@router.get("/epochs")
def epochs_form(request: Request, site: TheSite, name: str) -> Response:
    return _epochs_page(request, site, name, request.query_params)


@router.post("/epochs")
def set_epochs(request: Request, site: TheSite, name: str, form: Submitted) -> Response:
    def edit(preview: bool) -> Edited:
        if (by := typed_text(form, "by")) == "ranges":
            return epochs.set_epochs(site, name, None, typed_text(form, "ranges"), preview)
        return epochs.set_epochs(site, name, cast(Period, by), None, preview)

    return _once_confirmed(request, site, name, form, edit, _epochs_page)


@router.post("/epochs/delete")
def forget_epoch_rule(site: TheSite, name: str) -> Response:
    return go_to("corpora", name, edit=epochs.forget_epoch_rule(site, name).edit)


def _columns_page(request: Request, site: Site, name: str, form: Typed, *why: Any) -> Response:
    found = columns.list_spellings(site, name)
    shown: dict[str, Any] = {"spellings": found[:PAGE_SIZE], "more": len(found[PAGE_SIZE:])}
    return _page(request, site, name, "columns", form, *why, **shown)


@router.get("/columns")
def columns_form(request: Request, site: TheSite, name: str) -> Response:
    return _columns_page(request, site, name, request.query_params)


@router.post("/rename")
def rename_column(request: Request, site: TheSite, name: str, form: Submitted) -> Response:
    def edit(preview: bool) -> Edited:
        order = read_settings(ImportSettings, form).date_order
        names = typed_text(form, "column"), typed_text(form, "name")
        return columns.rename_column(site, name, *names, "keep" in form, order, preview)

    return _once_confirmed(request, site, name, form, edit, _columns_page)


@router.post("/merge")
def merge_spellings(request: Request, site: TheSite, name: str, form: Submitted) -> Response:
    def edit(preview: bool) -> Edited:
        chosen = [typed_text(form, key) for key in form if key.startswith("keep:")]
        if not (keep := [parse_json(tuple[str, str], pair) for pair in chosen if pair]):
            raise InputError("Choose a spelling to merge into.")
        return columns.merge_spellings(site, name, keep, preview)

    return _once_confirmed(request, site, name, form, edit, _columns_page)


def _history_page(
    request: Request, site: Site, name: str, form: Typed, *why: Any, window: Window | None = None
) -> Response:
    window = window or Window(0, PAGE_SIZE)
    found: dict[str, Any] = {
        "edits": history.list_edits(site, name, window),
        "removed": history.count_removed(site, name),
    }
    return _page(request, site, name, "history", form, *why, window=window, **found)


@router.get("/history")
def show_history(request: Request, site: TheSite, name: str, window: Paged) -> Response:
    return _history_page(request, site, name, Typed(), window=window)


@router.post("/history/{edit_id}/undo")
def undo(request: Request, site: TheSite, name: str, edit_id: int, form: Submitted) -> Response:
    def edit(preview: bool) -> Edited:
        return history.undo(site, name, edit_id, preview)

    return _once_confirmed(request, site, name, form, edit, _history_page)


@router.post("/removed/delete")
def erase_removed(site: TheSite, name: str) -> Response:
    history.erase_removed(site, name)
    return go_to("corpora", name, "history")
