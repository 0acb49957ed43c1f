"""A lexicon's cues: one in context, an edit to some, and what an edit changed."""

from fastapi import APIRouter, Request, Response

from cuelag.lexicon.editing import Edit
from cuelag.lexicon.leanings import Leanings
from cuelag.lexicon.terms import is_as_written
from cuelag.services.corpora import corpora
from cuelag.services.lexicons import contexts, editing, lexicons
from cuelag.services.site import Site
from cuelag.web.common import TheSite
from cuelag.web.pages.forms import Paged, Submitted, Typed, attempt, typed_text
from cuelag.web.rendering import go_to, render

router = APIRouter(prefix="/lexicons/{name}")


@router.get("/cue")
def show_cue(request: Request, site: TheSite, name: str, term: str, corpus: str = "") -> Response:
    lexicon = lexicons.get_lexicon(site, name)
    found = contexts.cue_in_context(site, name, term, corpus)
    return render(
        request,
        "lexicons/cue.html",
        lexicon=lexicon,
        found=found,
        as_written=is_as_written(term),
        totals=Leanings(lexicon.tree, lexicon.folded).totals(found.cue.weights),
        corpora=corpora.list_corpora(site).items,
        form=request.query_params,
    )


def _edit_form(
    request: Request, site: Site, name: str, form: Typed, status: int = 200, error: str = ""
) -> Response:
    lexicon = lexicons.get_lexicon(site, name)
    return render(request, "lexicons/edit.html", status, error=error, form=form, lexicon=lexicon)


@router.get("/edit")
def edit_form(request: Request, site: TheSite, name: str, to: str = "") -> Response:
    """Cues that were ticked in a list come filled in: to be moved `to` an ideology, or removed."""
    ticked = request.query_params.getlist("cue")
    lines = "\n".join(f"{cue} = {to}" if to else cue for cue in ticked)
    return _edit_form(request, site, name, Typed({"relabel" if to else "remove": lines}))


@router.post("/edit")
def edit(request: Request, site: TheSite, name: str, form: Submitted) -> Response:
    def submit() -> Response:
        remove, *labelled = (typed_text(form, k).splitlines() for k in ("remove", "add", "relabel"))
        wanted = Edit(
            tuple(filter(None, map(str.strip, remove))), *map(editing.parse_labels, labelled)
        )
        made = editing.edit_lexicon(site, name, typed_text(form, "name").strip(), wanted)
        return go_to("lexicons", made.name, "changes")

    return attempt(submit, lambda *why: _edit_form(request, site, name, form, *why))


@router.get("/changes")
def changes(
    request: Request, site: TheSite, name: str, window: Paged, against: str = ""
) -> Response:
    against, totals, found = editing.list_changes(site, name, against, window)
    return render(
        request,
        "lexicons/changes.html",
        lexicon=lexicons.get_lexicon(site, name),
        other=lexicons.get_lexicon(site, against),
        totals=totals,
        found=found,
        window=window,
    )
