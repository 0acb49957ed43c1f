"""Corpora, and finding documents in them."""

from fastapi import APIRouter, Request, Response

from cuelag.exports.excerpts import first_hit
from cuelag.services.corpora import columns, corpora, history
from cuelag.services.corpora.corpora import Filter
from cuelag.web.common import TheSite
from cuelag.web.pages.forms import Paged, Typed, typed_text
from cuelag.web.rendering import go_to, render

router = APIRouter(prefix="/corpora")


@router.get("")
def list_corpora(request: Request, site: TheSite, window: Paged) -> Response:
    return render(
        request, "corpora/list.html", corpora=corpora.list_corpora(site, window), window=window
    )


def filter_in(typed: Typed) -> Filter:
    """The filter of a search form: what it had, and what was typed into it since."""
    where = list(map(str, typed.getlist("where")))
    if value := typed_text(typed, "equals").strip():
        where.append(f"{typed_text(typed, 'field')}={value}")
    return Filter(typed_text(typed, "search"), tuple(dict.fromkeys(where)))


@router.get("/{name}")
def show(request: Request, site: TheSite, name: str, window: Paged, edit: int = 0) -> Response:
    wanted = filter_in(request.query_params)
    found = corpora.list_documents(site, name, wanted, window)
    return render(
        request,
        "corpora/corpus.html",
        form=request.query_params,
        corpus=corpora.get_corpus(site, name),
        documents=found,
        hits=[first_hit(document.text, wanted.search) for document in found.items],
        wanted=wanted,
        window=window,
        edit=edit and history.get_edit(site, name, edit),
        spellings=columns.list_spellings(site, name),
        uses=corpora.uses_of_corpus(site, name),
    )


@router.post("/{name}/delete")
def delete(site: TheSite, name: str) -> Response:
    corpora.delete_corpus(site, name)
    return go_to("corpora")
